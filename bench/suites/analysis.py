"""Sweeps against a NumPy loop, the census against apgsearch, and `identify`."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from process import BenchError, Failed, run
from programs import APGSEARCH, LIFE, PYTHON, Unavailable
from rows import Effort, Limit, Result, Row, ratio_result

SIDE = 50
SEED = "k_open"
SWEEP = ["sweep", "--size", f"{SIDE}x{SIDE}", "--seed", "1", "--format", "json"]
NUMPY_RUNS = 20
NUMPY_LOOP = Path(__file__).parent.parent / "numpy_sweep.py"


@dataclass(frozen=True)
class Rate:
    name: str
    per_second: float
    answer: float
    """What the two sides of a row must agree on."""


@dataclass(frozen=True)
class RateRatio:
    name: str
    ours: Callable[[int], Rate]
    theirs: Callable[[int], Rate]
    amount: int
    unit: str
    floor: float
    goal: float | None = None
    tolerance: float = 0

    def measure(self, effort: Effort) -> Result:
        amount = self.amount // 10 if effort.quick else self.amount
        pairs = [(self.theirs(amount), self.ours(amount)) for _ in range(effort.repeats_for(5))]
        for their, our in pairs:
            if abs(our.answer - their.answer) > self.tolerance * their.answer:
                raise BenchError(f"{our.name} gives {our.answer}, but {their.name} gives {their.answer}")
        theirs, ours = (median(pair[side].per_second for pair in pairs) for side in (0, 1))
        return ratio_result(
            [our.per_second / their.per_second for their, our in pairs],
            self.floor,
            self.goal,
            ours=f"{rounded(ours)} {self.unit}",
            theirs=f"{pairs[0][0].name}: {rounded(theirs)} {self.unit}",
        )


def rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}"


def life_sweep(threads: int, runs: int) -> Rate:
    """Counts only the generations up to each lifespan, and times the whole process."""
    done = run(LIFE.path, *SWEEP, "--runs", runs, "--threads", threads)
    [row] = json.loads(done.output)
    cells = row["lifespan_mean"] * runs * SIDE**2
    first = json.loads(run(LIFE.path, *SWEEP, "--runs", NUMPY_RUNS, "--per-run").output)
    return Rate(f"life --threads {threads}", cells / done.seconds / 1e9, sum(r["lifespan"] for r in first))


def numpy_sweep(_: int) -> Rate:
    """The first few of the very same runs, since all of them would take many minutes."""
    first = json.loads(run(LIFE.path, *SWEEP, "--runs", NUMPY_RUNS, "--per-run").output)
    fill = ["run", "--random", f"{SIDE}x{SIDE}", "--format", "bits", "--seed"]
    grids = ["".join(run(LIFE.path, *fill, row["seed"]).output.split()) for row in first]
    try:
        done = run(PYTHON.path, NUMPY_LOOP, SIDE, *grids)
    except Failed as failure:
        raise Unavailable("no Python with NumPy; set PYTHON") from failure
    lifespans, seconds = int(done.find(r"^lifespans (\d+)")), float(done.find(r"^seconds (\S+)"))
    return Rate("NumPy", lifespans * SIDE**2 / seconds / 1e9, lifespans)


def life_census(threads: int, soups: int) -> Rate:
    done = run(
        LIFE.path, "census", "--seed", SEED, "--soups", soups, "--threads", threads, "--format", "json"
    )
    objects = sum(json.loads(done.output)["objects"].values())
    return Rate(f"life --threads {threads}", soups / done.seconds, objects)


def apgsearch(soups: int) -> Rate:
    """In test mode and with peer review off, since it otherwise contacts a server."""
    program = APGSEARCH.path.resolve()
    if re.search(rb"hatsya|appspot", program.read_bytes()):
        raise Unavailable("this apgsearch still names a public server; point it at loopback")
    with TemporaryDirectory() as folder, chdir(folder):
        done = run(program, "-t", 1, "-v", 0, "-L", 1, "-s", SEED, "-n", soups)
        [objects] = re.findall(r"@NUM_OBJECTS (\d+)", next(Path().glob("log.*")).read_text())
    return Rate("apgsearch", float(done.find(r"([\d.]+) overall")), int(objects))


def rows() -> Iterator[Row]:
    sweep, census = partial(life_sweep, 1), partial(life_census, 1)
    yield RateRatio("sweep, one thread", sweep, numpy_sweep, 10_000, "G cells/s", floor=500, goal=3000)
    yield RateRatio("sweep, two threads", partial(life_sweep, 2), sweep, 10_000, "G cells/s", floor=1.8)
    yield RateRatio(
        "sweep of 100,000 runs, two threads", partial(life_sweep, 2), sweep, 100_000, "G cells/s", floor=1.8
    )
    yield RateRatio("census, one thread", census, apgsearch, 100_000, "soups/s", 1.5, goal=5, tolerance=1e-4)
    yield RateRatio("census, two threads", partial(life_census, 2), census, 100_000, "soups/s", floor=1.8)
    acorn = partial(run, LIFE.path, "identify", "acorn")
    yield Limit("identify acorn, whole process", lambda: 1000 * acorn().seconds, 100, "ms", repeats=9)
