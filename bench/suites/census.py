"""The census, against apgsearch."""

import json
import re
from collections.abc import Iterator
from contextlib import chdir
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
SYMMETRIES = ["C2_4", "D4_+2"]


def life_census(rule: str, options: tuple[str, ...], soups: int) -> Rate:
    done = run(
        LIFE.path, "census", "--rule", rule, "--seed", SEED, "--soups", soups, "--format", "json", *options
    )
    objects = sum(json.loads(done.output)["objects"].values())
    return Rate(" ".join(["life", *options]), soups / done.seconds, objects)


def apgsearch(build: str, soups: int) -> Rate:
    """apgsearch's rate, in test mode and with peer review off, since it otherwise contacts a server."""
    program = apgsearch_for(build).path.resolve()
    if re.search(rb"hatsya|appspot", program.read_bytes()):
        raise Unavailable("this apgsearch still names a public server; point it at loopback")
    with TemporaryDirectory() as folder, chdir(folder):
        done = run(program, "-t", 1, "-v", 0, "-L", 1, "-s", SEED, "-n", soups)
        [objects] = re.findall(r"@NUM_OBJECTS (\d+)", next(Path().glob("log.*")).read_text())
    return Rate("apgsearch", float(done.find(r"([\d.]+) overall")), int(objects))


def rows() -> Iterator[Row]:
    one_thread = ("--threads", "1")
    for rule, soups, floor, goal, tolerance in RULES:
        ours, theirs = (
            partial(life_census, rule, one_thread),
            partial(apgsearch, rule.replace("/", "").lower()),
        )
        yield RateRatio(rule, ours, theirs, soups, "soups/s", floor, goal, tolerance, repeats=3)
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
