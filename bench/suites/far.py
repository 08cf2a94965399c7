"""Large patterns and far futures."""

from collections.abc import Iterator

import machine
from contenders import Contender, GolEngines, Golly, Life, Lifelib, LifelibTiles
from races import AutoCost, GeometricMean, PeakMemory, Race, whole_life
from rows import Ratio, Row
from workloads import PatternFile, Soup, Workload

LIFELIB, TILES, GOL_ONE, GOL_TWO = Lifelib(), LifelibTiles(), GolEngines(workers=1), GolEngines(workers=2)
HASHLIFE_PEERS: list[Contender] = [LIFELIB, GOL_TWO, GOL_ONE, Golly("HashLife"), Golly("HashLife", steps=16)]

# The peers beside a workload are tried first. They include those that suit only few generations.
WORKLOADS: dict[str, tuple[Workload, list[Contender]]] = {
    "metapixel-galaxy": (PatternFile("metapixel-galaxy.mc.gz", 2**20, population=6_835_194), []),
    "unlimited-novelty": (PatternFile("unlimited-novelty.mc", 2**21, population=8_509_618), []),
    "gemini": (PatternFile("gemini.mc.gz", 2**16, population=847_373), [GOL_TWO]),
    "pi": (PatternFile("pi.mc.gz", 2**28, population=1_189_443), [GOL_ONE]),
    "caterpillar": (PatternFile("caterpillar.mc.gz", 2**6, population=11_936_380), [GOL_TWO]),
    "1024x1024 soup": (Soup(1024, 1024, generations=2**14, edges="none"), [TILES, Golly()]),
}


def rows() -> Iterator[Row]:
    races = []
    for name, (workload, first_peers) in WORKLOADS.items():
        peers = list(dict.fromkeys(first_peers + HASHLIFE_PEERS))
        races.append(Race(f"{name}, best peer", workload, whole_life(), peers, floor=1.5))
        yield races[-1]
        yield AutoCost(f"{name}, auto", workload, ["hashlife", "tiled"])
        yield PeakMemory(f"{name}, peak memory", workload, Golly("HashLife"))
    if machine.cores() >= 2:
        one, two = (Life(threads, ("--engine", "hashlife")) for threads in (1, 2))
        for name in ["gemini", "pi"]:
            yield Ratio(f"{name}, two threads", WORKLOADS[name][0], two, one, floor=1.4, goal=1.9)
    yield GeometricMean("geometric mean, best peer", races, floor=3, goal=6)
