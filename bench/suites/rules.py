"""Other rules, as shares of our own rate under B3/S23."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random

import machine
from contenders import Golly, Life
from rows import Limit, Ratio, Row
from workloads import Soup

TABLE = "MAP" + b64encode(b"\0" + Random(1).randbytes(63)).decode().rstrip("=")
# Each kind of rule with its floor and its goal.
KINDS = [
    # HighLife, Day & Night, and two with no pattern to their counts, of which one has birth on 0.
    (["B36/S23", "B3678/S34678", "B2568/S0357", "B0247/S1458"], 0.6, 0.85),
    # tlife.
    (["B3/S2-i34q"], 0.3, 0.5),
    # A rule with four exceptions of eight neighbourhoods each.
    (["B34k5j/S23-q4y"], 0.2, 0.4),
    # A rule with many letters, and a table of random bits.
    (["B2ce3aiy4z/S12aei3r5-kq6cn7e", TABLE], 0.09, 0.15),
    # Brian's Brain and Star Wars, which are Generations rules of three and four states.
    (["/2/3", "345/2/4"], 0.25, 0.45),
]
TORI = [Soup(1024, 1024, generations=2000, edges="wrap"), Soup(4096, 4096, generations=1000, edges="wrap")]
DENSE = ("--engine", "dense")


def named(rule: str) -> str:
    return "MAP" if rule == TABLE else rule


def rows() -> Iterator[Row]:
    sets: dict[str, tuple[str, ...]] = {"": ()}
    if machine.has_feature("avx512f"):
        sets[", AVX2"] = ("--simd", "avx2")
    for label, simd in sets.items():
        life = Life(options=(*DENSE, *simd))
        for rules, floor, goal in KINDS:
            for rule, torus in ((rule, torus) for rule in rules for torus in TORI):
                name = f"{named(rule)}, {torus.size}{label}"
                yield Ratio(name, replace(torus, rule=rule), life, life, floor, goal, torus, repeats=7)
    for rule in ("B3/S2-i34q", TABLE):
        torus = replace(TORI[0], rule=rule, generations=500)
        yield Ratio(f"{named(rule)}, {torus.size}, Golly", torus, Life(), Golly(), repeats=3)
    for rule, most in [("B3678/S34678", 2), (TABLE, 50)]:
        yield Limit(
            f"{named(rule)}, first generation", partial(first_generation, rule), most, "ms", repeats=9
        )


def first_generation(rule: str) -> float:
    """What a rule adds to the first step, on a grid so large that the rule is minimised and compiled."""
    torus = Soup(2048, 2048, generations=1, edges="wrap")
    life, other = (
        Life(options=DENSE).measure(replace(torus, rule=each)).seconds for each in ("B3/S23", rule)
    )
    return 1000 * (other - life)
