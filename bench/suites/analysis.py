"""Sweeps against a NumPy loop, and `identify`."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from process import run
from programs import LIFE, python_with
from rates import Rate, RateRatio
from rows import Limit, Row

SIDE = 50
SWEEP = ["sweep", "--size", f"{SIDE}x{SIDE}", "--seed", "1", "--format", "json"]
NUMPY_RUNS = 20
NUMPY_LOOP = Path(__file__).parent.parent / "numpy_sweep.py"


def life_sweep(threads: int, runs: int) -> Rate:
    """Counts only the generations up to each lifespan, and times the whole process."""
    done = run(LIFE.path, *SWEEP, "--runs", runs, "--threads", threads)
    [row] = json.loads(done.output)
    cells = row["lifespan_mean"] * runs * SIDE**2
    first = json.loads(run(LIFE.path, *SWEEP, "--runs", NUMPY_RUNS, "--per-run").output)
    return Rate(f"life --threads {threads}", cells / done.seconds / 1e9, sum(r["lifespan"] for r in first))


def numpy_sweep(_: int) -> Rate:
    """NumPy's rate on the sweep's first few runs, since all of them would take many minutes."""
    first = json.loads(run(LIFE.path, *SWEEP, "--runs", NUMPY_RUNS, "--per-run").output)
    fill = ["run", "--random", f"{SIDE}x{SIDE}", "--format", "bits", "--seed"]
    grids = ["".join(run(LIFE.path, *fill, row["seed"]).output.split()) for row in first]
    done = run(python_with("numpy"), NUMPY_LOOP, SIDE, *grids)
    lifespans, seconds = int(done.find(r"^lifespans (\d+)")), float(done.find(r"^seconds (\S+)"))
    return Rate("NumPy", lifespans * SIDE**2 / seconds / 1e9, lifespans)


def rows() -> Iterator[Row]:
    sweep = partial(life_sweep, 1)
    yield RateRatio("sweep, one thread", sweep, numpy_sweep, 10_000, "G cells/s", floor=1800, goal=4000)
    yield RateRatio("sweep, two threads", partial(life_sweep, 2), sweep, 10_000, "G cells/s", floor=1.8)
    yield RateRatio(
        "sweep of 100,000 runs, two threads", partial(life_sweep, 2), sweep, 100_000, "G cells/s", floor=1.8
    )
    acorn = partial(run, LIFE.path, "identify", "acorn")
    yield Limit("identify acorn, whole process", lambda: 1000 * acorn().seconds, 100, "ms", repeats=9)
