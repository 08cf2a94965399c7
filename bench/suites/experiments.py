"""Chance and stacks against NumPy, and the cost of measuring against that of only advancing."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from process import run
from programs import python_with
from rates import Rate, RateRatio
from rows import Row

TIMER = Path(__file__).parent.parent / "experiments.py"


def timed(job: str, way: str, name: str, side: int, amount: int) -> Rate:
    done = run(python_with("lifework"), TIMER, job, way, side, amount)
    return Rate(name, amount / float(done.find(r"^seconds (\S+)")), float(done.find(r"^answer (\S+)")))


def row(name: str, job: str, baseline: str, side: int, amount: int, unit: str, **limits: float) -> Row:
    ours, theirs = partial(timed, job, "ours", "life", side), partial(timed, job, "baseline", baseline, side)
    return RateRatio(
        name, ours, theirs, amount, unit, limits["floor"], limits["goal"], limits.get("tolerance", 0)
    )


def rows() -> Iterator[Row]:
    for job, chance in [("synchrony", 0.9), ("noise", 0.02)]:
        # NumPy has draws of its own, so the densities agree only roughly, and least on a small grid.
        for side, count, tolerance in [(128, 2000, 1), (1024, 200, 0.05)]:
            name = f"{job} {chance}, {side}x{side}"
            yield row(
                name, job, "NumPy", side, count, "generations/s", floor=30, goal=150, tolerance=tolerance
            )
    yield row("step, 10,000 arrays of 32x32", "step", "NumPy", 32, 10_000, "arrays/s", floor=8, goal=25)
    for job in ["activity", "damage"]:
        yield row(f"{job}, 1024x1024", job, "advance", 1024, 1000, "generations/s", floor=0.25, goal=0.67)
    yield row(
        "settle after one flip, 1024x1024", "settle", "advance", 1024, 100, "flips/s", floor=0.333, goal=0.83
    )
