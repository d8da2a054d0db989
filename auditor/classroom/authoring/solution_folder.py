"""Sorting an instructor's folder into the reference, the test suite and the brief. Runs none of its code."""

from __future__ import annotations

import configparser
import io
import posixpath
import re
import shlex
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.classroom.intake.litter import is_litter
from auditor.classroom.intake.roots import find_root
from auditor.classroom.packets.model import SETTINGS_FILE, Files, is_test_path
from auditor.core import InputError, marked_text
from auditor.project import LINE_END, Project, SourceFile, Tree, imported_names

_BRIEF = re.compile(r"(brief|readme|assignment|instructions|spec)(\.(md|markdown|rst|txt))?", re.IGNORECASE)
_BRIEFS_FIRST = ("brief", "assignment", "instructions", "readme", "spec")
_ENCODING_LINE = re.compile(r"\A((?:#.*\n)?)[ \t]*#.*coding[:=].*\n")
_OVERLOOKED_TESTS = re.compile(r"test(?!_)\w*\.py|\w+_tests\.py")
_HELPER_NAME = re.compile(r"(\w+_)?(helpers?|fixtures|factories|cases|strategies|support|testing|testutils?)\.py")
_HELPER_TEXT = re.compile(r"^(import|from) (pytest|unittest|hypothesis)\b|^def assert_", re.MULTILINE)
# pytest takes its settings from the first of these that has any.
_SETTINGS = (
    *(("pytest.toml", "pytest"), (".pytest.toml", "pytest"), ("pytest.ini", "pytest"), (".pytest.ini", "pytest")),
    *(("pyproject.toml", "tool.pytest"), ("tox.ini", "pytest"), ("setup.cfg", "tool:pytest")),
)


@dataclass(frozen=True)
class Material:
    """By their paths in the packet."""

    reference: Files
    given: Files  # data that the reference reads, and so any solution needs
    model: Files
    readme: str


def read_files(folder: Path, without: Path | None = None) -> dict[str, bytes]:
    """Python comes as UTF-8 with plain line ends, however it was saved."""
    if not folder.is_dir():
        raise InputError(f"There is no folder at {folder}.", "Give a folder; unpack an archive first.")
    tree, files = Tree(folder.resolve(), sandbox=False), {}
    for path in filter(tree.has_file, tree.entries):
        if any(map(is_litter, path.split("/"))) or (without and (tree.root / path).is_relative_to(without.resolve())):
            continue
        try:
            files[path] = _plain_python(tree.read(path)) if path.lower().endswith(".py") else tree.read(path)
        except OSError as error:
            raise InputError(f"Cannot read {folder / path}: {error.strerror or error}.", "Move it away.") from None
    return files


def read_solution(folder: Path, bugs: Path | None) -> Files:
    """With its tests under names that pytest collects, since unittest's `tests.py` is none."""
    files = read_files(find_root(folder.resolve()) if folder.is_dir() else folder, bugs)
    if "python_files" not in _pytest_settings(files):
        for path, data in list(files.items()):
            home, name = posixpath.split(path)
            renamed, mention = posixpath.join(home, f"test_{name}"), rf"\b(import|from) [\w.]*\b{name[:-3]}\b".encode()
            is_overlooked = _OVERLOOKED_TESTS.fullmatch(name) and not name.startswith("test_") and b"def test" in data
            if is_overlooked and renamed not in files and not any(re.search(mention, each) for each in files.values()):
                files[renamed] = files.pop(path)
    return files


def sort_out(project: Project, files: Files) -> Material:
    """The reference is the code that the tests lead to; a script beside it is left behind."""
    tree = Tree(project.root, sandbox=True)
    places = {source.path: _place(source.path, project.import_roots) for source in project.sources}
    tops = {path: place.removeprefix("src/").partition("/")[0].removesuffix(".py") for path, place in places.items()}

    def used_by(users: Iterable[str]) -> set[str]:
        names = imported_names(tree, users := list(users))
        words = {part for name in names for part in name.removeprefix("src.").split(".")[:1]}
        words |= {name for user in users for name in re.findall(r"(\w+)\.py[\"']", tree.skim(user))}
        # Tests inside a package may import it by dots alone.
        words |= {user.removeprefix("src/").partition("/")[0] for user in users if "from ." in tree.skim(user)}
        return {path for path, top in tops.items() if top in words and top != "__init__"}

    used = used_by(project.test_files)
    while more := used_by(used) - used:
        used |= more
    helpers = {path for path in used if path == f"{tops[path]}.py" and _is_helper(tree, path)}
    helpers -= used_by(used - helpers)
    code = used - helpers or used
    if not code:
        raise InputError("The tests import none of the folder's modules.", "Put the solution beside its tests.")
    suite = {*project.test_files, *(used - code)}
    given, model = {}, {path: files[path] for path in suite}
    for path, data in files.items():
        if path.endswith(".py") or path.startswith(".") or _BRIEF.fullmatch(path) or path in dict(_SETTINGS):
            continue
        is_packaged = any(posixpath.dirname(each) == posixpath.dirname(path) for each in code if "/" in places[each])
        if not is_test_path(path) and _is_mentioned(path, (files[each] for each in code)):
            given[_place(path, project.import_roots) if is_packaged else path] = data
        elif is_test_path(path) or _is_mentioned(path, (files[each] for each in suite)):
            model[path] = data
    reference = {places[path]: files[path] for path in sorted(code)}
    if settings := _pytest_settings(files):
        model[SETTINGS_FILE] = _as_ini(settings, import_path(reference))
    names = "|".join(sorted({tops[path] for path in code}))
    return Material(_without_src(reference, names), given, _without_src(model, names), _readme(files))


def import_path(reference: Files) -> list[str]:
    return sorted({"src" if path.startswith("src/") else "." for path in reference})


def _place(path: str, import_roots: Iterable[str]) -> str:
    """A packet's modules are imported from its top, or from `src`."""
    inner = [root for root in import_roots if path.startswith(f"{root}/") and root != "src"]
    return path.removeprefix(f"{max(inner, key=len)}/") if inner else path


def _without_src(files: Files, names: str) -> Files:
    """`src.fines` is `fines`, as for a candidate."""

    def mend(data: bytes) -> bytes:
        data = re.sub(rf"\bfrom src import(?= ({names})\b)".encode(), b"import", data)
        return re.sub(rf"\bsrc\.(?=({names})\b)".encode(), b"", data)

    return {path: mend(data) if path.endswith(".py") else data for path, data in sorted(files.items())}


def _is_helper(tree: Tree, path: str) -> bool:
    return bool(_HELPER_NAME.fullmatch(path) or _HELPER_TEXT.search(tree.skim(path)))


def _is_mentioned(path: str, texts: Iterable[bytes]) -> bool:
    *folders, name = path.split("/")
    stem, suffix = posixpath.splitext(name)
    spellings = [name, f"*{suffix or name}", *(each for each in folders[-1:] if each != "src"), f"{{}}{suffix}", stem]
    pattern = rf"""["'/]({"|".join(map(re.escape, spellings))})["'/]""".encode(errors="surrogateescape")
    return any(re.search(pattern, text) for text in texts)


def _plain_python(data: bytes) -> bytes:
    try:
        text = SourceFile.decode("", data).text
    except (SyntaxError, ValueError, LookupError):
        return data  # Whatever imports it will say what is wrong.
    return _ENCODING_LINE.sub(r"\1", LINE_END.sub("\n", text)).encode()


def _readme(files: Files) -> str:
    found = {match[1].lower(): data for path, data in files.items() if (match := _BRIEF.fullmatch(path))}
    data = next((found[name] for name in _BRIEFS_FIRST if name in found), b"")
    try:
        text = marked_text(data)
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return LINE_END.sub("\n", text).strip()


def _pytest_settings(files: Files) -> dict[str, Any]:
    for path, section in _SETTINGS:
        text = files.get(path, b"").decode("utf-8-sig", "replace")
        try:
            if path.endswith(".toml"):
                table = tomllib.loads(text)
                for key in section.split("."):
                    table = table.get(key, {})
                table = table.get("ini_options", table)
            else:
                parser = configparser.ConfigParser(interpolation=None, strict=False)
                parser.read_string(text)
                table = dict(parser[section]) if section in parser else {}
        except (ValueError, AttributeError, configparser.Error):
            continue  # pytest has the better complaint.
        if table:
            return table
    return {}


def _as_ini(settings: dict[str, Any], roots: Iterable[str]) -> bytes:
    def spell(key: str, value: object) -> str:
        if isinstance(value, list):
            return "\n".join(map(str, value)) if key in ("markers", "filterwarnings") else shlex.join(map(str, value))
        return str(value)

    texts = {key: spell(key, value) for key, value in settings.items()}
    texts["pythonpath"] = shlex.join(dict.fromkeys([*roots, *shlex.split(texts.get("pythonpath", ""))]))
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_dict({"pytest": texts})
    parser.write(text := io.StringIO())
    return f"{text.getvalue().rstrip()}\n".encode()
