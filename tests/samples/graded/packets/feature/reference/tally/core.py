from .errors import NothingToUndo


class Tally:
    def __init__(self):
        self._amounts = []

    def add(self, amount):
        self._amounts.append(amount)
        return sum(self._amounts)

    def undo(self):
        if not self._amounts:
            raise NothingToUndo
        self._amounts.pop()
        return sum(self._amounts)
