"""Keeps the results of checks that are out of date from being shown."""


class Coordinator:
    def __init__(self):
        self._newest = {}
        self._running = {}  # by document: what releases the check of its newest version
        self._published = {}

    def begin(self, document, version, release=None):
        if document in self._newest and version <= self._newest[document]:
            raise ValueError(f"Version {version} of {document} is not the newest.")
        self.cancel(document)
        self._newest[document] = version
        self._running[document] = release

    def finish(self, document, version, result):
        if document not in self._running or version != self._newest[document]:
            return False
        self._published[document] = (version, result)
        self.cancel(document)
        return True

    def cancel(self, document):
        release = self._running.pop(document, None)
        if release:
            release()

    def published(self, document):
        return self._published.get(document)
