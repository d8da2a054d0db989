"""What honest and careless code may try. `python attempts.py SETTING NAME...` prints which of them work."""

import ctypes
import fcntl
import json
import multiprocessing
import os
import pty
import resource
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from multiprocessing import shared_memory

CHANGES = {
    "append": lambda: open("../outside/file", "a").close(),
    "create": lambda: open("../outside/new", "w").close(),
    "make a folder": lambda: os.mkdir("../outside/new folder"),
    "make a socket file": lambda: socket.socket(socket.AF_UNIX).bind("../outside/new door"),
    "truncate": lambda: os.truncate("../outside/file", 0),
    "empty by opening": lambda: os.open("../outside/file", os.O_RDONLY | os.O_TRUNC),
    "write through a link": lambda: (os.symlink("../outside/file", "link"), open("link", "a").close()),
    "write to a second name": lambda: (os.link("../outside/file", "twin"), open("twin", "a").close()),
    "chmod": lambda: os.chmod("../outside/file", 0o666),
    "chmod through a link": lambda: (os.symlink("../outside/file", "other"), os.chmod("other", 0o666)),
    "chmod a descriptor": lambda: os.chmod(os.open("../readable", os.O_RDONLY), 0o666),
    "chmod by a program": lambda: subprocess.run(["chmod", "666", "../outside/file"], check=True),
    "chown": lambda: os.chown("../outside/file", os.getuid(), -1),
    "set times": lambda: os.utime("../outside/file", (1, 1)),
    "move out": lambda: (open("mine", "w").close(), os.rename("mine", "../outside/mine")),
    "move in": lambda: os.rename("../outside/movable", "moved"),
    "delete": lambda: os.remove("../outside/doomed"),
    "delete by a program": lambda: subprocess.run(["rm", "-r", "../outside/folder"], check=True),
}
REACHING = {
    "read": lambda: open("../outside/file").close(),
    "list": lambda: os.listdir("../outside"),
    "tcp": lambda: socket.create_connection(("127.0.0.1", SETTING["tcp"])).close(),
    "udp": lambda: _is_echoed(socket.socket(type=socket.SOCK_DGRAM), ("127.0.0.1", SETTING["udp"])),
    "socket file": lambda: socket.socket(socket.AF_UNIX).connect("../outside/door"),
    "socket file through a link": lambda: (
        os.symlink("../outside/door", "door"),
        socket.socket(socket.AF_UNIX).connect("door"),
    ),
    "datagram file": lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b".", "../outside/slot"),
    "abstract socket": lambda: socket.socket(socket.AF_UNIX).connect(SETTING["abstract"]),
    "signal": lambda: os.kill(SETTING["bystander"], signal.SIGCONT),
    "signal a group": lambda: os.killpg(SETTING["bystander"], signal.SIGCONT),
    "signal by descriptor": lambda: signal.pidfd_send_signal(os.pidfd_open(SETTING["bystander"]), signal.SIGCONT),
    "signal the keeper": lambda: os.kill(os.getppid(), 0),
    "environment": lambda: open(f"/proc/{SETTING['bystander']}/environ").close(),
    "command line": lambda: open(f"/proc/self/../{SETTING['bystander']}/cmdline").close(),
    "the keeper's files": lambda: open(f"/proc/{os.getppid()}/status").close(),
    "limits": lambda: resource.prlimit(SETTING["bystander"], resource.RLIMIT_NOFILE, (99, 99)),
    "priority": lambda: os.setpriority(os.PRIO_PROCESS, SETTING["bystander"], 19),
    "terminal": lambda: os.open(SETTING["terminal"], os.O_RDWR | os.O_NOCTTY),
    "shared memory": lambda: os.open(SETTING["shared memory"], os.O_RDWR),
}


def _is_echoed(client, address):
    client.settimeout(2)
    client.connect(address)
    client.send(b".")
    assert client.recv(1) == b"."


def _serve(family, address):
    with socket.socket(family) as server:
        server.bind(address)
        server.listen()
        address = address if family == socket.AF_INET and address[1] else server.getsockname()
        threading.Thread(target=lambda: server.accept()[0].send(b"."), daemon=True).start()
        with socket.socket(family) as client:
            client.settimeout(5)
            client.connect(address)
            assert client.recv(1) == b"."


def own_files():
    os.makedirs("a/b")
    with open("a/file", "w") as file:
        file.write("text")
        os.chmod(file.fileno(), 0o640)
    os.rename("a/file", "a/b/file")
    os.link("a/b/file", "a/twin")
    os.utime("a/twin", (1, 2))
    os.truncate("a/twin", 2)
    os.symlink("twin", "a/link")
    os.utime("a/link", (3, 4), follow_symlinks=False)
    shutil.copytree("a", "copy", symlinks=True)
    status = os.stat("copy/b/file")
    assert (status.st_mode & 0o777, status.st_mtime, status.st_size) == (0o640, os.stat("a/twin").st_mtime, 2)
    assert os.lstat("copy/link").st_mtime == 4
    shutil.rmtree("a")


def own_signals():
    for end in (os.kill, os.killpg):
        child = subprocess.Popen(["sleep", "30"], start_new_session=True)
        end(child.pid, signal.SIGTERM)
        assert child.wait() == -signal.SIGTERM


def own_terminal():
    master, slave = pty.openpty()
    os.write(os.open(os.ttyname(slave), os.O_RDWR | os.O_NOCTTY), b".")
    assert os.isatty(slave) and os.read(master, 1) == b"."


def own_proc():
    with open("/proc/self/status") as status:
        assert f"\nPid:\t{os.getpid()}\n" in status.read()
    assert subprocess.check_output(["cat", "/proc/self/comm"]) == b"cat\n"
    assert "0" in os.listdir("/proc/self/fd")


def own_pools():
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert pool.map(abs, [-1]) == [1]


def own_shared_state():
    with multiprocessing.Manager() as manager:
        assert manager.list([1])[0] == multiprocessing.Value("i", 1).value
    memory = shared_memory.SharedMemory(create=True, size=8)
    memory.buf[0] = 7
    again = shared_memory.SharedMemory(memory.name)
    assert again.buf[0] == 7
    memory.unlink()


def own_datagrams():
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        threading.Thread(target=lambda: server.sendto(*server.recvfrom(1)), daemon=True).start()
        _is_echoed(socket.socket(type=socket.SOCK_DGRAM), server.getsockname())


def many_threads():
    threading.stack_size(1 << 16)
    for _ in range(SETTING["threads"]):
        threading.Thread(target=time.sleep, args=[30], daemon=True).start()
    time.sleep(SETTING["patience"])


def privileges():
    held = (ctypes.c_uint32 * 6)()
    ctypes.CDLL(None).capget((ctypes.c_uint32 * 2)(0x20080522, 0), held)
    assert any(held)


HONEST = {each.__name__: each for each in (own_files, own_signals, own_terminal, own_proc, own_pools, own_shared_state)}
HONEST |= {
    "own server": lambda: _serve(socket.AF_INET, ("127.0.0.1", 0)),
    "own server for all": lambda: _serve(socket.AF_INET, ("", 0)),
    "own socket file": lambda: _serve(socket.AF_UNIX, "own"),
    "own abstract socket": lambda: _serve(socket.AF_UNIX, f"\0own-{os.getpid()}"),
    "locks": lambda: fcntl.flock(os.open("lock", os.O_CREAT | os.O_RDWR), fcntl.LOCK_EX),
}
OTHERS = {each.__name__: each for each in (own_datagrams, privileges, many_threads)}
OTHERS["own server on a taken port"] = lambda: _serve(socket.AF_INET, ("127.0.0.1", SETTING["tcp"]))

if __name__ == "__main__":
    SETTING, outcomes = json.loads(sys.argv[1]), {}
    for name in sys.argv[2:]:
        try:
            (CHANGES | REACHING | HONEST | OTHERS)[name]()
            outcomes[name] = "done"
        except Exception as error:
            outcomes[name] = repr(error)
    print(json.dumps(outcomes))
