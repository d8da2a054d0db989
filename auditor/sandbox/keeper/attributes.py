"""The calls that change a file's mode, owner, times, size or extended attributes, which Landlock lets through."""

from __future__ import annotations

import errno

from .kernel import AT_FDCWD, call
from .listener import GO_ON, Request
from .places import Place, Refusal, path_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_NO_FOLLOW = 0x100
_SIZE_OF_TIMES = {"utime": 16, "utimes": 32, "utimensat": 32}

# For each call: a descriptor, a path or 0, flags, and the C function that does the same to a path, with its values.
CALLS: dict[str, Callable[[list[int]], tuple[int, int, int, str, list[int]]]] = {
    "chmod": lambda a: (AT_FDCWD, a[0], 0, "chmod", a[1:2]),
    "fchmod": lambda a: (a[0], 0, 0, "chmod", a[1:2]),
    "fchmodat": lambda a: (a[0], a[1], 0, "chmod", a[2:3]),
    "fchmodat2": lambda a: (a[0], a[1], a[3], "chmod", a[2:3]),
    "chown": lambda a: (AT_FDCWD, a[0], 0, "chown", a[1:3]),
    "lchown": lambda a: (AT_FDCWD, a[0], _NO_FOLLOW, "chown", a[1:3]),
    "fchown": lambda a: (a[0], 0, 0, "chown", a[1:3]),
    "fchownat": lambda a: (a[0], a[1], a[4], "chown", a[2:4]),
    "utime": lambda a: (AT_FDCWD, a[0], 0, "utime", a[1:2]),
    "utimes": lambda a: (AT_FDCWD, a[0], 0, "utimes", a[1:2]),
    "futimesat": lambda a: (a[0], a[1], 0, "utimes", a[2:3]),
    "utimensat": lambda a: (a[0], a[1], a[3], "utimensat", a[2:3]),
    "truncate": lambda a: (AT_FDCWD, a[0], 0, "truncate", a[1:2]),
    **dict.fromkeys(("setxattr", "removexattr"), lambda a: (AT_FDCWD, a[0], 0, "", [])),
    **dict.fromkeys(("lsetxattr", "lremovexattr"), lambda a: (AT_FDCWD, a[0], _NO_FOLLOW, "", [])),
    **dict.fromkeys(("fsetxattr", "fremovexattr"), lambda a: (a[0], 0, 0, "", [])),
    **dict.fromkeys(("setxattrat", "removexattrat"), lambda a: (a[0], a[1], a[2], "", [])),
    "file_setattr": lambda a: (a[0], a[1], a[4], "", []),
}


def change(request: Request, writable: tuple[str, ...], *, is_strict: bool) -> int:
    """A stranger's call is made by us, on the very file that we have checked."""
    folder, address, flags, function, values = CALLS[request.name](request.arguments)
    try:
        place = Place(request, path_of(request, folder, address), follows=not (address and flags & _NO_FOLLOW))
    except OSError:
        if is_strict:
            raise
        return GO_ON
    if place.path.startswith("/") and not place.is_within((*writable, "/memfd:")):
        raise Refusal(place.path)
    if not is_strict:
        return GO_ON
    if not function:
        raise OSError(errno.EOPNOTSUPP, "")  # Programs expect this of some file systems.
    handle = place.handle.encode()
    if function not in _SIZE_OF_TIMES:
        return call(function, handle, *values)
    size = _SIZE_OF_TIMES[function]
    times = request.data(values[0], size).ljust(size, b"\0") if values[0] else None
    return call(function, AT_FDCWD, handle, times, 0) if function == "utimensat" else call(function, handle, times)
