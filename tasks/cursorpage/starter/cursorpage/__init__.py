from cursorpage.public import Paginator

__all__ = ["Paginator"]
