"""The system calls that confinement is made of, or has a say in."""

from __future__ import annotations

import ctypes
import os

# The kernel's name for each machine's calling convention, in the order of the columns below.
CONVENTIONS = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

_NUMBERS = """
    open 2 -  creat 85 -  openat 257 56  openat2 437 437  truncate 76 45  fallocate 285 47
    unlink 87 -  unlinkat 263 35  rmdir 84 -  mkdir 83 -  mkdirat 258 34  mknod 133 -  mknodat 259 33
    symlink 88 -  symlinkat 266 36  link 86 -  linkat 265 37  rename 82 -  renameat 264 38  renameat2 316 276
    chmod 90 -  fchmod 91 52  fchmodat 268 53  fchmodat2 452 452  chown 92 -  fchown 93 55  lchown 94 -
    fchownat 260 54  utime 132 -  utimes 235 -  futimesat 261 -  utimensat 280 88  file_setattr 469 469
    setxattr 188 5  lsetxattr 189 6  fsetxattr 190 7  setxattrat 463 463
    removexattr 197 14  lremovexattr 198 15  fremovexattr 199 16  removexattrat 466 466
    kill 62 129  tkill 200 130  tgkill 234 131  rt_sigqueueinfo 129 138  rt_tgsigqueueinfo 297 240
    pidfd_send_signal 424 424  pidfd_getfd 438 438
    prlimit64 302 261  setpriority 141 140  ioprio_set 251 30  sched_setaffinity 203 122  sched_setparam 142 118
    sched_setscheduler 144 119  sched_setattr 314 274  fcntl 72 25  ioctl 16 29  prctl 157 167  seccomp 317 277
    socket 41 198  socketpair 53 199  bind 49 200  connect 42 203  sendto 44 206  sendmsg 46 211  sendmmsg 307 269
    io_uring_setup 425 425  add_key 248 217  request_key 249 218  keyctl 250 219  mq_open 240 180  mq_unlink 241 181
    shmget 29 194  shmat 30 196  shmctl 31 195  semget 64 190  semop 65 193  semtimedop 220 192  semctl 66 191
    msgget 68 186  msgsnd 69 189  msgrcv 70 188  msgctl 71 187
"""
AT_FDCWD = -100
PR_SET_NO_NEW_PRIVS = 38
LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 445, 446  # on every machine

_libc = ctypes.CDLL(None, use_errno=True)


def _numbers_here() -> dict[str, int]:
    words, machine = _NUMBERS.split(), os.uname().machine
    if machine not in CONVENTIONS or ctypes.sizeof(ctypes.c_void_p) != 8:
        return {}
    column = words[1 + list(CONVENTIONS).index(machine) :: 3]
    return {name: int(number) for name, number in zip(words[::3], column, strict=True) if number != "-"}


NUMBERS = _numbers_here()  # empty on any other kind of machine


def call(name: str, *arguments: object) -> int:
    """A function of the C library. Raises OSError."""
    # Variadic functions read whole registers, which a C int does not fill.
    result: int = getattr(_libc, name)(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments))
    if result == -1:
        raise OSError(code := ctypes.get_errno(), os.strerror(code), name)
    return result


def read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()
