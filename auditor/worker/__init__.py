"""The code that runs in the audited project's interpreter.

`boot.py` loads this package under a private name, so it imports its siblings relatively and needs nothing but the
standard library and pytest. The controller may import `protocol` and nothing else from here.
"""
