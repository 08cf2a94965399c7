"""Bounded grids, filled at random."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import machine
from contenders import Golly, Life, Lifealg
from process import run
from programs import LIFE, ROOT
from rows import Limit, Ratio, Row
from workloads import Soup, scratch_folder

# Each run ends while its soup is still active, so that skipping settled work does not count.
# The runs are long because our time, unlike the peers', includes moving the cells into the engine.
SMALL = Soup(256, 256, generations=2000)
MEDIUM = Soup(1024, 1024, generations=2000)
LARGE = Soup(4096, 4096, generations=2000)
HUGE = Soup(16384, 16384, generations=1000)


def rows() -> Iterator[Row]:
    yield from against_peers()
    if machine.cores() >= 2:
        yield from two_threads()
    yield from variations()
    yield from costs()


def against_peers() -> Iterator[Row]:
    is_wide = machine.has_feature("avx512f")
    large = (3.5, 7) if is_wide else (2, 3.5)
    for soup, (floor, goal), repeats in [
        (SMALL, (1.5, 3), 31),
        (MEDIUM, large, 9),
        (LARGE, large, 5),
        (HUGE, large, 3),
    ]:
        yield Ratio(f"{soup.size}, one thread", soup, Life(), Lifealg(), floor, goal, repeats=repeats)
    if is_wide:
        for soup in (SMALL, MEDIUM, LARGE):
            ours = Life(options=("--simd", "avx2"))
            yield Ratio(f"{soup.size}, AVX2", soup, ours, Lifealg(), repeats=5)
    torus = replace(MEDIUM, edges="wrap", generations=500)
    yield Ratio(f"{torus.size}, torus, Golly", torus, Life(), Golly(), repeats=3)


def two_threads() -> Iterator[Row]:
    for soup, floor, repeats in [(SMALL, 1, 15), (MEDIUM, 1.4, 15), (LARGE, 1.6, 7), (HUGE, 1.6, 3)]:
        yield Ratio(f"{soup.size}, two threads", soup, Life(threads=2), Life(), floor, repeats=repeats)


def variations() -> Iterator[Row]:
    """Rows that set variations on the large soup against our own rate on it."""
    variant = partial(Ratio, ours=Life(), baseline=Life(), baseline_workload=LARGE)
    for edges in ("dead", "wrap"):
        odd = replace(LARGE, width=4099, height=4093, edges=edges)
        yield variant(f"{odd.size}, odd size, {edges} edges", odd, floor=0.8)


def costs() -> Iterator[Row]:
    for soup in (LARGE, HUGE):
        most = soup.width * soup.height * 4 / 8 / 1e6 + 32
        yield Limit(f"{soup.size}, peak memory", partial(peak_megabytes, soup), most, "MB")
    yield Limit("400-byte file, 100 generations, whole process", sample_milliseconds, 3, "ms", repeats=101)


def peak_megabytes(soup: Soup) -> float:
    """The whole job on all cores: fill, advance, and write every cell."""
    output = ["--format", "packed", "-o", scratch_folder() / "grid"]
    return run(LIFE.path, "run", *soup.world_options(), "-n", soup.generations, *output).peak_bytes / 1e6


def sample_milliseconds() -> float:
    return run(LIFE.path, ROOT / "samples/garden", 100).seconds * 1e3
