"""The project's own settings: `[tool.audit]`, and the paths among mutmut's."""

from __future__ import annotations

import difflib
import math
import os
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from auditor.core import InputError
from auditor.project.config_files import ini_section, toml_table
from auditor.project.model import Engine, Options
from auditor.project.tree import Tree

SETTINGS_VERSION = 1
MAX_JOBS = 1024


@dataclass(frozen=True)
class Settings:
    source: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    python: str | None = None
    jobs: int | None = None
    catalog: tuple[str, ...] = ()
    engine: Engine | None = None
    fail_under: float | None = None
    timeout: float | None = None
    pytest_args: tuple[str, ...] = ()
    dismiss: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class MutmutPaths:
    origin: str = ""
    source: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    output: str | None = None
    pytest_args: tuple[str, ...] = ()
    test_selection: tuple[str, ...] = ()
    unmutated_patterns: tuple[str, ...] = ()
    unmutated_types: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Rule:
    expects: str
    example: str
    accepts: Callable[[Any], bool]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _are_texts(value: object) -> bool:
    return _is_text(value) or (isinstance(value, list | tuple) and all(map(_is_text, value)))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _are_reasons(value: object) -> bool:
    return isinstance(value, dict) and all(_is_text(reason) and reason.strip() for reason in value.values())


_RULES = {
    "version": _Rule(str(SETTINGS_VERSION), "1", lambda value: type(value) is int and value == SETTINGS_VERSION),
    "source": _Rule("a list of paths", '["src/shop"]', _are_texts),
    "exclude": _Rule("a list of paths or patterns", '["*/migrations/*"]', _are_texts),
    "python": _Rule("a path or a command name", '"python3.12"', lambda value: _is_text(value) and bool(value)),
    "jobs": _Rule(
        f"a whole number from 1 to {MAX_JOBS}", "4", lambda value: type(value) is int and 1 <= value <= MAX_JOBS
    ),
    "catalog": _Rule("a list of catalogue names or files", '["default"]', _are_texts),
    "engine": _Rule('"fast" or "plain"', '"plain"', lambda value: value in get_args(Engine)),
    "fail-under": _Rule("a number from 0 to 100", "80", lambda value: _is_number(value) and 0 <= value <= 100),
    "timeout": _Rule("a number of seconds above 0", "60", lambda value: _is_number(value) and 0 < value < math.inf),
    "pytest-args": _Rule("a list of arguments", '["-m", "not slow"]', _are_texts),
    "dismiss": _Rule("a table of mutant ids, each with a reason", '{ 3fa9c1d20b = "only a size hint" }', _are_reasons),
}


def read_settings(tree: Tree) -> Settings:
    written = toml_table(tree, "pyproject.toml", "tool", "audit") or {}
    # Neighbouring tools spell it `fail_under`.
    table = {key.replace("_", "-"): value for key, value in written.items()}
    if len(table) < len(written):
        raise InputError("[tool.audit] in pyproject.toml has a key twice, with `-` and with `_`.", "Keep one of them.")
    # The version comes first: it explains any key that this release does not know.
    for key in sorted(table, key=lambda key: key != "version"):
        _check_setting(key, table[key])
    return Settings(
        source=_as_tuple(table.get("source", ())),
        exclude=_as_tuple(table.get("exclude", ())),
        python=table.get("python"),
        jobs=table.get("jobs"),
        catalog=_as_tuple(table.get("catalog", ())),
        engine=table.get("engine"),
        fail_under=table.get("fail-under"),
        timeout=table.get("timeout"),
        pytest_args=_as_arguments(table.get("pytest-args", ())),
        dismiss=table.get("dismiss", {}),
    )


def check_options(options: Options) -> None:
    """Holds a caller to the rules that hold for the settings."""
    given: Mapping[str, object] = {
        "source": options.source,
        "python": options.python,
        "jobs": options.jobs,
        "catalog": options.catalogs,
        "engine": options.engine,
        "fail-under": options.fail_under,
        "pytest-args": options.pytest_args,
    }
    for key, value in given.items():
        if value is not None and not _RULES[key].accepts(value):
            raise InputError(f"The option `{key}` cannot be {value!r}.", f"Give {_RULES[key].expects}.")
    if options.hints is not None and (type(options.hints) is not int or not 1 <= options.hints <= 3):
        raise InputError(f"The option `hints` cannot be {options.hints!r}.", "Give 1, 2 or 3.")
    if options.hints and options.write_tests:
        raise InputError("--hints withholds the tests that --write-tests would write.", "Leave one of them out.")


def read_mutmut_paths(tree: Tree) -> MutmutPaths:
    origin, table = "[tool.mutmut] in pyproject.toml", toml_table(tree, "pyproject.toml", "tool", "mutmut")
    if table is None:
        origin, table = "[mutmut] in setup.cfg", ini_section(tree, "setup.cfg", "mutmut") or {}

    def items(key: str, separators: str = r"[\n,]") -> tuple[str, ...]:
        value = table.get(key, ())
        if not _are_texts(value):
            raise InputError(f"{origin}: `{key}` cannot be {value!r}.", "Give a list of strings.")
        pieces = re.split(separators, value) if isinstance(value, str) else value
        return tuple(piece.strip() for piece in pieces if piece.strip())

    output = table.get("mutants_dir")
    if output is not None and not (_is_text(output) and output.strip()):
        raise InputError(f"{origin}: `mutants_dir` cannot be {output!r}.", "Give the path of a folder.")
    place = Path(os.path.realpath(tree.root / output)) if output else None
    if place and tree.root.is_relative_to(place):
        raise InputError(f"{origin}: `mutants_dir` holds the project itself.", "Give a folder that only mutmut uses.")
    return MutmutPaths(
        origin=origin,
        source=items("source_paths") or items("paths_to_mutate"),
        only=items("only_mutate"),
        exclude=items("do_not_mutate"),
        output=place.relative_to(tree.root).as_posix() if place and place.is_relative_to(tree.root) else None,
        pytest_args=items("pytest_add_cli_args", r"\n"),
        test_selection=items("pytest_add_cli_args_test_selection", r"\n") + items("tests_dir"),
        unmutated_patterns=items("do_not_mutate_patterns", r"\n"),
        unmutated_types=items("disable_mutation_types"),
    )


def _check_setting(key: str, value: object) -> None:
    if key not in _RULES:
        nearest = difflib.get_close_matches(key.lower(), _RULES, n=1, cutoff=0.5)
        guess = f"Did you mean `{nearest[0]}`? " if nearest else ""
        raise InputError(
            f"[tool.audit] in pyproject.toml has an unknown key, `{key}`.", f"{guess}The keys are: {', '.join(_RULES)}."
        )
    rule = _RULES[key]
    if not rule.accepts(value):
        raise InputError(
            f"[tool.audit] in pyproject.toml: `{key}` must be {rule.expects}, not {value!r}.",
            f"For example: {key} = {rule.example}",
        )


def _as_tuple(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def _as_arguments(value: str | list[str]) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(value) if isinstance(value, str) else value)
    except ValueError as error:
        raise InputError(
            f"[tool.audit] in pyproject.toml: cannot split `pytest-args`: {error}.",
            f"For example: pytest-args = {_RULES['pytest-args'].example}",
        ) from None
