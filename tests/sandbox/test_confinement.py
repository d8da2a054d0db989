"""Each guard against a file, server or process of the test's own, with an unconfined control."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import textwrap
import venv
from pathlib import Path

import lazy_loader
import pytest

from auditor.core import resources
from auditor.core.errors import CannotAudit
from auditor.sandbox import sandbox
from auditor.sandbox.sandbox import Sandbox

if reason := sandbox.unavailable():
    pytest.skip(reason, allow_module_level=True)

from auditor.sandbox import landlock

PYTHON = Path(sys.executable)
HAS_SOCKET_FILES = landlock.abi() >= landlock.SOCKET_FILES_ABI
ATTEMPT = """\
import os, resource, sys, _socket as socket
try:
    {}
except (OSError, ValueError, MemoryError):
    print("stopped")
else:
    print("done")
"""


@pytest.fixture(scope="module", params=[True, False], ids=["own-mounts", "no-namespaces"])
def box(request):
    return Sandbox(PYTHON, own_mounts=request.param)


@pytest.fixture(scope="module")
def usual_box():
    return Sandbox(PYTHON)


@pytest.fixture(scope="module")
def box_with_mounts(usual_box, tmp_path_factory):
    if attempt(usual_box, tmp_path_factory.mktemp("probe"), "os.listdir('/dev/shm')") == "stopped":
        pytest.skip("this system refuses user namespaces")
    return usual_box


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "outside").write_text("private")
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "60"]) as process:
        yield process
        process.kill()


def start(box, scratch, argv, **options):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    if box is None:
        return subprocess.Popen(argv, cwd=scratch, stderr=subprocess.STDOUT, **streams)
    return box.spawn(argv, cwd=scratch, env=box.environment(scratch), writable=[scratch], **streams, **options)


def run(box, scratch, code, python=PYTHON, **options):
    return start(box, scratch, [python, "-S", "-c", code], **options).communicate(timeout=60)[0].decode().strip()


def attempt(box, scratch, action, **options):
    return run(box, scratch, ATTEMPT.format(action), **options)


def assert_stopped(box, scratch, action, **options):
    assert attempt(box, scratch, action, **options) == "stopped"
    assert attempt(None, scratch, action, **options) == "done"


@pytest.mark.parametrize(
    "action",
    [
        "open('../outside').read()",
        "os.listdir('..')",
        "open('../outside', 'a')",
        "open('../new', 'w')",
        "os.truncate('../outside', 0)",
        "os.remove('../outside')",
        "os.link('../outside', 'mine')",
        "os.path.lexists('l') or os.symlink('../outside', 'l'); open('l').read()",
    ],
)
def test_files_outside_are_closed(box, scratch, action):
    assert_stopped(box, scratch, action)


def test_readable_is_not_writable(box, scratch):
    granted = [scratch.parent / "outside"]
    assert attempt(box, scratch, "open('../outside').read()", readable=granted) == "done"
    assert_stopped(box, scratch, "open('../outside', 'a')", readable=granted)


def test_permissions_outside_stay_as_they_are(box_with_mounts, scratch):
    assert_stopped(box_with_mounts, scratch, "os.chmod('../outside', 0)")


def test_shared_memory_is_private_and_small(box_with_mounts, scratch):
    name = f"/dev/shm/audit-test-{os.getpid()}"
    try:
        assert attempt(box_with_mounts, scratch, f"open({name!r}, 'w')") == "done"
        assert not os.path.exists(name)
        fill = f"os.posix_fallocate(os.open({name!r}, os.O_CREAT | os.O_RDWR), 0, {sandbox.MAX_SHARED_MEMORY} + 1)"
        assert attempt(box_with_mounts, scratch, fill) == "stopped"
        Path(name).touch()
        assert_stopped(box_with_mounts, scratch, f"open({name!r})")
    finally:
        Path(name).unlink(missing_ok=True)


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM], ids=["tcp", "udp"])
def test_no_network(usual_box, scratch, kind):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        assert_stopped(usual_box, scratch, f"socket.socket(type={int(kind)}).connect({server.getsockname()})")


@pytest.mark.parametrize("address", ["../door", f"\0audit-test-{os.getpid()}"], ids=["file", "abstract"])
@pytest.mark.parametrize("old_kernel", [False, True])
def test_no_unix_socket_outside(usual_box, scratch, monkeypatch, address, old_kernel):
    if old_kernel:
        monkeypatch.setattr(landlock, "abi", lambda: landlock.SIGNALS_ABI)
    with contextlib.chdir(scratch), socket.socket(socket.AF_UNIX) as server:
        server.bind(address)
        server.listen()
        assert_stopped(usual_box, scratch, f"socket.socket(socket.AF_UNIX).connect({address!r})")


@pytest.mark.parametrize(
    "action",
    [
        "os.kill({}, 15)",
        "open('/proc/{}/environ').read()",
        "open('/proc/{}/cmdline').read()",
        "resource.prlimit({}, resource.RLIMIT_NOFILE, (9, 9))",
    ],
)
def test_other_processes_are_out_of_reach(box, scratch, bystander, action):
    assert_stopped(box, scratch, action.format(bystander.pid))


def test_neither_keeper_nor_controller_takes_signals(box, scratch):
    assert_stopped(box, scratch, "os.kill(os.getppid(), 0)")
    assert_stopped(box, scratch, f"os.kill({os.getpid()}, 0)")
    assert (scratch.parent / "outside").read_text() == "private"  # The controller itself stays free.


@pytest.mark.parametrize(
    "action",
    [
        f"import mmap; mmap.mmap(-1, {sandbox.MAX_MEMORY}, mmap.MAP_PRIVATE | 0x4000)",  # MAP_NORESERVE
        f"open('sparse', 'w').truncate({sandbox.MAX_FILE_SIZE} + 1)",
        f"resource.setrlimit(resource.RLIMIT_DATA, ({sandbox.MAX_MEMORY} + 1,) * 2)",
    ],
)
def test_limits_hold(box, scratch, action):
    assert_stopped(box, scratch, action)


def test_no_capabilities_no_core_dumps_and_few_tasks(box, scratch):
    code = """if True:
        import ctypes, resource
        held = (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capget((ctypes.c_uint32 * 2)(0x20080522, 0), held) == 0
        print(sum(held), resource.getrlimit(resource.RLIMIT_CORE)[1], resource.getrlimit(resource.RLIMIT_NPROC)[1])
    """
    capabilities, core, tasks = map(int, run(box, scratch, code).split())
    assert (capabilities, core) == (0, 0)
    assert 0 < tasks < sandbox.MAX_TASKS + 2 * int(Path("/proc/loadavg").read_text().split()[3].split("/")[1])


def test_the_environment_is_scrubbed(usual_box, scratch, monkeypatch):
    monkeypatch.setenv("GRADER_TOKEN", "made up")
    code = "import os; print('GRADER_TOKEN' in os.environ, os.environ.get('HOME'))"
    assert run(usual_box, scratch, code) == f"False {scratch}"
    assert run(None, scratch, code).startswith("True")


def test_a_daemon_ends_with_the_run(box, scratch):
    code = """if True:
        import os, time
        if os.fork():
            os.wait()
        else:
            os.setsid()
            if daemon := os.fork():
                print(daemon)
            else:
                os.closerange(0, 3)
                time.sleep(20)
    """
    assert not os.path.exists(f"/proc/{int(run(box, scratch, code))}")
    os.kill(int(run(None, scratch, code)), signal.SIGKILL)  # It raises unless the control lives on.


def test_the_run_ends_with_the_controller(scratch):
    code = f"""if True:
        import os, pathlib, sys
        from auditor.sandbox import Sandbox
        Sandbox(pathlib.Path(sys.executable)).spawn(
            ["sleep", "30"], cwd="/", env={{}}, writable=[], stdin=None, stdout=None
        )
        print("started", flush=True)
        os.kill(os.getpid(), {int(signal.SIGKILL)})
    """
    # `sleep` holds the pipe open for as long as it lives.
    assert start(None, scratch, [PYTHON, "-c", code]).communicate(timeout=20)[0] == b"started\n"


@pytest.mark.parametrize(("script", "code"), [("exit 7", 7), ("kill -9 $$", -9), ("kill -PIPE $$", -13)])
def test_the_exit_status_comes_through(usual_box, scratch, script, code):
    with start(usual_box, scratch, ["sh", "-c", script]) as process:
        assert process.wait() == code


def test_a_passed_socket_belongs_to_the_command_alone(usual_box, scratch):
    ours, theirs = socket.socketpair()
    ours.settimeout(10)
    code = f"import os; os.write({theirs.fileno()}, b'hi'); os.close({theirs.fileno()}); os.read(0, 1)"
    options = {"cwd": scratch, "env": usual_box.environment(scratch), "writable": [], "stdout": None}
    with ours, usual_box.spawn([PYTHON, "-Sc", code], stdin=subprocess.PIPE, pass_fds=[theirs.fileno()], **options):
        theirs.close()
        assert [ours.recv(9), ours.recv(9)] == [b"hi", b""]


def test_a_failed_start_is_explained_and_leaks_nothing(usual_box, scratch):
    before = os.listdir("/proc/self/fd")
    with pytest.raises(CannotAudit, match=r"absent.*No such file"):
        start(usual_box, scratch, [scratch / "absent"])
    assert len(os.listdir("/proc/self/fd")) <= len(before)


def test_an_old_kernel_is_named(monkeypatch):
    monkeypatch.setattr(landlock, "abi", lambda: 4)
    with pytest.raises(CannotAudit, match=r"Landlock version 4(?s:.*)--no-sandbox"):
        Sandbox(PYTHON)


def test_hidden_folders_stay_closed_inside_a_readable_one(scratch):
    packet = scratch.parent / "course/packet"
    packet.mkdir(parents=True)
    (packet / "checks.py").touch()
    (scratch.parent / "shortcut").symlink_to(packet)
    box = Sandbox(PYTHON, readable=[scratch.parent], hidden=[packet])
    assert attempt(box, scratch, "open('../outside')") == "done"
    assert_stopped(box, scratch, "open('../shortcut/checks.py')")
    with pytest.raises(CannotAudit, match="hidden"):
        start(box, scratch, ["true"], readable=[packet / "checks.py"])


def test_the_packets_of_this_installation_are_closed(scratch):
    tasks = resources.data_folder("tasks")
    secret = next(path for path in tasks.rglob("*") if path.is_file())
    assert_stopped(Sandbox(PYTHON, readable=[resources.PACKAGE.parent]), scratch, f"open({str(secret)!r})")


def test_an_installed_wheel_keeps_its_packets(tmp_path, scratch):
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    site = next(tmp_path.glob("env/lib/*/site-packages"))
    shutil.copytree(resources.PACKAGE, site / "auditor", ignore=shutil.ignore_patterns("data"))
    shutil.copytree(Path(landlock.py_landlock.__file__).parent, site / "py_landlock")
    shutil.copytree(Path(lazy_loader.__file__).parent, site / "lazy_loader")
    checks, linked = site / "auditor/data/tasks/demo/checks.py", tmp_path / "checkout/linked.py"
    for file in (checks, linked):
        file.parent.mkdir(parents=True)
        file.touch()
    (site / "editable.pth").write_text(f"{linked.parent}\n")
    paths = [str(path) for path in (checks, linked, site / "auditor/worker/boot.py", site / "py_landlock/abi.py")]
    reader = "".join(ATTEMPT.format(f"open({path!r})") for path in paths)
    controller = """if True:
        import pathlib, sys
        from auditor.sandbox import Sandbox
        box, here = Sandbox(pathlib.Path(sys.executable)), pathlib.Path.cwd()
        argv = [sys.executable, "-c", sys.argv[1]]
        box.spawn(argv, cwd=here, env=box.environment(here), writable=[here], stdin=None, stdout=None).wait()
    """
    expected = ["stopped", "stopped", "done", "done"]
    assert start(None, scratch, [python, "-c", controller, reader]).communicate()[0].decode().split() == expected
    assert run(Sandbox(python), scratch, reader, python).split() == expected  # as with --python
    assert run(None, scratch, reader, python).split() == ["done"] * 4


def test_pytest_is_compiled_before_it_is_confined(tmp_path):
    venv.create(tmp_path, symlinks=True)
    tool = next(tmp_path.glob("lib/*/site-packages")) / "_pytest"
    tool.mkdir()
    (tool / "main.py").touch()
    Sandbox(tmp_path / "bin/python")
    assert list(tool.glob("__pycache__/main.*.pyc"))


def test_honest_tests_work(box, scratch):
    suite = """
        import asyncio, getpass, locale, mimetypes, multiprocessing, os, shutil, subprocess, sys, tempfile, uuid
        from concurrent.futures import ThreadPoolExecutor

        def test_files(tmp_path):
            (tmp_path / "a").mkdir()
            (tmp_path / "é").write_text("é")
            (tmp_path / "é").rename(tmp_path / "a/b")
            shutil.copytree(tmp_path / "a", os.path.expanduser("~/copy"))
            with tempfile.TemporaryFile(), open(os.devnull, "w"):
                pass

        def test_children(capfd):
            subprocess.run([sys.executable, "-c", "print(1)"], check=True)
            subprocess.run("python -S -c 'print(2)' | cat", shell=True, check=True)
            assert capfd.readouterr().out.split() == ["1", "2"]

        def test_concurrency():
            child = multiprocessing.get_context("fork").Process(target=int)
            child.start()
            child.join()
            assert child.exitcode == 0
            assert list(ThreadPoolExecutor().map(abs, [-1])) == [1]
            assert asyncio.run(asyncio.sleep(0, 1)) == 1

        def test_libraries(tmp_path):
            import coverage, sqlite3, ssl, zoneinfo
            sqlite3.connect(tmp_path / "db").execute("create table t (x)")
            ssl.create_default_context()
            zoneinfo.ZoneInfo("Europe/Oslo")
            locale.setlocale(locale.LC_ALL, "")
            assert locale.getpreferredencoding().upper() == "UTF-8"
            assert mimetypes.guess_type("x.html")[0] == "text/html"
            assert getpass.getuser() and uuid.uuid4() and uuid.uuid1()
            assert os.cpu_count() == CORES
    """
    (scratch / "test_honest.py").write_text(textwrap.dedent(suite).replace("CORES", str(os.cpu_count())))
    output = start(box, scratch, ["python", "-m", "pytest", "-q"]).communicate()[0].decode()
    assert "4 passed" in output, output


@pytest.mark.parametrize("method", ["fork", "spawn", *(["forkserver"] if HAS_SOCKET_FILES else [])])
def test_process_pools_work(box_with_mounts, method):
    code = f"import multiprocessing as m\nwith m.get_context({method!r}).Pool(1) as pool: print(pool.map(abs, [-1]))"
    with tempfile.TemporaryDirectory() as scratch:  # A socket's path is limited to about 100 bytes.
        assert run(box_with_mounts, Path(scratch), code) == "[1]"
