class Tally:
    def __init__(self):
        self._amounts = []

    def add(self, amount):
        self._amounts.append(amount)
        return sum(self._amounts)
