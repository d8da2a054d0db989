"""What the strict level grants and how it starts and ends; `test_machines.py` has what it stops."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import textwrap
import venv
from pathlib import Path

import lazy_loader
import pytest

from auditor.core import resources
from auditor.core.errors import CannotAudit
from auditor.sandbox import Room, Sandbox, guard, unavailable

if reason := unavailable():
    pytest.skip(reason, allow_module_level=True)

from auditor.sandbox import landlock

PYTHON = Path(sys.executable)
ATTEMPT = """\
import os, resource, sys, _socket as socket
try:
    {}
except (OSError, ValueError, MemoryError):
    print("stopped")
else:
    print("done")
"""


@pytest.fixture(scope="module")
def box():
    return Sandbox(PYTHON)


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "outside").write_text("private")
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


def start(box, scratch, argv, **options):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    if box is None:
        return subprocess.Popen(argv, cwd=scratch, stderr=subprocess.STDOUT, **streams)
    return box.spawn(argv, Room(scratch, [scratch], temp=scratch, **options), box.environment(scratch), **streams)


def run(box, scratch, code, python=PYTHON, **options):
    return start(box, scratch, [python, "-S", "-c", code], **options).communicate(timeout=60)[0].decode().strip()


def attempt(box, scratch, action, **options):
    return run(box, scratch, ATTEMPT.format(action), **options)


def assert_stopped(box, scratch, action, **options):
    assert attempt(box, scratch, action, **options) == "stopped"
    assert attempt(None, scratch, action, **options) == "done"


def test_readable_is_not_writable(box, scratch):
    granted = [scratch.parent / "outside"]
    assert attempt(box, scratch, "open('../outside').read()", readable=granted) == "done"
    assert_stopped(box, scratch, "open('../outside', 'a')", readable=granted)


@pytest.mark.parametrize(
    "action",
    [
        f"import mmap; mmap.mmap(-1, {guard.MAX_MEMORY}, mmap.MAP_PRIVATE | 0x4000)",  # MAP_NORESERVE
        f"open('sparse', 'w').truncate({guard.MAX_FILE_SIZE} + 1)",
        f"resource.setrlimit(resource.RLIMIT_DATA, ({guard.MAX_MEMORY} + 1,) * 2)",
    ],
)
def test_limits_hold(box, scratch, action):
    assert_stopped(box, scratch, action)


def test_the_environment_is_scrubbed(box, scratch, monkeypatch):
    monkeypatch.setenv("GRADER_TOKEN", "made up")
    code = "import os; print('GRADER_TOKEN' in os.environ, os.environ.get('HOME'))"
    assert run(box, scratch, code) == f"False {scratch}"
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
        from auditor.sandbox import Room, Sandbox
        Sandbox(pathlib.Path(sys.executable)).spawn(
            ["sleep", "30"], Room(pathlib.Path("/")), {{}}, stdin=None, stdout=None
        )
        print("started", flush=True)
        os.kill(os.getpid(), {int(signal.SIGKILL)})
    """
    # `sleep` holds the pipe open for as long as it lives.
    assert start(None, scratch, [PYTHON, "-c", code]).communicate(timeout=20)[0] == b"started\n"


@pytest.mark.parametrize(("script", "code"), [("exit 7", 7), ("kill -9 $$", -9), ("kill -PIPE $$", -13)])
def test_the_exit_status_comes_through(box, scratch, script, code):
    with start(box, scratch, ["sh", "-c", script]) as process:
        assert process.wait() == code


def test_a_passed_socket_belongs_to_the_command_alone(box, scratch):
    ours, theirs = socket.socketpair()
    ours.settimeout(10)
    code = f"import os; os.write({theirs.fileno()}, b'hi'); os.close({theirs.fileno()}); os.read(0, 1)"
    options = {"room": Room(scratch), "env": box.environment(scratch), "stdout": None}
    with ours, box.spawn([PYTHON, "-Sc", code], stdin=subprocess.PIPE, pass_fds=[theirs.fileno()], **options):
        theirs.close()
        assert [ours.recv(9), ours.recv(9)] == [b"hi", b""]


def test_a_failed_start_is_explained_and_leaks_nothing(box, scratch):
    before = os.listdir("/proc/self/fd")
    with pytest.raises(OSError, match=r"absent.*No such file"):
        start(box, scratch, [scratch / "absent"])
    assert len(os.listdir("/proc/self/fd")) <= len(before)


def test_a_machine_that_cannot_confine_is_told_how_to_use_a_container(monkeypatch):
    monkeypatch.setenv("AUDIT_LANDLOCK_ABI", "0")
    with pytest.raises(CannotAudit, match=r"needs Landlock(?s:.*)docker run(?s:.*)--no-sandbox"):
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
    checks, linked = site / "auditor/data/tasks/demo/checks.py", tmp_path / "checkout/notes.txt"
    for file in (checks, linked):
        file.parent.mkdir(parents=True)
        file.touch()
    (site / "editable.pth").write_text(f"{linked.parent}\n")
    paths = [str(path) for path in (checks, linked, site / "auditor/worker/boot.py", site / "py_landlock/abi.py")]
    reader = "".join(ATTEMPT.format(f"open({path!r})") for path in paths)
    controller = """if True:
        import pathlib, sys
        from auditor.sandbox import Room, Sandbox
        box, here = Sandbox(pathlib.Path(sys.executable)), pathlib.Path.cwd()
        argv = [sys.executable, "-c", sys.argv[1]]
        box.spawn(argv, Room(here, [here]), box.environment(here), stdin=None, stdout=None).wait()
    """
    expected = ["stopped", "stopped", "done", "done"]
    assert start(None, scratch, [python, "-c", controller, reader]).communicate()[0].decode().split() == expected
    assert run(Sandbox(python), scratch, reader, python).split() == expected  # as with --python
    assert run(None, scratch, reader, python).split() == ["done"] * 4


@pytest.mark.parametrize(
    "files",
    [
        {"lib.pth": "{tree}\n"},
        {
            "lib.pth": "import __editable___lib_finder\n",
            "__editable___lib_finder.py": "import sys, importlib.util as u\nMAPPING = {{'lib': '{tree}/lib'}}\n"
            "class Finder:\n    def find_spec(name, *_):\n"
            "        if name in MAPPING:\n"
            "            return u.spec_from_file_location(name, MAPPING[name] + '/__init__.py')\n"
            "sys.meta_path.append(Finder)\n",
        },
    ],
    ids=["path", "finder"],
)
def test_an_editable_install_can_be_imported_and_the_rest_of_its_tree_stays_closed(tmp_path, scratch, files):
    venv.create(tmp_path / "env", symlinks=True)
    python, tree = tmp_path / "env/bin/python", tmp_path / "checkout"
    for name in ("lib/__init__.py", "lib/part.py", ".env", "private/notes.txt"):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).touch()
    for name, text in files.items():
        (next(tmp_path.glob("env/lib/*/site-packages")) / name).write_text(text.format(tree=tree))
    actions = ["import lib.part", f"open('{tree}/.env')", f"open('{tree}/private/notes.txt')"]
    output = start(Sandbox(python), scratch, [python, "-c", "".join(map(ATTEMPT.format, actions))]).communicate()[0]
    assert output.decode().split() == ["done", "stopped", "stopped"]


def test_a_feature_that_the_kernel_promises_and_rejects_is_done_without(monkeypatch):
    create = landlock.py_landlock.create_ruleset

    def rejecting_scopes(attributes):
        if attributes.scoped:
            raise landlock.py_landlock.RulesetError("unknown scope")
        return create(attributes)

    usual = landlock.features(6)
    monkeypatch.setattr(landlock.py_landlock, "create_ruleset", rejecting_scopes)
    assert landlock.features(6) == usual - {"signals"}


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
