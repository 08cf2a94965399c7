"""The two kinds of result: a ratio of speeds, and a cost that must stay under a limit."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Protocol

from contenders import Contender, Outcome
from ledger import check_agreement
from workloads import Workload


@dataclass(frozen=True)
class Effort:
    repeats: int | None
    """A number of repeats that overrides each row's own."""
    quick: bool

    def repeats_for(self, usual: int) -> int:
        return self.repeats or (1 if self.quick else usual)

    def scaled(self, workload: Workload) -> Workload:
        return workload.shortened() if self.quick else workload


@dataclass(frozen=True)
class Result:
    figure: str
    floor: str
    met: bool | None
    """Whether the floor is met, or None for a row without one."""
    goal: str = ""
    ours: str = ""
    theirs: str = ""


class Row(Protocol):
    @property
    def name(self) -> str: ...

    def measure(self, effort: Effort) -> Result: ...


@dataclass(frozen=True)
class Ratio:
    """Our speed over a baseline's. The two run in turn, so that the machine's swings hit both alike."""

    name: str
    workload: Workload
    ours: Contender
    baseline: Contender
    floor: float | None = None
    goal: float | None = None
    baseline_workload: Workload | None = None
    """The baseline's workload, where it differs from ours."""
    repeats: int = 5

    def measure(self, effort: Effort) -> Result:
        our_job, their_job = (
            effort.scaled(self.workload),
            effort.scaled(self.baseline_workload or self.workload),
        )
        ours, theirs = [], []
        for _ in range(effort.repeats_for(self.repeats)):
            theirs.append(self.baseline.measure(their_job))
            ours.append(self.ours.measure(our_job))
        for outcomes in [ours + theirs] if our_job == their_job else [ours, theirs]:
            check_agreement(outcomes)
        scale = our_job.work / their_job.work
        ratios = [scale * their.seconds / our.seconds for our, their in zip(ours, theirs, strict=True)]
        return ratio_result(
            ratios,
            self.floor,
            self.goal,
            ours=describe(ours, our_job),
            theirs=f"{theirs[0].name}: {describe(theirs, their_job)}",
        )


@dataclass(frozen=True)
class Limit:
    """A cost, such as memory, whose median must not pass `most`."""

    name: str
    cost: Callable[[], float]
    most: float
    unit: str
    repeats: int = 1

    def measure(self, effort: Effort) -> Result:
        cost = median(self.cost() for _ in range(effort.repeats_for(self.repeats)))
        return Result(f"**{cost:.3g} {self.unit}**", f"{self.most:.3g} {self.unit}", cost <= self.most)


def ratio_result(
    ratios: list[float], floor: float | None, goal: float | None, ours: str, theirs: str
) -> Result:
    return Result(
        figure=f"**{median(ratios):.2f}x** ({min(ratios):.2f} to {max(ratios):.2f})",
        floor=f"{floor:g}x" if floor else "",
        met=median(ratios) >= floor if floor else None,
        goal=f"{goal:g}x" if goal else "",
        ours=ours,
        theirs=theirs,
    )


def describe(outcomes: list[Outcome], workload: Workload) -> str:
    speed = workload.speed(median(outcome.seconds for outcome in outcomes))
    return f"{speed}, {max(outcome.peak_bytes for outcome in outcomes) / 1e6:.0f} MB"
