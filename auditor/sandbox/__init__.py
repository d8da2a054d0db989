"""Running strangers' code so that it can harm neither the machine nor another run."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
