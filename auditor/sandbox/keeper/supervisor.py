"""Handing each call of the confined processes to its judge, and recording what is refused."""

from __future__ import annotations

import _thread
import os

from . import attributes, family, files
from .listener import Request
from .places import Refusal
from .sockets import Sockets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .plan import Plan


class Supervisor:
    def __init__(self, plan: Plan) -> None:
        writable = tuple(os.path.join(path, "") for path in (*plan["writable"], *plan["shadowed"]))
        changes = files.Files(plan, writable)
        sockets = Sockets(plan, writable, changes)
        self._log = plan["log"]
        self._judges: dict[str, Callable[[Request], int]] = {
            **dict.fromkeys(files.CALLS, changes.judge),
            **dict.fromkeys(
                attributes.CALLS, lambda one: attributes.change(one, writable, is_strict=plan["is_strict"])
            ),
            **dict.fromkeys(family.SIGNALS, family.signal),
            "socket": sockets.socket,
            "bind": sockets.bind,
            "connect": sockets.connect,
        }

    def serve(self, listener: int) -> None:
        try:
            request = Request(listener)
        except OSError:
            return
        if request.name == "connect":  # It may wait for a server, which may be waiting for us.
            _thread.start_new_thread(self._answer, (request,))
        else:
            self._answer(request)

    def _answer(self, request: Request) -> None:
        try:
            request.answer(self._judges[request.name](request))
        except OSError as error:
            # Python tries to store bytecode beside whatever it imports, and does well without.
            if isinstance(error, Refusal) and "__pycache__" not in error.path:
                self.record("Refused", what=error.path, folder=os.path.dirname(error.path))
            request.answer(error)
        except (ValueError, OverflowError, IndexError):  # Nonsense in its arguments, or a caller that has just ended.
            request.answer(OSError())
        except Exception as error:
            self.record("Fault", message=f"The keeper failed on {request.name}: {error!r}")
            request.answer(OSError())

    def record(self, event: str, **fields: str) -> None:
        """As the worker's protocol spells events."""
        import json

        try:
            with open(self._log or os.devnull, "ab", buffering=0) as log:
                log.write(json.dumps([event, fields]).encode() + b"\n")
        except OSError:
            return
