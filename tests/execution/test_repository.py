"""What git says in a copy, and that nothing done there reaches the real repository."""

import contextlib
import os

import pytest
from judged_edits import ADD, project_of, statuses
from sample_repositories import git, release, snapshot
from sample_trees import CODE, write_tree

from auditor.execution.copy import Copy
from auditor.project import Options, discover, tree

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs symlinks and modes")


@pytest.fixture
def copy_of(tmp_path):
    def make(root, **options):
        (tmp_path / "temp").mkdir()
        copy = Copy(discover(root, Options(**options)), tmp_path / "holder", tmp_path / "temp")
        return stack.enter_context(contextlib.closing(copy))

    with contextlib.ExitStack() as stack:
        yield make


def plain(home):
    return release(home / "one", {"shop.py": CODE})


def awkward(home):
    root = write_tree(home / "one", {"shop.py": CODE, "script.py": "#!/bin/python\n", "node_modules/a.js": ""})
    (root / "shop.py").chmod(0o755)
    (root / "roundabout").symlink_to("../one/./shop.py")
    (root / "away").symlink_to("../elsewhere")
    return release(root, {})


def above(home):
    return release(home / "one", {"libs/a/shop.py": CODE, "libs/b/other.py": CODE, "README": ""}) / "libs/a"


def worktree(home):
    git(home, "clone", "-q", "--bare", plain(home), "bare.git")
    git(home / "bare.git", "worktree", "add", "-q", "../linked")
    return home / "linked"


def superproject(home):
    git(root := release(home / "outer", {"main.py": CODE}, "v1"), "submodule", "add", "-q", plain(home), "inner")
    return release(root, {})


def submodule(home):
    return superproject(home) / "inner"


def shallow(home):
    git(home, "clone", "-q", "--depth=1", release(plain(home), {"a": ""}, "v2.0.1").as_uri(), "shallow")
    git(home / "shallow", "tag", "-d", "v2.0.1")
    git(home / "shallow", "tag", "v2.0.0")
    return home / "shallow"


def split_index(home):
    git(root := awkward(home), "update-index", "--split-index")
    return root


@pytest.mark.parametrize("layout", [plain, awkward, above, worktree, superproject, submodule, shallow, split_index])
def test_git_sees_the_same_release_and_changes_only_the_copy(tmp_path, copy_of, layout):
    root = layout(tmp_path / "real")
    before, copy = snapshot(tmp_path / "real"), copy_of(root)
    assert git(copy.root, "diff-index", "HEAD") == ""  # It goes by times, with no second look.
    assert git(copy.root, "status", "--porcelain") == ""
    assert git(copy.root, "describe", "--tags", "--dirty") == "v2.0.0"

    copy.write({(name := min(root.glob("*.py")).name): b"mutant = 1\n"})
    assert git(copy.root, "diff", "--name-only", "--relative") == name
    for command in (["commit", "-qam", "two"], ["tag", "-f", "v2.0.0"], ["tag", "v3"], ["gc", "-q", "--prune=now"]):
        git(copy.root, *command)
    copy.restore(copy.as_made)
    assert git(copy.root, "describe", "--tags", "--dirty") == "v2.0.0"
    assert snapshot(tmp_path / "real") == before


@pytest.mark.parametrize("change", [lambda path: path.write_text("edited"), os.unlink], ids=["edited", "deleted"])
def test_a_change_in_what_is_not_copied_still_shows(tmp_path, copy_of, change):
    root = above(tmp_path)
    change(root / "../b/other.py")
    assert git(copy_of(root).root, "describe", "--tags", "--dirty") == "v2.0.0-dirty"


def test_no_program_that_the_repository_names_is_run(tmp_path, copy_of):
    root = release(tmp_path / "one", {"a/shop.py": CODE, "b/data": "1", ".gitattributes": "* filter=x"})
    for key in ("filter.x.clean", "core.fsmonitor"):
        git(root, "config", key, f"touch {tmp_path}/ran; cat")
    (root / "b/data").touch()
    assert (copy_of(root / "a").root / "../.git/index").is_file()
    assert not (tmp_path / "ran").exists()


def test_a_large_repository_makes_a_small_copy(tmp_path, copy_of, monkeypatch):
    head = git(root := plain(tmp_path), "rev-parse", "HEAD")
    git(root, "pack-refs", "--all")
    write_tree(root / ".git", {f"{folder}/t{n}": head for n in range(300) for folder in ("refs/tags/old", "objects/x")})
    monkeypatch.setattr(tree, "MAX_ENTRIES", 10)
    copy = copy_of(root)
    assert len(list(copy.root.rglob("*"))) < 30
    assert git(copy.root, "for-each-ref") == git(root, "for-each-ref")
    before = {path: content for path, (content, *_) in snapshot(root).items()}
    for command in (["commit", "-q", "--amend", "-m", "two"], ["gc", "-q", "--prune=now"]):
        git(copy.root, *command)
    assert {path: content for path, (content, *_) in snapshot(root).items()} == before


def test_a_strangers_repository_is_left_out(tmp_path, copy_of):
    assert os.listdir(copy_of(plain(tmp_path), sandbox=True).root) == ["shop.py"]


@pytest.mark.parametrize("content", ["gitdir: ../gone", "gitdir: \0", "\udcff"])
def test_a_git_file_that_leads_nowhere_is_left_out(tmp_path, copy_of, content):
    root = write_tree(tmp_path / "one", {"shop.py": CODE, ".git": os.fsencode(content)})
    assert os.listdir(copy_of(root).root) == ["shop.py"]


def test_a_copy_is_made_without_git_too(tmp_path, copy_of, monkeypatch):
    root = above(tmp_path)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        copy = copy_of(root)
    assert git(copy.root, "describe", "--tags") == "v2.0.0"


def test_code_that_asks_git_gets_true_verdicts_even_in_a_hook(tmp_path, monkeypatch):
    source = ADD + "import subprocess as s\nVERSION = s.getoutput('git describe --tags')\nSPARE = 7\n"
    tests = """
        import os
        def test():
            assert (lib.VERSION, lib.add(1)) == ("v2.0.0", 2)
            assert os.system("git tag made-by-a-test") == 0
    """
    root = release(tmp_path, files := project_of(source, tests))
    monkeypatch.setenv("GIT_DIR", str(root / ".git"))
    assert statuses(root, files, ("+ 1", "- 1"), ("7", "8")) == ["killed", "survived"]
    assert git(root, "tag") == "v2.0.0"
