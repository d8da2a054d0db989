"""The code that runs in the audited project's interpreter.

`boot.py` loads this package under a private name, so it imports its parts relatively and needs nothing but the
standard library and pytest. The controller uses `protocol`, and the few helpers that `shared` names.
"""
