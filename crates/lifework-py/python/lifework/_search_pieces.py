"""A search in pieces, on an executor.

Nobody knows how long a piece will take, and a task that is running cannot be cancelled. So each task works on
its piece only for a while, and returns a checkpoint, from which the next task of that piece goes on.
"""

from __future__ import annotations

import tempfile
import time
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import uuid4

from . import _native
from ._world import Pattern

USUAL_PIECES = 32
FIRST_SECONDS, MOST_SECONDS = 0.5, 30.0


def start(
    question: dict[str, object], piece: tuple[int, int], settings: dict[str, object]
) -> _native.Searching:
    child = question["parent"]
    native = {**question, "parent": child._inner if isinstance(child, Pattern) else None, "piece": piece}
    return _native.Searching(native, settings)


@dataclass(frozen=True)
class Task:
    question: dict[str, object]
    piece: tuple[int, int]
    settings: dict[str, object]
    seconds: float = FIRST_SECONDS
    saved: bytes | None = None
    serial: str = ""
    """Dask takes equal tasks for one, and would cancel this along with any earlier one like it."""


@dataclass(frozen=True)
class Done:
    solutions: list[tuple[bytes, Pattern]]
    partial: Pattern | None
    rest: Task | None


def work(task: Task) -> Done:
    searching = start(task.question, task.piece, task.settings)
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = Path(folder, "piece.json")
        if task.saved is not None:
            checkpoint.write_bytes(task.saved)
        solutions = [(key, Pattern._of(one)) for key, one in searching.run(checkpoint, task.seconds)]
        if searching.outcome() != "stopped":
            return Done(solutions, None, None)
        rest = replace(task, seconds=min(2 * task.seconds, MOST_SECONDS), saved=checkpoint.read_bytes())
    best = searching.partial()
    return Done(solutions, None if best is None else Pattern._of(best), rest)


class Spread:
    """The smallest solution is found by asking every piece for one with fewer cells, until none has any."""

    def __init__(
        self, executor: Executor, question: dict[str, object], settings: dict[str, object], pieces: int | None
    ) -> None:
        self.count = USUAL_PIECES if pieces is None else pieces
        if self.count < 1:
            raise ValueError(f"there cannot be {pieces} pieces; give 1 or more")
        self.executor, self.question, self.settings = executor, question, settings
        self.is_shrinking = bool(question["smallest"])
        self.best: Pattern | None = None
        self.best_partial: Pattern | None = None
        self.known: set[bytes] = set()
        self.ready: deque[Pattern] = deque()
        self.waiting: list[Task] = []
        self.running: dict[Future[Done], Task] = {}
        self.ask(question["max_population"], bool(question["all"]) and not self.is_shrinking)

    def ask(self, most: object, wants_all: bool) -> None:
        question = {**self.question, "max_population": most, "smallest": False, "all": wants_all}
        self.drop()
        self.waiting = [Task(question, (index, self.count), self.settings) for index in range(self.count)]

    def drop(self) -> None:
        for future in self.running:
            future.cancel()
        self.waiting, self.running = [], {}

    def next(self, seconds: float | None) -> list[Pattern] | None:
        deadline = None if seconds is None else time.monotonic() + seconds
        try:
            while not self.ready and (self.waiting or self.running):
                while self.waiting:
                    task = replace(self.waiting[0], serial=uuid4().hex)
                    self.running[self.executor.submit(work, task)] = task
                    del self.waiting[0]
                left = None if deadline is None else deadline - time.monotonic()
                if left is not None and left <= 0:
                    return None
                for future in list(wait(self.running, left, FIRST_COMPLETED).done)[:1]:
                    self.take(future)
        finally:
            # After an error or a timeout the caller may never ask again, so tasks are taken back.
            if not self.ready:
                self.waiting += [self.running.pop(future) for future in list(self.running) if future.cancel()]
        return [self.ready.popleft()] if self.ready else []

    def take(self, future: Future[Done]) -> None:
        task = self.running.pop(future)
        try:
            done = future.result()
        except BaseException:
            # Without this piece the others would prove nothing.
            self.waiting.append(task)
            raise
        self.waiting += [done.rest] if done.rest else []
        self.best_partial = self.best_partial if done.partial is None else done.partial
        for key, pattern in done.solutions:
            if key in self.known:
                continue
            self.best = pattern
            if self.is_shrinking:
                self.ask(pattern.population - 1, False)
                return
            self.known.add(key)
            self.ready.append(pattern)
            if not task.question["all"]:
                self.drop()
        if self.is_shrinking and self.best is not None and not self.waiting and not self.running:
            self.is_shrinking = False
            if self.question["all"]:
                self.ask(self.best.population, True)
            else:
                self.ready.append(self.best)

    def outcome(self) -> str:
        return "stopped" if self.waiting or self.running else "none" if self.best is None else "found"

    def partial(self) -> Pattern | None:
        return self.best_partial if self.best is None else self.best
