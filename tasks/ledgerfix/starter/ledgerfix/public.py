"""Account balances, in cents."""


class LedgerError(Exception):
    """The ledger refuses an operation."""


class UnknownAccount(LedgerError):
    """The account was never opened."""


class InsufficientFunds(LedgerError):
    """The account holds less than the amount."""


class Ledger:
    def __init__(self) -> None:
        self._balances: dict[str, int] = {}

    def open_account(self, account: str, opening_cents: int = 0) -> None:
        _require_amount(opening_cents)
        if account in self._balances:
            raise LedgerError(f"{account!r} is already open")
        self._balances[account] = opening_cents

    def deposit(self, account: str, amount_cents: int) -> int:
        _require_amount(amount_cents)
        self._require_open(account)
        self._balances[account] += amount_cents
        return self._balances[account]

    def withdraw(self, account: str, amount_cents: int) -> int:
        _require_amount(amount_cents)
        if self.balance(account) < amount_cents:
            raise InsufficientFunds(f"{account!r} holds too little")
        self._balances[account] -= amount_cents
        return self._balances[account]

    def transfer(self, src: str, dst: str, amount_cents: int) -> None:
        self._require_open(src)
        self.deposit(dst, amount_cents)
        self.withdraw(src, amount_cents)

    def balance(self, account: str) -> int:
        self._require_open(account)
        return self._balances[account]

    def total_cents(self) -> int:
        return sum(self._balances.values())

    def accounts(self) -> dict[str, int]:
        return dict(self._balances)

    def _require_open(self, account: str) -> None:
        if account not in self._balances:
            raise UnknownAccount(f"{account!r} is not open")


def _require_amount(cents: int) -> None:
    if cents < 0:
        raise LedgerError("an amount cannot be negative")
