"""Chaos on the plane, and the cost of `auto` on bounded grids."""

from collections.abc import Iterator
from dataclasses import replace

from contenders import Contender, Golly, Life, Lifelib, LifelibTiles
from races import AutoCost, PeakMemory, Race, whole_life
from rows import Row
from suites import bounded
from workloads import PatternFile, Soup, Workload

WORKLOADS: dict[str, Workload] = {
    "2048x2048 soup": Soup(2048, 2048, generations=10_000, edges="none"),
    "lidka-predecessor": PatternFile("lidka-predecessor.rle", 30_000, population=1623),
    "rake-breeder": PatternFile("rake-breeder.rle", 10_000, population=219_080),
}


def rows() -> Iterator[Row]:
    tiled = Life(options=("--engine", "tiled"))
    peers: list[Contender] = [LifelibTiles(), Lifelib(), Golly("HashLife"), Golly()]
    for name, workload in WORKLOADS.items():
        yield Race(f"{name}, tiled, one thread", workload, tiled, [LifelibTiles()], floor=2, goal=4)
        yield Race(f"{name}, best peer", workload, whole_life(), peers, floor=1.1, goal=2)
        yield AutoCost(f"{name}, auto", workload, ["tiled", "hashlife"])
        yield PeakMemory(f"{name}, peak memory", workload, Golly("HashLife"))
    torus = replace(bounded.MEDIUM, edges="wrap")
    for soup in (bounded.SMALL, bounded.MEDIUM, torus, bounded.LARGE, bounded.HUGE):
        yield AutoCost(f"{soup.size}, {soup.edges} edges, auto", soup, ["dense", "tiled", "hashlife"])
