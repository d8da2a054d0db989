"""Git repositories made by the test that needs them."""

import os
import subprocess

from sample_trees import write_tree


def git(folder, *arguments):
    settings = ["user.name=t", "user.email=t@example.invalid", "protocol.file.allow=always", "commit.gpgsign=false"]
    command = ["git", *(word for setting in settings for word in ("-c", setting)), *arguments]
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return subprocess.run(command, cwd=folder, env=variables, check=True, capture_output=True, text=True).stdout.strip()


def release(root, files, tag="v2.0.0"):
    """Commits and tags all that the folder holds. The files are old enough for git to trust their times."""
    for path in write_tree(root, files).rglob("*"):
        if path.is_file() and ".git" not in path.parts:
            os.utime(path, (1_700_000_000, 1_700_000_000))
    for command in (["init", "-q"], ["add", "-f", "."], ["commit", "-qm", "one"], ["tag", tag]):
        git(root, *command)
    return root


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns) for path in files}
