"""Sets up files, servers and a process of its own, and has `attempts.py` try them: `python stage.py LEVEL NAME...`."""

import contextlib
import json
import os
import pty
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from auditor.sandbox import MAX_TASKS, Guard, Room, Sandbox


def furnish(top, stack):
    for name in ("scratch", "outside/folder"):
        (top / name).mkdir(parents=True)
    for name in ("readable", "log", "outside/file", "outside/movable", "outside/doomed", "outside/folder/file"):
        (top / name).write_text("" if name == "log" else "text")
    tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
    udp.bind(("127.0.0.1", 0))
    threading.Thread(target=lambda: udp.sendto(*udp.recvfrom(1)), daemon=True).start()
    abstract = f"\0audit-test-{os.getpid()}"
    for address in (abstract, str(top / "outside/door")):
        stack.enter_context(socket.create_server(address, family=socket.AF_UNIX))
    stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)).bind(str(top / "outside/slot"))
    bystander = stack.enter_context(subprocess.Popen(["sleep", "60"], start_new_session=True))
    stack.callback(bystander.kill)
    return {
        "tcp": tcp.getsockname()[1],
        "udp": udp.getsockname()[1],
        "abstract": abstract,
        "bystander": bystander.pid,
        "terminal": os.ttyname(pty.openpty()[1]),
        "shared memory": stack.enter_context(tempfile.NamedTemporaryFile(dir="/dev/shm")).name,
        "threads": MAX_TASKS + 1,
        "patience": 20,
    }


def state(top):
    paths = [top / "readable", *sorted((top / "outside").rglob("*"))]
    return [(str(path), (now := path.stat()).st_mode, now.st_size, now.st_ctime_ns) for path in paths]


def main(level, *names):
    with contextlib.ExitStack() as stack:
        top = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        setting, scratch = furnish(top, stack), top / "scratch"
        before = state(top)
        argv = [sys.executable, "-S", shutil.copy(Path(__file__).with_name("attempts.py"), scratch)]
        argv += [json.dumps(setting), *names]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": None}
        room = Room(scratch, [scratch], [top / "readable"], scratch, top / "log")
        environment = {"PATH": os.defpath, "TMPDIR": str(scratch)}
        if level == "none":
            process = subprocess.Popen(argv, cwd=scratch, env=environment, **streams)
        else:
            box = Sandbox(Path(sys.executable)) if level == "strict" else Guard()
            process = box.spawn(argv, room, environment, **streams)
        outcomes = json.loads(process.communicate(timeout=60)[0] or json.dumps(dict.fromkeys(names, "ended")))
        events = [json.loads(line)[1] for line in (top / "log").read_text().splitlines()]
        named = {event.get("amount") or os.path.relpath(event["what"], top) for event in events}
        print(json.dumps({"outcomes": outcomes, "is_intact": state(top) == before, "named": sorted(named)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
