"""One run of the unchanged suite, to see where each mutant would first have computed another value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from auditor.execution import Baseline, Bench, Candidate, Lane, Reach, before, patience
from auditor.worker.protocol.events import Infected, Watching
from auditor.worker.protocol.orders import Job, Swap


@dataclass(frozen=True)
class Infections:
    first: dict[str, int] = field(default_factory=dict)  # by mutant id, the test; -1 before the first one
    watched: frozenset[str] = frozenset()
    watched_until: int | None = None  # the test in which the run broke off
    changing_groups: frozenset[str] = frozenset()

    def narrow(self, mutant_id: str, runners: Reach) -> Reach:
        """Who runs the mutant's lines from its first infection on."""
        if mutant_id not in self.watched:
            return runners
        first = self.first.get(mutant_id, self.watched_until)
        if first is None:
            return Reach()
        seen = Reach()
        if mutant_id in self.first:
            seen = Reach(1 << first) if first >= 0 else Reach(at_import=True)
        return seen | (runners if first < 0 else Reach(runners.tests & ~before(first), False, runners.after_tests))


def find_infections(bench: Bench, baseline: Baseline, candidates: Sequence[Candidate], lane: Lane) -> Infections:
    swaps: dict[str, Swap] = {each.mutant.id: each.swap for each in candidates if not each.needs_import}
    job: Job = {**baseline.job(), "list_tests": True, "tidy": True}
    job["probes"] = {**job.get("probes", {}), "infection": swaps}
    run = lane.run(bench.start, job, patience(bench.project))
    if not (watching := run.first(Watching)) or (changing_groups := baseline.changes_in(run)) is None:
        return Infections()
    last = run.started[-1] if run.started else -1
    return Infections(
        first={mutant_id: event.index for event in run.all(Infected) for mutant_id in event.ids},
        watched=frozenset(watching.ids),
        watched_until=None if run.ending(baseline.exit_code) == "passed" else last,
        changing_groups=changing_groups,
    )
