"""`life search` beside rlifesrc, CaDiCaL and qfind, each to its first solution or to none."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import geometric_mean, median

from process import BenchError, TimedOut, time_limit
from rows import Effort, Limit, Result, Row, ratio_result
from searchers import Answer, Box, Lane, Parent, Question, cadical, encoding, life, qfind, rlifesrc

Searcher = Callable[[Question], Answer]
LONGEST_SECONDS = 60.0
REPEAT_SECONDS = 5.0
"""Up to five pairs of runs are made, as far as they fit in this time. Threads get at least three."""

BOXES = [
    Box(3, 0, 7, 7),
    Box(3, 0, 9, 9),
    Box(4, 0, 7, 7),
    Box(3, 1, 20, 7),
    Box(4, 1, 8, 10),
    Box(2, 1, 14, 18),
]
EMPTY_BOXES = [Box(3, 0, 6, 6), Box(5, 0, 6, 6), Box(5, 2, 9, 9)]
PARENTS = [Parent(20, 0.4, 1, True), Parent(30, 0.4, 1, True), Parent(40, 0.4, 1, True)]
PARENTS += [Parent(20, 0.35, 1), Parent(24, 0.35, 1), Parent(20, 0.5, 1)]
SEEDS = 5
"""Luck decides much of the search for a parent, so a row is of so many soups."""
LANES = [
    Lane(3, 1, 10),
    Lane(4, 1, 9),
    Lane(4, 1, 16, "D2_+2"),
    Lane(5, 1, 16, "D2_+2"),
    Lane(5, 2, 9),
    Lane(5, 2, 18, "D2_+2"),
    Lane(6, 1, 13, "D2_+1"),
    Lane(7, 2, 13, "D2_+1"),
    Lane(7, 3, 17, "D2_+1"),
    Lane(9, 1, 10, "D2_+2"),
    Lane(10, 1, 10, "D2_+2"),
]
SHIPS = {
    "The glider": Lane(4, 1, 4, down=1),
    "The lightweight spaceship": Lane(4, 2, 5),
    "The turtle": Lane(3, 1, 12),
    "A c/4 ship": Lane(4, 1, 13),
    "The copperhead": Lane(10, 1, 10),
}


def on_two_threads(question: Question) -> Answer:
    return life(question, threads=2)


def within(seconds: float, searcher: Searcher, question: Question) -> Answer | None:
    if searcher is cadical:
        encoding(question)
    try:
        with time_limit(seconds):
            return searcher(question)
    except TimedOut:
        return None


@dataclass(frozen=True)
class Duel:
    """The times of one question: ours, and those of the fastest peer, unless it was stopped."""

    ours: list[float]
    theirs: list[float]
    peer: str
    is_found: bool
    is_stopped: bool

    def ratios(self) -> list[float]:
        return [their / our for our, their in zip(self.ours, self.theirs, strict=True)]


@cache
def duel(question: Question, us: Searcher, peers: tuple[Searcher, ...], effort: Effort) -> Duel:
    best, seconds, answers = None, 1.0 if effort.quick else LONGEST_SECONDS, []
    for peer in peers:
        if answer := within(seconds, peer, question):
            best, seconds = peer, answer.seconds
            answers.append(answer)
    ours, theirs = [us(question)], [seconds]
    pairs = min(5, int(REPEAT_SECONDS / (seconds + ours[0].seconds)))
    for _ in range(effort.repeats_for(max(3, pairs) if us is on_two_threads else pairs) - 1):
        theirs.append(best(question).seconds if best else seconds)
        ours.append(us(question))
    if len({answer.is_found for answer in answers + ours}) > 1:
        raise BenchError(f"the programs disagree on {question}")
    name = best.__name__ if best else " and ".join(peer.__name__ for peer in peers)
    return Duel([answer.seconds for answer in ours], theirs, name, ours[0].is_found, best is None)


@dataclass(frozen=True)
class Contest:
    """Our speed over the best peer's. With several questions, the figures are geometric means."""

    name: str
    questions: Sequence[Question]
    peers: tuple[Searcher, ...]
    floor: float = 1
    goal: float | None = None
    us: Searcher = life

    def measure(self, effort: Effort) -> Result:
        duels = [duel(question, self.us, self.peers, effort) for question in self.questions]
        ours = geometric_mean(median(one.ours) for one in duels)
        theirs = geometric_mean(median(one.theirs) for one in duels)
        found, over = sum(one.is_found for one in duels), "over " * any(one.is_stopped for one in duels)
        outcome = ["none", "found"][found] if len(duels) == 1 else f"{found} of {len(duels)} found"
        peers = duels[0].peer if len(duels) == 1 else " or ".join(peer.__name__ for peer in self.peers)
        ratios = duels[0].ratios() if len(duels) == 1 else [median(one.ratios()) for one in duels]
        result = ratio_result(
            ratios, self.floor, self.goal, f"{ours:.3g} s, {outcome}", f"{peers}: {over}{theirs:.3g} s"
        )
        mean = median(ratios) if len(duels) == 1 else geometric_mean(ratios)
        figure = f"{over}**{mean:.2f}x** ({min(ratios):.2f} to {max(ratios):.2f})"
        return replace(result, figure=figure, met=mean >= self.floor)


def soups(parent: Parent) -> list[Question]:
    return [replace(parent, seed=seed) for seed in range(1, SEEDS + 1)]


def rows() -> Iterator[Row]:
    both = (rlifesrc, cadical)
    yield from (Contest(str(box), [box], both) for box in BOXES + EMPTY_BOXES)
    yield Contest("All boxes", BOXES + EMPTY_BOXES, both, floor=3, goal=20)
    yield from (Contest(str(parent), soups(parent), (cadical,)) for parent in PARENTS)
    yield Contest("All parents", [soup for parent in PARENTS for soup in soups(parent)], (cadical,), 3, 20)
    yield from (Contest(str(lane), [lane], (qfind,), goal=3) for lane in LANES)
    yield Contest("All widths", LANES, (qfind,), goal=3)
    long: list[list[Question]] = [[BOXES[4]], [BOXES[5]], [EMPTY_BOXES[1]], [LANES[7]]]
    for questions in [*long, soups(Parent(50, 0.4, 1, True)), soups(Parent(26, 0.5, 1))]:
        yield Contest(f"Two threads: {questions[0]}", questions, (life,), floor=1.7, us=on_two_threads)
    for name, lane in SHIPS.items():
        yield Limit(f"{name}, on two threads: {lane}", timer(lane), LONGEST_SECONDS, "s", repeats=3)


def timer(lane: Lane) -> Callable[[], float]:
    def seconds() -> float:
        if not (answer := on_two_threads(lane)).is_found:
            raise BenchError(f"no ship was found for {lane}")
        return answer.seconds

    return seconds
