"""More states and longer ranges: whole processes, with no engine chosen."""

from collections.abc import Iterator

from contenders import Golly, Life, Lifelib
from races import PeakMemory, Race
from rows import Row
from workloads import GollyPattern, Soup, Workload

LIFE = Life(threads=None, whole_process=True)
GENERATIONS, RANGE, SUPER, TABLE = (
    Golly(algorithm, whole_process=True)
    for algorithm in ("Generations", "Larger than Life", "Super", "RuleLoader")
)
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"

# Each workload with its peer, its floor, its goal, and lifelib's name for the rule if it has that.
WORKLOADS: dict[str, tuple[Workload, Golly, float, float, str | None]] = {
    "/2/3, 512x512": (
        Soup(512, 512, 200, "none", "/2/3", 32_575, density=0.3),
        GENERATIONS,
        30,
        150,
        "g3b2s",
    ),
    "345/2/4, 512x512": (Soup(512, 512, 200, "none", "345/2/4", 48_680), GENERATIONS, 30, 150, "g4b2s345"),
    "Bosco's rule, 1024x1024": (Soup(1024, 1024, 200, "none", BOSCO, 37_314), RANGE, 4, 15, "r5b34t45s34t58"),
    "/2/3, torus": (Soup(512, 512, 200, "wrap", "/2/3", 13_486, density=0.3), GENERATIONS, 30, 150, None),
    "345/2/4, torus": (Soup(512, 512, 200, "wrap", "345/2/4", 19_083), GENERATIONS, 30, 150, None),
    "Bosco's rule, torus": (Soup(1024, 1024, 200, "wrap", BOSCO, 39_818), RANGE, 4, 15, None),
    "g3b3s23-breeder": (GollyPattern("g3b3s23-breeder.rle", 4096, 47_757), GENERATIONS, 3, 10, "g3b3s23"),
    "exploratorium": (GollyPattern("exploratorium.rle.gz", 4096, 258_667), SUPER, 3, 10, None),
    "Evoloop": (GollyPattern("Evoloop.rle", 8192, 72_638), TABLE, 1.5, 5, None),
    "Devore-rep": (GollyPattern("Devore-rep.rle", 2**20, 130_923), TABLE, 1.5, 5, None),
    "primes": (GollyPattern("primes.mc", 2**20, 62_037), TABLE, 1.5, 5, None),
}


def rows() -> Iterator[Row]:
    for name, (workload, golly, floor, goal, lifelib_rule) in WORKLOADS.items():
        yield Race(f"{name}, Golly", workload, LIFE, [golly], floor, goal)
        if lifelib_rule:
            yield Race(f"{name}, lifelib", workload, LIFE, [Lifelib(lifelib_rule)], floor=2)
        yield PeakMemory(f"{name}, peak memory", workload, golly, LIFE, allowed=128e6)
