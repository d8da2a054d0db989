"""A witness as a pytest module that a person would be glad to have written."""

from __future__ import annotations

import builtins
import keyword
import re
from collections import Counter
from dataclasses import dataclass

from .checks import Check, class_term
from .layout import CAUTION, INDENT, module_text
from .running import Trace
from .surface import Surface
from .terms import Step, Term, constant, name
from .worlds import bound_by

_LONGEST_NAME = 60
_LONGEST_INLINED = 70
_COMPARISONS = ("==", "!=", "<=", ">=", "<", ">", "in")


@dataclass(frozen=True)
class Written:
    call: str
    test: str


def write_test(trace: Trace, check: Check, subject: str, surface: Surface) -> Written:
    """`trace` is the original's. `subject` names the mutated function, for a test that does not show it by itself."""
    steps = _readable_steps(trace)
    needs = [need for _, step, _ in steps for need in step.term.needs]
    fixtures = ["tmp_path", "monkeypatch"] if trace.uses_folder else []
    body = ["monkeypatch.chdir(tmp_path)"] if trace.uses_folder else []
    inputs = []
    for index, step, label in steps:
        statement = f"{label} = {step.term.text}" if label else step.term.text
        inputs.append(statement)
        own_check = check if index == len(trace.program) - 1 else None
        if own_check and own_check.aspect == "printed":
            fixtures.append("capsys")
            body += ["capsys.readouterr()"] * any(outcome.printed for outcome in trace.outcomes[:-1])
        lines, terms = _lines_of(statement, step.term, index, trace, own_check, surface)
        body += lines
        needs += (need for term in terms for need in term.needs)
    header = f"def {_test_name(steps, trace, check, subject)}({', '.join(fixtures)}):"
    test = "\n".join([header, *(INDENT + line for line in [f"# {CAUTION}", *body])])
    return Written("; ".join(inputs), module_text([*dict.fromkeys(needs)], [test]))


def _lines_of(
    statement: str, term: Term, index: int, trace: Trace, check: Check | None, surface: Surface
) -> tuple[list[str], list[Term]]:
    outcome, value, aspect = trace.outcomes[index], trace.values[index], check.aspect if check else None
    pytest = name("pytest", "import pytest")
    contexts, before, after, terms = [], [], [], []
    if index in trace.warnings:
        terms += [pytest, class_term(trace.warnings[index], surface)]
        match = f", match={_pattern(outcome.warning)}" if aspect == "warning" else ""
        contexts.append(f"pytest.warns({terms[-1].text}{match})")
    elif aspect == "warned":
        terms.append(name("warnings", "import warnings"))
        contexts.append("warnings.catch_warnings()")
        before.append('warnings.simplefilter("error")')
    if outcome.how == "raises":
        terms += [pytest, class_term(type(value), surface)]
        match = f", match={_pattern(outcome.message)}" if aspect == "message" else ""
        contexts.append(f"pytest.raises({terms[-1].text}{match})" + " as stop" * (aspect == "status"))
        if aspect == "status":
            after.append(f"assert stop.value.code {'is' if value.code is None else '=='} {constant(value.code).text}")
    elif check and check.template:
        terms += filter(None, [check.expected])
        statement = f"assert {_assertion(term, check)}"
    if aspect == "printed":
        after.append(f"assert capsys.readouterr().out == {constant(outcome.printed).text}")
    block = [f"with {', '.join(contexts)}:", *(INDENT + line for line in (*before, statement))]
    return [*(block if contexts else [statement]), *after], terms


def _assertion(term: Term, check: Check) -> str:
    expected = check.expected.text if check.expected else ""
    is_comparison = term.kind == "form" and any(f" {sign} " in term.label for sign in _COMPARISONS)
    if is_comparison and expected in ("True", "False"):
        return term.text if expected == "True" else f"not ({term.text})"
    needs_brackets = is_comparison and check.template.startswith("{}")
    return check.template.format(f"({term.text})" if needs_brackets else term.text, expected)


def _pattern(message: str) -> str:
    pattern = "^" + re.sub(r"([.^$*+?{}\[\]\\|()])", r"\\\1", message) + "$"
    can_be_raw = "\\" in pattern and '"' not in pattern and pattern.isprintable()
    return f'r"{pattern}"' if can_be_raw else constant(pattern).text


def _readable_steps(trace: Trace) -> list[tuple[int, Step, str]]:
    """Each step that remains once single-use values are written in place: its index, itself, and its name if any."""
    program = trace.program
    uses = Counter(part.label for step in program for _, part in step.term.walk() if part.kind == "variable")
    taken = {label for step in program for need in step.term.needs for label in bound_by(need)}
    taken |= {"pytest", "warnings", "stop", "capsys", "tmp_path", "monkeypatch"}
    written: dict[int, Term] = {}
    steps = []
    for index, (made, term) in enumerate(program):
        term = term.substitute(written)
        if uses[made] == 1 and _may_inline(index, term, trace):
            written[made] = term
            continue
        label = _variable_name(trace.values[index], taken) if uses[made] else ""
        written[made] = name(label)
        steps.append((index, Step(made, term), label))
    return steps


def _may_inline(index: int, term: Term, trace: Trace) -> bool:
    """Not into a `with` block, which would then seem to be about it, and not past another call."""
    made, program = trace.program[index].variable, trace.program
    user = next(at for at, step in enumerate(program) if made in step.term.variables)
    if term.kind in ("list", "dict", "set") and not program[index].term.variables:
        return True
    is_quiet = trace.outcomes[user].how == "returns" and not {index, user} & trace.warnings.keys()
    is_short = len(term.text) + len(program[user].term.text) < _LONGEST_INLINED
    return user == index + 1 and is_quiet and is_short and term.kind == "call" and not program[user].term.is_statement


def _variable_name(value: object, taken: set[str]) -> str:
    kind = type(value).__name__
    stem = {"list": "items", "dict": "mapping", "set": "members", "tuple": "values", "function": "function"}.get(kind)
    stem = stem or _snake(kind).rpartition("_")[2]
    if not stem.isidentifier() or keyword.iskeyword(stem) or hasattr(builtins, stem):
        stem = "result"
    label = next(label for label in (stem, *(f"{stem}_{n}" for n in range(2, 100))) if label not in taken)
    taken.add(label)
    return label


def _test_name(steps: list[tuple[int, Step, str]], trace: Trace, check: Check, subject: str) -> str:
    """What is called, with what, and what comes of it: `test_price_of_100_is_180`."""
    parts = [part for _, step, _ in steps for _, part in step.term.walk()]
    called = [part.parts[0] for part in parts if part.kind == "call" and not hasattr(builtins, part.parts[0].text)]
    own = [part for part in called if part.kind == "attribute" or any(" import " in need for need in part.needs)]
    labels = [part.label for part in own if isinstance(part.label, str) and part.label.isidentifier()]
    topic = subject if subject in labels else (labels or [subject or "module"])[0]
    words = [_snake(topic)]
    given = [_in_words(part) for part in parts if part.kind in ("constant", "keyword") or part.text in ("[]", "{}")]
    if len(steps) == 1 and 0 < len(given) <= 3 and all(given):
        words += ["with", *given]
    elif (last := _last_asked(steps[-1][1].term)) and _snake(last) not in (words[0], "list"):
        words.append(_snake(last))
    ending = _ending(trace, check)
    start = "_".join(words) if len("_".join([*words, ending])) <= _LONGEST_NAME else words[0]
    return re.sub(r"_+", "_", f"test_{start}_{ending}").rstrip("_")


def _last_asked(term: Term) -> str:
    head = term.parts[0] if term.kind == "call" else term
    if head.kind == "attribute" or (head is not term and hasattr(builtins, head.text)):
        return str(head.label)
    return ""


def _ending(trace: Trace, check: Check) -> str:
    outcome = trace.outcomes[-1]
    if check.aspect == "printed":
        return "prints" if outcome.printed else "prints_nothing"
    if check.aspect in ("warned", "warning"):
        return "warns" if outcome.warned else "does_not_warn"
    if outcome.how == "raises":
        return "exits" if check.aspect == "status" else f"raises_{_snake(outcome.text)}"
    is_direct = check.template in ("{} is {}", "{} == {}")
    return f"is_{word}" if is_direct and check.expected and (word := _in_words(check.expected)) else ""


def _in_words(term: Term) -> str:
    if term.kind == "keyword":
        return str(term.label)
    if term.text in ("[]", "{}", "()", '""', 'b""'):
        return "empty"
    text = term.text.replace("-", "minus_") if type(term.label) in (int, float) else str(term.label)
    return _snake(text) if term.kind == "constant" and len(text) <= 16 else ""


def _snake(text: str) -> str:
    text = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", text)
    return "_".join(re.findall(r"[a-z0-9]+", text.lower()))
