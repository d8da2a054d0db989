"""The planted bugs that the tests missed: as diffs where the code ran, folded where it never did."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest

from auditor.core import Mutant, by_function, one_line, plural, shared_length, with_status
from auditor.reporting.diff import Diff, Sources
from auditor.reporting.gaps import shows_places
from auditor.reporting.terminal.page import Page, Tone
from auditor.reporting.wording import place_name
from auditor.results import Result

MAX_SURVIVORS = 25
MAX_DIFF_LINES = 3
MAX_UNREACHED_FUNCTIONS = 12
MAX_LINE_RANGES = 4
MAX_REASONS = 2


def write_survivors(page: Page, result: Result) -> None:
    survivors = with_status(result.mutants, "survived")
    if not survivors or not shows_places(result):
        return
    page.heading(f"{plural(len(survivors), 'planted bug')} survived")
    untouched = "; your files are untouched" * (not result.setup.allow_write)
    page.paragraph(
        f"We made each change below (a mutant) on purpose, one at a time, in a private copy{untouched}. "
        "The tests ran the changed code and still passed. `-` is your code, and `+` is our bug."
    )
    groups = by_function(survivors)
    # One from each function before a second from any, so that a short list shows how far the gaps reach.
    in_turns = sorted(filter(None, chain.from_iterable(zip_longest(*groups.values()))), key=may_not_matter)
    chosen = {mutant.id for mutant in islice(in_turns, len(page.first(survivors, MAX_SURVIVORS)))}
    sources, unmentioned = Sources(result), 0
    for (file, function), group in sorted(groups.items(), key=lambda item: all(map(may_not_matter, item[1]))):
        shown = sorted((mutant for mutant in group if mutant.id in chosen), key=may_not_matter)
        if not shown:
            unmentioned += len(group)
            continue
        page.gap()
        page.line((place_name(function), "strong"), " in ", file)
        for mutant in shown:
            diff = sources.diff(mutant)
            page.line(
                "  ", (mutant.id, "name"), f"  line {diff.line}  ", (f"{mutant.family}: {mutant.operator}", "faint")
            )
            write_diff(page, diff)
            _write_why(page, mutant)
        page.more(len(group) - len(shown), "here")
    page.gap()
    page.more(unmentioned, "in other functions", indent=0)


def write_unreached(page: Page, result: Result) -> None:
    unreached = with_status(result.mutants, "no-coverage")
    if not unreached or not shows_places(result):
        return
    page.heading(f"{plural(len(unreached), 'planted bug')} in code that no test runs")
    groups = by_function(unreached)
    shown = set(page.first(sorted(groups, key=lambda place: -len(groups[place])), MAX_UNREACHED_FUNCTIONS))
    current_file = None
    for (file, function), group in groups.items():
        if (file, function) not in shown:
            continue
        if file != current_file:
            page.line(current_file := file)
        where = f"{place_name(function)}, {_line_ranges(mutant.line for mutant in group)}"
        page.paragraph(where, lead=(f"{len(group):>6,}  ", "warning"))
        reasons = list(dict.fromkeys(filter(None, (mutant.explanation for mutant in group))))
        for reason in page.first(reasons, MAX_REASONS):
            page.paragraph(reason, lead=" " * 8, tone="faint")
        if page.complete:
            page.paragraph(" ".join(mutant.id for mutant in group), lead=" " * 8, tone="name")
    page.more(sum(len(group) for place, group in groups.items() if place not in shown), "in other functions", indent=0)


def may_not_matter(mutant: Mutant) -> bool:
    return bool(mutant.inputs_tried and not mutant.witness)


def fruitless_search(mutant: Mutant) -> str:
    return f"A search of {plural(mutant.inputs_tried, 'input')} found no difference, so it may not matter."


def _write_why(page: Page, mutant: Mutant) -> None:
    if mutant.explanation and mutant.diagnosis != "unknown":
        page.paragraph(f"{mutant.diagnosis}: {mutant.explanation}", lead="    ", tone="faint")
    if mutant.witness:
        page.paragraph(f"Try {mutant.witness.call}", lead="    ", tone="name")
    elif mutant.inputs_tried:
        page.paragraph(fruitless_search(mutant), lead="    ", tone="faint")


def write_diff(page: Page, diff: Diff) -> None:
    removed, added = ([one_line(line.expandtabs(4)) for line in side] for side in (diff.removed, diff.added))
    margin = min((len(line) - len(line.lstrip()) for line in removed + added if line.strip()), default=0)
    room = page.screen.width - len("    - ")
    start = margin
    if removed and added and len(max(removed[0], added[0], key=len)) - margin > room:
        # Slide a long line until the change is in view.
        change = shared_length(removed[0], added[0])
        start = change - room // 3 if change - margin > 2 * room // 3 else margin
    sides: Sequence[tuple[str, list[str], Tone]] = (("-", removed, "bad"), ("+", added, "good"))
    for sign, lines, tone in sides:
        shown = lines if len(lines) <= MAX_DIFF_LINES + 1 else lines[:MAX_DIFF_LINES]
        for index, line in enumerate(shown):
            text = "..." + line[start:] if index == 0 and start > margin else line[margin:]
            page.line("    ", (f"{sign} {text if len(text) <= room else text[: room - 3] + '...'}", tone))
        if len(shown) < len(lines):
            page.line("    ", (f"{sign} ... {len(lines) - len(shown)} more lines", "faint"))


def _line_ranges(numbers: Iterable[int]) -> str:
    lines = sorted(set(numbers))
    starts = [line for before, line in zip([-1, *lines], lines, strict=False) if line != before + 1]
    ends = [line for line, after in zip(lines, [*lines[1:], -1], strict=True) if after != line + 1]
    if len(starts) > MAX_LINE_RANGES:
        return f"between lines {lines[0]} and {lines[-1]}"
    ranges = (f"{start}-{end}" if end > start else str(start) for start, end in zip(starts, ends, strict=True))
    return f"line{'s' * (len(lines) > 1)} {', '.join(ranges)}"
