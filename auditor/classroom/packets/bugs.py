"""From a named bug's edits to the changed files of the reference."""

from __future__ import annotations

from auditor.classroom.packets.format import Bug, Edit
from auditor.classroom.packets.model import Files, is_test_path, module_of
from auditor.classroom.packets.problems import PacketProblem


def apply_bug(name: str, bug: Bug, solution: Files) -> Files:
    texts = {path: data.decode(errors="surrogateescape").replace("\r\n", "\n") for path, data in solution.items()}
    for path in bug.files.keys() - texts.keys():
        if not path.endswith(".py") or is_test_path(path) or not all(map(str.isidentifier, module_of(path).split("."))):
            raise PacketProblem(f"Bug `{name}` has the file {path!r}, which is no module that a solution could import.")
    changed = dict(bug.files)
    for edit in _edits(name, bug):
        if edit.file is not None and edit.file not in texts:
            raise PacketProblem(f"Bug `{name}` edits {edit.file}, which is none of: {', '.join(texts)}.")
        current = texts | changed
        places = [path for path in current if edit.file in (None, path) for _ in range(current[path].count(edit.find))]
        if len(places) != 1:
            raise PacketProblem(
                f"Bug `{name}` looks for {edit.find!r}, which the reference has {len(places)} times; it must be once."
            )
        changed[places[0]] = current[places[0]].replace(edit.find, edit.replace)
    if all(text == texts.get(path) for path, text in changed.items()):
        raise PacketProblem(f"Bug `{name}` changes nothing.")
    return {path: text.encode(errors="surrogateescape") for path, text in changed.items()}


def _edits(name: str, bug: Bug) -> tuple[Edit, ...]:
    if bug.find and bug.replace is not None:
        return (Edit(find=bug.find, replace=bug.replace, file=bug.file), *bug.edits)
    if bug.find is None and bug.replace is None and (bug.edits or bug.files):
        return bug.edits
    raise PacketProblem(f"Bug `{name}` needs `find` and `replace`, or `edits`, or `files`.")
