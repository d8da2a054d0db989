"""Tests that react to the text of the source, and not to what it does."""

from __future__ import annotations

import ast

from auditor.checks.inquiry import Inquiry
from auditor.checks.model import Flaw
from auditor.checks.static.disguise import disguise
from auditor.execution import Run
from auditor.worker.protocol.events import Repeated
from auditor.worker.shared import last_name

_READING = {"getsource", "getsourcelines", "findsource", "get_source", "getline", "getlines", "get_data"}
_READING |= {"open", "read", "read_text", "read_bytes", "readlines"}
_SEARCHING_PROGRAMS = {"grep", "egrep", "rg", "cat", "sed", "awk", "findstr"}
_BYTECODE = {"co_code", "co_consts", "co_names", "get_instructions", "Bytecode"}
_RUNNING = {"exec", "eval", "compile"}


def find_inspection(inquiry: Inquiry) -> dict[int, Flaw]:
    readers = [index for index in inquiry.passing if _may_read_source(inquiry, index)]
    found = {}
    if readers:
        decoys = _decoys(inquiry, readers)
        files = {path: disguise(outline, decoys) for path, outline in inquiry.outlines.sources.items()}
        failures = _failures(inquiry.repeat(readers, files=files).result())
        # Some fail merely for want of the tests that were left out.
        anyway = _failures(inquiry.repeat(readers).result()) if failures else {}
        for index in sorted(failures.keys() - anyway.keys()):
            reason = "fails when the source is rewritten without a change of behaviour, so it earns no kills"
            found[index] = Flaw("source-inspection", reason, "It reads the text of the code under test.")
    mentions_bytecode = any(inquiry.project.mentions(word.encode()) for word in _BYTECODE)
    for index in inquiry.passing if mentions_bytecode else readers:
        seen, usage = inquiry.seen[index], inquiry.usage(index)
        if index not in found and usage and seen.sees_code and not seen.runs_code and not usage.words & _RUNNING:
            reads = seen.reads_source or (index in readers and usage.words & {"getsource", "__file__"})
            if reads or (usage.references and usage.words & _BYTECODE):
                reason = "reads the code under test and never runs it, so it earns no kills"
                found[index] = Flaw("source-inspection", reason)
    return found


def _may_read_source(inquiry: Inquiry, index: int) -> bool:
    seen = inquiry.seen[index]
    if not (seen.reads_source or seen.starts_process or inquiry.observations.reads_at_import):
        return False
    usage = inquiry.usage(index)
    if usage is None:
        return False
    searches = any(word.partition(" ")[0] in _SEARCHING_PROGRAMS for word in usage.words)
    has_read = seen.reads_source or inquiry.observations.reads_at_import
    return (seen.starts_process and searches) or (has_read and bool(usage.words & _READING))


def _decoys(inquiry: Inquiry, readers: list[int]) -> list[str]:
    helpers = {helper for index in readers if (usage := inquiry.usage(index)) for _, helper in usage.helpers}
    absent = []
    for node in (node for helper in helpers for node in ast.walk(helper)):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.NotIn):
            absent.append(node.left)
        elif isinstance(node, ast.Call) and last_name(node.func) == "assertNotIn":
            absent += node.args[:1]
    return sorted({node.value for node in absent if isinstance(node, ast.Constant) and isinstance(node.value, str)})


def _failures(run: Run) -> dict[int, str]:
    return {event.index: event.message for event in run.all(Repeated) if event.outcome == "failed"}
