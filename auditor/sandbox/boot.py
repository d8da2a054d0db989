"""The script that starts a part of `keeper`: `python boot.py MODULE ARGUMENT...`, in any interpreter."""

import os
import sys

if __name__ == "__main__":
    folder = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != os.path.realpath(folder)]
    package = sys.modules["_audit_sandbox"] = type(sys)("_audit_sandbox")
    package.__path__ = [folder]
    __import__(f"_audit_sandbox.keeper.{sys.argv[1]}", fromlist=["start"]).start(*sys.argv[2:])
