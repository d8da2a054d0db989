from .public import get, set_

__all__ = ["get", "set_"]
