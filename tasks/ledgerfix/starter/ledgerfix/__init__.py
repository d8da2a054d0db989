from .public import InsufficientFunds, Ledger, LedgerError, UnknownAccount

__all__ = ["InsufficientFunds", "Ledger", "LedgerError", "UnknownAccount"]
