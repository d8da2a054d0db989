"""The catalogue of bugs, planting them, and which mutants are in scope."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
