"""The definition of a verdict, written without any of the engine: edit the file, and run a new pytest."""

import sys
import tokenize

from benchmarks import rechecking

PATIENCE = 20


def planted(root, mutant):
    path = root / mutant.file
    with path.open("rb") as stream:
        encoding = tokenize.detect_encoding(stream.readline)[0]
    with path.open(encoding=encoding, newline="") as stream:
        lines = stream.readlines()
    start = sum(map(len, lines[: mutant.line - 1])) + mutant.column - 1
    text = "".join(lines)
    assert text.startswith(mutant.original, start)
    return {mutant.file: (text[:start] + mutant.replacement + text[start + len(mutant.original) :]).encode(encoding)}


def fails(project, mutant, python=sys.executable):
    return rechecking.fails(project, python, planted(project, mutant) if mutant else {}, PATIENCE)


def wrong_verdicts(project, mutants, python=sys.executable):
    judged = [mutant for mutant in mutants if mutant.status != "ignored"]
    assert judged
    return [
        f"{mutant.file}:{mutant.line} {mutant.original!r} -> {mutant.replacement!r}: {mutant.status}"
        for mutant in judged
        if mutant.status == "error" or fails(project, mutant, python) != (mutant.status in ("killed", "timeout"))
    ]
