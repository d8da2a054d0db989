"""The script that confines a command: `python -I -S launcher.py PLAN COMMAND...`.

It forks. The child restricts itself and becomes the command. The parent stays outside as its keeper, where the
command cannot signal it, and ends whatever is left when the command or the controller ends.

Every run pays for its start, so it imports as little as it can.
"""

import ctypes
import marshal
import os
import resource
import select
import sys

assert sys.platform == "linux"

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
    from collections.abc import Callable
    from typing import NoReturn

    from auditor.sandbox.plan import Plan

    Program = Callable[..., NoReturn]
else:
    import _signal  # `signal` imports enum, which takes longer than all the rest.

_SHARED_MEMORY = "/dev/shm"
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_MS_NOSUID, _MS_NODEV, _MS_BIND, _MS_REC = 2, 4, 0x1000, 0x4000
_AT_FDCWD, _AT_RECURSIVE, _MOUNT_ATTR_RDONLY = -100, 0x8000, 1
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
_SECCOMP_MODE_FILTER, _CAPABILITY_VERSION_3, _LANDLOCK_RULE_PATH_BENEATH = 2, 0x20080522, 1
_MOUNT_SETATTR, _LANDLOCK_ADD_RULE, _LANDLOCK_RESTRICT_SELF = 442, 445, 446

_libc = ctypes.CDLL(None, use_errno=True)


def main(plan: "Plan", command: list[str], program: "Program | None" = None) -> "NoReturn":
    """With a `program` that is loaded already, the child calls that with the command's words."""
    os.set_inheritable(plan["report"], False)
    os.set_inheritable(plan["ruleset"], False)
    try:
        controller = os.pidfd_open(plan["controller"])
        _call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        try:
            child = _start(plan, command, program, own_mounts=plan["own_mounts"])
        except OSError:
            # Many systems refuse user namespaces, some only half-way in. So start again with a fresh child.
            child = _start(plan, command, program, own_mounts=False)
    except OSError as error:
        os.write(plan["report"], os.fsencode(str(error)))
        os._exit(126)
    for fd in (0, 1, 2, plan["ruleset"], plan["report"], *plan["passed"]):
        os.closerange(fd, fd + 1)  # The other ends must see the command close them.
    _exit_like(_keep(child, controller))


def _start(plan: "Plan", command: list[str], program: "Program | None", *, own_mounts: bool) -> int:
    failure, complain = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            if own_mounts:
                _make_own_mounts(plan)
            os.chdir(plan["cwd"])
            _lower_limits(plan, counted_alone=own_mounts)
            _restrict(plan)
            if program:
                _close_all_but([0, 1, 2, *plan["passed"]])  # As exec would. Some lead around the read-only mounts.
                complain = 2
                program(*command)
            for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
                _signal.signal(ignored_by_python, _signal.SIG_DFL)
            os.execvp(command[0], command)
        except BaseException as error:
            os.write(complain, os.fsencode(f"{command[0]}: {error}"))
        finally:
            os._exit(126)
    os.close(complain)
    reason = os.read(failure, 4096)  # A successful exec closes the pipe.
    os.close(failure)
    if reason:
        os.waitpid(child, 0)
        raise OSError(os.fsdecode(reason))
    return child


def _close_all_but(kept: list[int]) -> None:
    first = 0
    for fd in sorted(kept):
        if first < fd:
            os.closerange(first, fd)
        first = fd + 1
    os.closerange(first, max(os.sysconf("SC_OPEN_MAX"), first + 1))


def protect_interpreter() -> None:
    """For a host, before it starts anew. Its forks never exec, so `/proc/self/exe` leads around their own mounts."""
    interpreter = os.readlink("/proc/self/exe")
    _enter_own_namespaces()
    _call("mount", os.fsencode(interpreter), os.fsencode(interpreter), None, _MS_BIND, None)
    _change_mount(interpreter, 0, add=_MOUNT_ATTR_RDONLY)


def _enter_own_namespaces() -> None:
    user, group = os.geteuid(), os.getegid()
    _call("unshare", _CLONE_NEWUSER | _CLONE_NEWNS)
    for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
        with open(f"/proc/self/{name}", "wb") as file:
            file.write(text.encode())


def _make_own_mounts(plan: "Plan") -> None:
    """A small private /dev/shm for semaphores, and read-only mounts, since Landlock allows chmod and utime."""
    _enter_own_namespaces()
    # The new /dev/shm covers any granted folder in the old one, so those are mounted again too.
    covered = [path for path in plan["readable"] if path.startswith(_SHARED_MEMORY + "/")]
    sources = {path: os.open(path, os.O_PATH) for path in sorted({*plan["writable"], *covered})}
    _change_mount("/", _AT_RECURSIVE, add=_MOUNT_ATTR_RDONLY)
    options = f"size={plan['shared_memory']},nr_inodes=4096".encode()
    _call("mount", b"tmpfs", _SHARED_MEMORY.encode(), b"tmpfs", _MS_NOSUID | _MS_NODEV, options)
    for path, source in sources.items():
        origin = f"/proc/self/fd/{source}"
        if not os.path.exists(path):
            os.makedirs(path if os.path.isdir(origin) else os.path.dirname(path), exist_ok=True)
            os.close(os.open(path, os.O_RDONLY if os.path.isdir(origin) else os.O_CREAT))
        _call("mount", origin.encode(), os.fsencode(path), None, _MS_BIND | _MS_REC, None)
        if any(f"{path}/".startswith(f"{folder}/") for folder in plan["writable"]):
            _change_mount(path, 0, remove=_MOUNT_ATTR_RDONLY)
    rule = (ctypes.c_uint64 * 2)(plan["write_rights"], os.open(_SHARED_MEMORY, os.O_PATH))
    _call("syscall", _LANDLOCK_ADD_RULE, plan["ruleset"], _LANDLOCK_RULE_PATH_BENEATH, rule, 0)


def _change_mount(path: str, flags: int, *, add: int = 0, remove: int = 0) -> None:
    change = (ctypes.c_uint64 * 4)(add, remove)
    _call("syscall", _MOUNT_SETATTR, _AT_FDCWD, os.fsencode(path), flags, change, ctypes.sizeof(change))


def _lower_limits(plan: "Plan", *, counted_alone: bool) -> None:
    tasks = plan["tasks"]
    if not counted_alone:  # Outside a user namespace, the limit counts all that the user runs.
        with open("/proc/loadavg", "rb") as load:
            tasks += int(load.read().split()[3].split(b"/")[1])
    ceilings = {
        resource.RLIMIT_DATA: plan["memory"],
        resource.RLIMIT_FSIZE: plan["file_size"],
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NPROC: tasks,
    }
    for kind, ceiling in ceilings.items():
        soft, hard = (now if 0 <= now < ceiling else ceiling for now in resource.getrlimit(kind))
        resource.setrlimit(kind, (soft, hard))


def _restrict(plan: "Plan") -> None:
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # It also keeps root from regaining capabilities on exec.
    _call("capset", (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)())
    _call("prctl", _PR_SET_PDEATHSIG, _signal.SIGKILL, 0, 0, 0)
    _call("syscall", _LANDLOCK_RESTRICT_SELF, plan["ruleset"], 0)
    steps = ctypes.create_string_buffer(plan["filter"])
    program = (ctypes.c_uint64 * 2)(len(plan["filter"]) // 8, ctypes.addressof(steps))
    _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0)


def _call(name: str, *arguments: object) -> None:
    # Variadic functions read whole registers, which a C int does not fill.
    if getattr(_libc, name)(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)) == -1:
        raise OSError(f"{name} {arguments[0]!r} failed: {os.strerror(ctypes.get_errno())}")


def _keep(child: int, controller: int) -> int:
    """Wait for the command or the controller to end, end the rest, and return the command's exit code."""
    watch = select.poll()
    watch.register(controller, select.POLLIN)
    watch.register(os.pidfd_open(child), select.POLLIN)
    code = -int(_signal.SIGKILL)
    over = False
    while True:
        over = over or bool(watch.poll(200))  # It wakes now and then to reap orphans.
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == child:
                    code, child = os.waitstatus_to_exitcode(ended[1]), 0
        except ChildProcessError:
            return code
        if over:
            _end_descendants()


def _end_descendants() -> None:
    if "process_tree" not in sys.modules:
        sys.path.append(os.path.dirname(__file__))
    __import__("process_tree").end_descendants(os.getpid())


def _exit_like(code: int) -> "NoReturn":
    if code < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _libc.signal(-code, None)  # the default action
        os.kill(os.getpid(), -code)
    os._exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    main(marshal.loads(bytes.fromhex(sys.argv[1])), sys.argv[2:])
