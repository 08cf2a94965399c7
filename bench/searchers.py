"""Questions for a search, and how each program is asked them. All are under B3/S23."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from pathlib import Path

from process import BenchError, Failed, run
from programs import CADICAL, LIFE, QFIND, RLIFESRC
from workloads import scratch_folder

Cell = tuple[int, int]
Literal = int | bool
AROUND = [(dx, dy) for dx, dy in product((-1, 0, 1), repeat=2) if dx or dy]


@dataclass(frozen=True)
class Box:
    period: int
    move: int
    """How far the pattern goes to the right in a period."""
    width: int
    height: int

    def __str__(self) -> str:
        speed = f"{self.move}c/{self.period} ship".removeprefix("1") if self.move else f"Period {self.period}"
        return f"{speed} in {self.width}x{self.height}"

    def options(self) -> list[object]:
        return ["--period", self.period, "--move", f"{self.move},0", "--size", f"{self.width}x{self.height}"]


@dataclass(frozen=True)
class Parent:
    """The parent, within a margin of 1, of a soup, or of what a soup that is two cells narrower becomes."""

    side: int
    density: float
    seed: int
    is_stepped: bool = False

    def __str__(self) -> str:
        kind = "a soup's child" if self.is_stepped else f"a {self.density:.0%} soup"
        return f"Parent of {kind}, {self.side}x{self.side}"

    def cells(self) -> set[Cell]:
        draw, lines = random.Random(self.seed).random, range(self.is_stepped, self.side - self.is_stepped)
        soup = {cell for cell in product(lines, lines) if draw() < self.density}
        counts = Counter((x + dx, y + dy) for x, y in soup for dx, dy in AROUND)
        return (
            {at for at, n in counts.items() if n == 3 or n == 2 and at in soup} if self.is_stepped else soup
        )

    def options(self) -> list[object]:
        path, cells, lines = scratch_folder() / "child.cells", self.cells(), range(self.side)
        path.write_text(
            "".join("".join(".O"[(x, y) in cells] for x in lines) + "\n" for y in lines), encoding="utf-8"
        )
        return ["--parent", path]


@dataclass(frozen=True)
class Lane:
    period: int
    move: int
    width: int
    symmetry: str = "C1"
    down: int = 0

    def __str__(self) -> str:
        speed = f"{self.move}c/{self.period}".removeprefix("1") + (" diagonal" if self.down else "")
        return f"{speed}, width {self.width}" + ("" if self.symmetry == "C1" else f", {self.symmetry}")

    def options(self) -> list[object]:
        move = f"{self.move},{self.down}"
        return ["--period", self.period, "--move", move, "--width", self.width, "--symmetry", self.symmetry]


Question = Box | Parent | Lane


@dataclass(frozen=True)
class Answer:
    is_found: bool
    seconds: float


def ask(program: Path, arguments: list[object], found: str, none: str) -> Answer:
    """Times a whole process, whose output has one of two texts. The exit code may say which."""
    start = time.perf_counter()
    try:
        output = run(program, *arguments).output
    except Failed as failure:
        output = failure.output
    seconds = time.perf_counter() - start
    if found not in output and none not in output:
        raise BenchError(f"{program} gave no answer:\n{output[-500:]}")
    return Answer(none not in output, seconds)


def life(question: Question, threads: int = 1) -> Answer:
    return ask(LIFE.path, ["search", *question.options(), "--threads", threads], "x = ", "none:")


def rlifesrc(question: Question) -> Answer:
    assert isinstance(question, Box)
    arguments: list[object] = [question.width, question.height, question.period, question.move, 0]
    return ask(RLIFESRC.path, arguments, "x = ", "Not found")


def qfind(question: Question) -> Answer:
    assert isinstance(question, Lane)
    symmetry = {"C1": "asymmetric", "D2_+1": "odd", "D2_+2": "even"}[question.symmetry]
    width = question.width if symmetry == "asymmetric" else (question.width + 1) // 2
    job: list[object] = ["-v", f"{question.move}c/{question.period}", "-w", width, "-s", symmetry]
    return ask(QFIND.path, [*job, "-t", 1, "-f", 1, "--dump-mode", "disabled"], "1 spaceship", "0 spaceships")


def cadical(question: Question) -> Answer:
    return ask(CADICAL.path, ["-q", "-n", encoding(question)], "s SATISFIABLE", "s UNSATISFIABLE")


@cache
def encoding(question: Question) -> Path:
    """The plain encoding of a question, which has a variable for each cell, as a DIMACS file."""
    assert not isinstance(question, Lane)
    clauses = [
        [literal for literal in clause if literal is not False]
        for clause in (box_clauses(question) if isinstance(question, Box) else parent_clauses(question))
        if not any(literal is True for literal in clause)
    ]
    path = scratch_folder() / f"{hash(question):x}.cnf"
    header = f"p cnf {max(abs(literal) for clause in clauses for literal in clause)} {len(clauses)}\n"
    path.write_text(
        header + "".join(" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses), encoding="utf-8"
    )
    return path


def no(literal: Literal) -> Literal:
    return not literal if isinstance(literal, bool) else -literal


def life_clauses(around: list[Literal], own: Literal, later: Literal) -> Iterator[list[Literal]]:
    places = range(8)
    yield from ([*map(no, four), no(later)] for four in combinations(around, 4))
    yield from ([*seven, no(later)] for seven in combinations(around, 7))
    yield from ([*six, own, no(later)] for six in combinations(around, 6))
    for three in combinations(places, 3):
        yield [*(no(around[at]) if at in three else around[at] for at in places), later]
    for two in combinations(places, 2):
        others = [around[at] for at in places if at not in two]
        yield [*(no(around[at]) for at in two), *others[1:], no(own), later]


def box_clauses(box: Box) -> Iterator[list[Literal]]:
    area = box.width * box.height

    def cell(x: int, y: int, time: int) -> Literal:
        x, time = x - time // box.period * box.move, time % box.period
        return 0 <= x < box.width and 0 <= y < box.height and 1 + time * area + y * box.width + x

    places = list(product(range(-1, box.width + 1 + box.move), range(-1, box.height + 1)))
    for (x, y), age in product(places, range(box.period)):
        around = [cell(x + dx, y + dy, age) for dx, dy in AROUND]
        yield from life_clauses(around, cell(x, y, age), cell(x, y, age + 1))
    yield [cell(x, y, 0) for x, y in places]
    spare = box.period * area + 1
    for laps in (laps for laps in range(2, box.period + 1) if box.period % laps == box.move % laps == 0):
        differences = list(range(spare, spare := spare + len(places)))
        yield [*differences]
        for (x, y), differs in zip(places, differences, strict=True):
            pair = [cell(x, y, 0), cell(x + box.move // laps, y, box.period // laps)]
            yield from ([-differs, *pair], [-differs, *map(no, pair)])


def parent_clauses(parent: Parent) -> Iterator[list[Literal]]:
    child = parent.cells()
    columns, rows = (range(min(line) - 1, max(line) + 2) for line in zip(*child, strict=True))
    numbers: dict[Cell, Literal] = {place: 1 + number for number, place in enumerate(product(columns, rows))}
    for x, y in product(range(-2, parent.side + 2), repeat=2):
        around = [numbers.get((x + dx, y + dy), False) for dx, dy in AROUND]
        yield from life_clauses(around, numbers.get((x, y), False), (x, y) in child)
