"""The census, against apgsearch; and the explorer, against the census."""

import json
import re
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import machine
from process import run
from programs import LIFE, Unavailable, apgsearch_for
from rates import Rate, RateRatio
from rows import Row

SEED = "k_open"
# The rule, the soups, the floor, the goal, and the share by which the numbers of objects may differ. Under
# HighLife apgsearch counts the debris of replicators, and spends seconds on each.
RULES = [
    ("B3/S23", 100_000, 2.5, 5, 1e-4),
    ("B38/S23", 50_000, 1.5, 4, 1e-3),
    ("B3678/S34678", 100_000, 1.5, 4, 1e-3),
    ("B3/S2-i34q", 2_000, 15, 40, 1e-3),
    ("B36/S23", 600, 1, 3, 5e-2),
]
# Rules in which soups settle, by Catagolue's names: Generations, hexagonal, and Larger than Life.
FAMILIES = [
    ("g3b34s12", 20_000),
    ("g3b3s2-i34q", 50_000),
    ("b2s34h", 20_000),
    ("b2os2m34h", 1_000),
    ("r5b34t45s34t58", 1_000),
    ("r2b7t8s7t10", 30_000),
]
SOUPS_A_RULE = 200
SYMMETRIES = ["C2_4", "D4_+2"]


def life_census(rule: str, options: tuple[str, ...], soups: int) -> Rate:
    done = run(
        LIFE.path, "census", "--rule", rule, "--seed", SEED, "--soups", soups, "--format", "json", *options
    )
    objects = sum(json.loads(done.output)["objects"].values())
    return Rate(" ".join(["life", *options]), soups / done.seconds, objects)


def explore_near_life(soups: int) -> Rate:
    """The rate at which soups are asked for, under the rules that are nearest to Life."""
    options = ("--sample", soups // SOUPS_A_RULE, "--soups", SOUPS_A_RULE, "--seed", SEED, "--threads", 1)
    done = run(LIFE.path, "explore", "--near", "Life", "--format", "json", *options)
    return Rate("life explore", soups / done.seconds, len(json.loads(done.output)) * SOUPS_A_RULE)


def census_of_life(soups: int) -> Rate:
    return replace(life_census("B3/S23", ("--threads", "1"), soups), name="a census of Life", answer=soups)


def apgsearch(build: str, soups: int) -> Rate:
    """apgsearch's rate, in test mode and with peer review off, since it otherwise contacts a server."""
    program = apgsearch_for(build).path.resolve()
    if re.search(rb"hatsya|appspot", program.read_bytes()):
        raise Unavailable("this apgsearch still names a public server; point it at loopback")
    with TemporaryDirectory() as folder, chdir(folder):
        done = run(program, "-t", 1, "-v", 0, "-L", 1, "-s", SEED, "-n", soups)
        [objects] = re.findall(r"@NUM_OBJECTS (\d+)", next(Path().glob("log.*")).read_text(encoding="utf-8"))
    return Rate("apgsearch", float(done.find(r"([\d.]+) overall")), int(objects))


def rows() -> Iterator[Row]:
    one_thread = ("--threads", "1")
    for rule, soups, floor, goal, tolerance in RULES:
        ours, theirs = (
            partial(life_census, rule, one_thread),
            partial(apgsearch, rule.replace("/", "").lower()),
        )
        yield RateRatio(rule, ours, theirs, soups, "soups/s", floor, goal, tolerance, repeats=3)
    for rule, soups in FAMILIES:
        ours, theirs = partial(life_census, rule, one_thread), partial(apgsearch, rule)
        yield RateRatio(rule, ours, theirs, soups, "soups/s", 2, 10, 2e-3, repeats=3)
    soups = 1000 * SOUPS_A_RULE
    yield RateRatio(
        "Exploring 1,000 rules", explore_near_life, census_of_life, soups, "soups/s", 1 / 20, 1 / 5, repeats=3
    )
    life = partial(life_census, "B3/S23")
    if machine.has_feature("avx512f"):
        ours, theirs = partial(life, (*one_thread, "--simd", "avx2")), partial(apgsearch, "avx2")
        yield RateRatio("B3/S23, AVX2", ours, theirs, 100_000, "soups/s", 2.5, 5, 1e-4, repeats=3)
    for symmetry in SYMMETRIES:
        ours, theirs = (
            partial(life, (*one_thread, "--symmetry", symmetry)),
            partial(apgsearch, f"b3s23-{symmetry}"),
        )
        yield RateRatio(
            f"B3/S23, {symmetry}", ours, theirs, 30_000, "soups/s", 1.5, tolerance=2e-3, repeats=3
        )
    two, one = partial(life, ("--threads", "2")), partial(life, one_thread)
    yield RateRatio("B3/S23, two threads", two, one, 100_000, "soups/s", floor=1.8, repeats=3)
