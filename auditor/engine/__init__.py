"""Running the audited tests, unchanged and with each mutant. Nothing here imports audited code."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
