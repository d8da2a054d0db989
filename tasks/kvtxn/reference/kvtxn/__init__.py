from kvtxn.public import Store, TransactionError

__all__ = ["Store", "TransactionError"]
