"""Marking a class of C programs with `life check --run-each`."""

import csv
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from process import BenchError, Failed, run
from programs import LIFE
from rows import Limit, Row

RIGHT = Path(__file__).parents[2] / "crates/lifework-cli/tests/life/students/life.c"
# Each student's edits to the right program, with the verdict that they earn.
Student = tuple[dict[str, str], str]
WRONG: list[dict[str, str]] = [
    {"int byte;": "signed char byte;"},
    {"(7 - i)": "i"},
    {"u >= 0 && v >= 0": "u > 0 && v > 0"},
    {"later[y][x] =": "now[y][x] =", "memcpy(now, later, sizeof now)": ""},
    {"-now[y][x]": "0"},
    {"u >= 0 && v >= 0 && u < 80": "v >= 0"},
    {"sizeof now": "sizeof now / 4"},
    {"(7 - i)": "i", "step < atoi": "step <= atoi"},
    {"(7 - i)": "(i * 3 % 8)", "== 3": "== 4"},
    {"now[v][u]": "now[v][u * 7 % 80]"},
]
FAILED: list[dict[str, str]] = [
    {"int byte;": "int byte"},
    {"/* first */": "abort();"},
    {"step++": "step += 0"},
]


def students() -> list[Student]:
    wrong = [(edits, "wrong") for edits, _ in zip(cycle(WRONG), range(54))]
    right: list[Student] = [({}, "right")] * 40
    return right + wrong + [(edits, "failed") for edits in FAILED * 2]


def mark_class() -> float:
    with TemporaryDirectory() as folder:
        for number, (edits, _) in enumerate(students()):
            source = RIGHT.read_text(encoding="utf-8")
            for old, new in edits.items():
                source = source.replace(old, new)
            Path(folder, f"{number:03}.c").write_text(source, encoding="utf-8")
        marks, start = Path(folder, "marks.csv"), time.perf_counter()
        # The exit code says only that not every program is right.
        with suppress(Failed):
            run(LIFE.path, "check", "--run-each", folder, "--unconfined", "-o", marks)
        seconds = time.perf_counter() - start
        rows = csv.DictReader(marks.read_text(encoding="utf-8").splitlines() if marks.exists() else [])
        if [row["verdict"] for row in rows] != [verdict for _, verdict in students()]:
            raise BenchError("the class did not get the verdicts that it earns")
    return seconds


def rows() -> Iterator[Row]:
    yield Limit("100 C programs, whole process", mark_class, 60, "s", repeats=3)
