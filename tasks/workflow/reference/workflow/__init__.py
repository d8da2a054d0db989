"""Processes, described as stages and the events that lead from one to another."""


class InvalidProcess(ValueError):
    """The definition contradicts itself."""


class Refused(Exception):
    """The process does not allow the move."""


class Process:
    def __init__(self, stages, guards=None):
        """`stages` maps each stage to its {event: next stage}. The first is the start, and one without events an end.

        `guards` maps an event to a function of the facts given with it, which returns an objection or None.
        """
        if not stages:
            raise InvalidProcess("A process needs a stage.")
        self._stages = {stage: dict(moves) for stage, moves in stages.items()}
        self._guards = dict(guards or {})
        self._start = next(iter(stages))
        if unreached := sorted(stages.keys() - self._reachable()):
            raise InvalidProcess(f"Nothing leads to: {', '.join(unreached)}.")
        events = {event for moves in stages.values() for event in moves}
        if unused := sorted(self._guards.keys() - events):
            raise InvalidProcess(f"Guards for events that do not exist: {', '.join(unused)}.")

    def start(self):
        return Run(self, self._start)

    def events(self, stage):
        return sorted(self._stages[stage])

    def follow(self, stage, event, facts):
        moves = self._stages[stage]
        if not moves:
            raise Refused(f"{stage} is an end.")
        if event not in moves:
            raise Refused(f"{stage} allows {', '.join(self.events(stage))}, not {event}.")
        if event in self._guards and (objection := self._guards[event](facts)):
            raise Refused(f"{event} is refused: {objection}.")
        return moves[event]

    def describe(self):
        return [f"{stage} --{event}--> {to}" for stage, moves in self._stages.items() for event, to in moves.items()]

    def _reachable(self):
        seen, pending = set(), [self._start]
        while pending:
            stage = pending.pop()
            if stage not in self._stages:
                raise InvalidProcess(f"{stage} is not a stage.")
            if stage not in seen:
                seen.add(stage)
                pending.extend(self._stages[stage].values())
        return seen


class Run:
    """One thing on its way through a process."""

    def __init__(self, process, stage):
        self._process = process
        self._history = [stage]

    @property
    def stage(self):
        return self._history[-1]

    @property
    def history(self):
        return list(self._history)

    @property
    def is_finished(self):
        return not self._process.events(self.stage)

    def advance(self, event, **facts):
        self._history.append(self._process.follow(self.stage, event, facts))
        return self.stage
