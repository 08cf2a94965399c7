"""Golly's own collection of patterns: whole processes, with no option given."""

import csv
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

import ledger
import machine
from contenders import Golly, Life
from programs import ROOT, Unavailable
from races import AutoCost, Race, pairs, speed_ratios
from rows import Effort, Result, Row
from workloads import GollyPattern

LIFE = Life(threads=None, whole_process=True)
# Each group with its goal.
GROUPS = {"life": 12, "two-state": 10, "tables": 8, "states": 30, "range": 20, "bounded": 60}
SHORT_SECONDS = 0.1
NOISE = 1.15
"""Two timings of the same run can differ by this factor, and by `NOISE_SECONDS`."""
NOISE_SECONDS = 0.002


@dataclass(frozen=True)
class Entry:
    group: str
    workload: GollyPattern
    golly: Golly

    @property
    def race(self) -> Race:
        name = f"{self.group}: {self.workload.name} to {self.workload.generations}"
        return Race(name, self.workload, LIFE, [self.golly], floor=1, goal=2, seconds=1)


def entries() -> list[Entry]:
    path = Path(os.environ.get("GOLLY_RUNS", ROOT.parent / "shared/data/race.tsv"))
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    return [
        Entry(
            row["group"],
            GollyPattern(row["file"], int(row["generations"]), int(row["population"])),
            Golly(row["algorithm"], whole_process=True),
        )
        for row in csv.DictReader(lines, delimiter="\t")
        if row["group"] in GROUPS
    ]


def speed(entry: Entry, effort: Effort) -> float:
    return median(speed_ratios(*entry.race.runs(effort)))


def short_speed(entry: Entry, effort: Effort) -> float | None:
    """Our speed once the run has been cut to a sixteenth, as often as it takes to make it short for Golly."""
    workload = entry.workload
    while workload.generations > 1:
        workload = replace(workload, generations=max(1, workload.generations // 16), population=None)
        if ledger.run(entry.golly, workload).seconds < SHORT_SECONDS:
            return speed(replace(entry, workload=workload), effort)
    return None


def auto_cost(entry: Entry, effort: Effort) -> tuple[float, bool]:
    ours, best = AutoCost("", entry.workload, ["hashlife", "tiled", "dense"], seconds=1).times(effort)
    return ours / best, ours <= AutoCost.allowed(best)


def thread_cost(entry: Entry, effort: Effort) -> tuple[float, bool]:
    runs = pairs(LIFE, replace(LIFE, threads=1), effort.scaled(entry.workload), effort, seconds=1)
    several, one = (median(run.seconds for run in side) for side in runs)
    return several / one, several <= NOISE * one + NOISE_SECONDS


def checked(entries: Sequence[Entry]) -> Sequence[Entry]:
    if not entries:
        raise Unavailable("no list of runs; set GOLLY_RUNS")
    return entries


@dataclass(frozen=True)
class MeanSpeed:
    name: str
    entries: Sequence[Entry]
    speed: Callable[[Entry, Effort], float | None]
    floor: float
    goal: float

    def measure(self, effort: Effort) -> Result:
        speeds = [speed for entry in checked(self.entries) if (speed := self.speed(entry, effort))]
        mean, lost = geometric_mean(speeds), sum(speed < 1 for speed in speeds)
        figure = f"**{mean:.2f}x** ({min(speeds):.2f} to {max(speeds):.2f})"
        count = f"{len(speeds)} runs, {lost} lost"
        return Result(figure, f"{self.floor:g}x", mean >= self.floor, f"{self.goal:g}x", ours=count)


@dataclass(frozen=True)
class EveryCost:
    """A ratio of times, which has a limit on each entry."""

    name: str
    entries: Sequence[Entry]
    cost: Callable[[Entry, Effort], tuple[float, bool]]

    def measure(self, effort: Effort) -> Result:
        costs = {entry.workload.name: self.cost(entry, effort) for entry in checked(self.entries)}
        over = {Path(name).name: ratio for name, (ratio, is_met) in costs.items() if not is_met}
        worst = sorted(over, key=over.__getitem__, reverse=True)
        return Result(
            figure=f"**{geometric_mean(ratio for ratio, _ in costs.values()):.2f}x** the time",
            floor="none over",
            met=not over,
            ours=f"{len(costs)} runs, {len(over)} over",
            theirs=", ".join(f"{name} {over[name]:.2f}x" for name in worst),
        )


def rows() -> Iterator[Row]:
    every = entries()
    yield from (entry.race for entry in every)
    mean = partial(MeanSpeed, speed=speed)
    for group, goal in GROUPS.items():
        yield mean(f"mean of {group}", [entry for entry in every if entry.group == group], floor=3, goal=goal)
    yield mean("mean of all", every, floor=6, goal=15)
    yield MeanSpeed("mean of short runs", every, short_speed, floor=1.5, goal=3)
    yield EveryCost("auto against the best engine", every, auto_cost)
    if machine.cores() >= 2:
        yield EveryCost("all threads against one", every, thread_cost)
