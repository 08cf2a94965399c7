"""Patterns as values: many small ones from Python, and a large one from the command."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from contenders import compile_lifelib
from process import run
from programs import LIFE, LIFELIB_PYTHON, PYTHON, Program, python_with
from rates import Rate, RateRatio
from rows import Limit, Row
from workloads import PatternFile

COLLISIONS = Path(__file__).parent.parent / "collisions.py"


def collisions(python: Program, package: str, count: int) -> Rate:
    if package == "lifelib":
        compile_lifelib("b3s23")
    done = run(python_with(package, python), COLLISIONS, package, count)
    return Rate(package, count / float(done.find(r"^seconds (\S+)")), int(done.find(r"^population (\d+)")))


def turn_and_paste() -> float:
    gemini = PatternFile("gemini.mc.gz", 0, None).file()
    return run(LIFE.path, "run", gemini, "--place", f"{gemini}@1001,77:rot90", "--format", "summary").seconds


def rows() -> Iterator[Row]:
    ours, theirs = partial(collisions, PYTHON, "lifework"), partial(collisions, LIFELIB_PYTHON, "lifelib")
    yield RateRatio("two-glider collisions, Python", ours, theirs, 10_000, "arrangements/s", floor=1)
    yield Limit("gemini, turned and pasted on itself, whole process", turn_and_paste, 1, "s", repeats=5)
