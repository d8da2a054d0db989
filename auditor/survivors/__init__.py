"""What a survivor can teach: why it lived, whether it can matter at all, and which test to write next."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
