"""What ten times the cells, generations, soups, runs or file costs, in time and memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import median

from process import Finished, run
from programs import LIFE
from rows import Effort, Result, Row
from workloads import scratch_folder

MOST_TIME = 15
"""Ten times the work may take this many times as long, since the larger job outgrows a cache."""


@dataclass(frozen=True)
class Tenfold:
    name: str
    call: Callable[[int], str]
    """The arguments of `life`, for a job of 1 or of 10."""
    most_memory: float = 10

    def measure(self, effort: Effort) -> Result:
        calls = [[*self.call(amount).split(), "--threads", "1"] for amount in (1, 10)]
        pairs = [[run(LIFE.path, *call) for call in calls] for _ in range(effort.repeats_for(3))]
        time = median(large.seconds / small.seconds for small, large in pairs)
        memory = median(large.peak_bytes / small.peak_bytes for small, large in pairs)
        small, large = map(cost, zip(*pairs, strict=True))
        return Result(
            figure=f"**{time:.1f}x** the time, **{memory:.1f}x** the memory",
            floor=f"{MOST_TIME}x, {self.most_memory:g}x",
            met=time <= MOST_TIME and memory <= self.most_memory,
            ours=large,
            theirs=f"a tenth: {small}",
        )


def cost(runs: tuple[Finished, ...]) -> str:
    megabytes = max(done.peak_bytes for done in runs) / 1e6
    return f"{median(done.seconds for done in runs):.3g} s, {megabytes:.0f} MB"


def soup(side: int, amount: int) -> str:
    side = round(side * amount**0.5)
    return f"--random {side}x{side} --seed 1"


@cache
def saved(extension: str, amount: int) -> Path:
    path = scratch_folder() / f"{amount}.{extension}"
    run(LIFE.path, "run", *soup(3000, amount).split(), "-o", path)
    return path


def running(side: int, options: str, amount: int) -> str:
    return f"run {soup(side, amount)} {options} --format csv"


def converting(extension: str, amount: int) -> str:
    return f"convert {saved(extension, amount)} {scratch_folder() / 'copy'}.{extension}"


def rows() -> Iterator[Row]:
    steady = partial(Tenfold, most_memory=2)
    for name, side, options in (
        ("torus", 5000, "-n 1000"),
        ("plane", 1500, "--edges none -n 2000"),
        ("a compiled rule", 4000, "--rule B3/S2-i34q -n 500"),
        ("Generations", 1000, "--rule /2/3 -n 500"),
        ("Larger than Life", 700, "--rule Bosco -n 200"),
        ("noise", 1000, "--noise 0.02 -n 1000"),
        ("HashLife", 400, "--edges none --engine hashlife -n 1024"),
        ("a rule table", 400, "--rule WireWorld --engine tiled -n 200"),
    ):
        yield Tenfold(f"cells, {name}", partial(running, side, options))
    yield Tenfold("cells, identify", lambda n: f"identify {soup(500, n)} --edges dead -n 3000")
    yield steady("generations", lambda n: f"run {soup(2048, 1)} --rule B2/S -n {4000 * n} --format csv")
    yield steady("soups", lambda n: f"census --seed k --soups {20_000 * n}")
    yield steady("runs", lambda n: f"sweep --size 16x16 --seed 1 --runs {100_000 * n}")
    for extension in ("rle", "mc", "txt"):
        yield Tenfold(f"file, {extension}, read and written", partial(converting, extension))
