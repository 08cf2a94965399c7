"""Rows that set `life` against the fastest of several contenders."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean, median

import ledger
from contenders import Contender, Golly, Life, Outcome
from process import TimedOut
from rows import Effort, Result, describe, ratio_result
from workloads import Workload

MOST_PAIRS = 5
REPEAT_SECONDS = 4.0
"""Pairs of runs are repeated as far as they fit in this time, unless a row gives its own."""


def whole_life(engine: str = "auto") -> Life:
    """`life run` as a user calls it, with the memory that the peers get, timed from start to exit."""
    forced = () if engine == "auto" else ("--engine", engine)
    return Life(threads=None, options=("--max-memory", "8G", *forced), whole_process=True)


def pairs(
    ours: Contender, theirs: Contender, workload: Workload, effort: Effort, seconds: float
) -> tuple[list[Outcome], list[Outcome]]:
    """Runs of two contenders in turn, starting with any that other rows have made."""
    pair = sum(ledger.run(each, workload).seconds + each.set_up_seconds / 2 for each in (theirs, ours))
    count = effort.repeats_for(max(1, min(MOST_PAIRS, int(seconds / pair))))
    runs = [
        (ledger.run(theirs, workload, index), ledger.run(ours, workload, index)) for index in range(count)
    ]
    return [our for _, our in runs], [their for their, _ in runs]


@dataclass(frozen=True)
class Race:
    """Our speed over that of the best peer."""

    name: str
    workload: Workload
    ours: Contender
    peers: Sequence[Contender]
    floor: float
    goal: float | None = None
    seconds: float = REPEAT_SECONDS

    def runs(self, effort: Effort) -> tuple[list[Outcome], list[Outcome]]:
        workload = effort.scaled(self.workload)
        return pairs(self.ours, ledger.fastest(self.peers, workload), workload, effort, self.seconds)

    def measure(self, effort: Effort) -> Result:
        workload, (ours, theirs) = effort.scaled(self.workload), self.runs(effort)
        return ratio_result(
            speed_ratios(ours, theirs),
            self.floor,
            self.goal,
            ours=describe(ours, workload),
            theirs=f"{theirs[0].name}: {describe(theirs, workload)}",
        )


def speed_ratios(ours: list[Outcome], theirs: list[Outcome]) -> list[float]:
    return [their.seconds / our.seconds for our, their in zip(ours, theirs, strict=True)]


@dataclass(frozen=True)
class GeometricMean:
    name: str
    races: Sequence[Race]
    floor: float
    goal: float

    def measure(self, effort: Effort) -> Result:
        mean = geometric_mean(median(speed_ratios(*race.runs(effort))) for race in self.races)
        return Result(f"**{mean:.2f}x**", f"{self.floor:g}x", mean >= self.floor, f"{self.goal:g}x")


@dataclass(frozen=True)
class AutoCost:
    """The time of `auto` against that of our best engine."""

    name: str
    workload: Workload
    engines: Sequence[str]
    seconds: float = REPEAT_SECONDS

    @staticmethod
    def allowed(best_seconds: float) -> float:
        return 1.25 * best_seconds + 0.01

    def runs(self, effort: Effort) -> tuple[list[Outcome], list[Outcome]]:
        """The runs of `auto` and of the best engine, which are the same if no engine comes near it."""
        workload, auto = effort.scaled(self.workload), whole_life()
        first = ledger.run(auto, workload)
        try:
            best = ledger.fastest(list(map(whole_life, self.engines)), workload, 1.1 * first.seconds + 0.3)
        except TimedOut:
            return [first], [first]
        return pairs(auto, best, workload, effort, self.seconds)

    def times(self, effort: Effort) -> tuple[float, float]:
        ours, best = (median(run.seconds for run in runs) for runs in self.runs(effort))
        return ours, best

    def measure(self, effort: Effort) -> Result:
        workload, (ours, forced) = effort.scaled(self.workload), self.runs(effort)
        our_time, best_time = self.times(effort)
        return Result(
            figure=f"**{our_time / best_time:.2f}x** the time",
            floor=f"{self.allowed(best_time) / best_time:.2f}x",
            met=our_time <= self.allowed(best_time),
            ours=describe(ours, workload),
            theirs="every engine is slower"
            if ours == forced
            else f"{forced[0].name}: {describe(forced, workload)}",
        )


@dataclass(frozen=True)
class PeakMemory:
    """Our peak memory may be `allowed`, or 1.5 times Golly's, which is measured only if it matters."""

    name: str
    workload: Workload
    golly: Golly
    ours: Life = field(default_factory=whole_life)
    allowed: float = 512e6

    def measure(self, effort: Effort) -> Result:
        workload = effort.scaled(self.workload)
        ours, most, theirs = ledger.run(self.ours, workload).peak_bytes, self.allowed, ""
        if ours > most:
            golly = ledger.peak_bytes_at_least(self.golly, workload, enough=ours / 1.5)
            most, theirs = max(most, 1.5 * golly), f"Golly: at least {golly / 1e6:.0f} MB"
        return Result(f"**{ours / 1e6:.0f} MB**", f"{most / 1e6:.0f} MB", ours <= most, theirs=theirs)
