"""Finding patterns, or proving that there are none."""

from __future__ import annotations

import os
import time
from concurrent.futures import Executor
from typing import Protocol

from . import _native, _pieces
from ._keywords import PathName
from ._search_pieces import Spread, start
from ._world import Pattern, World


class Source(Protocol):
    """A search in this process, or on an executor."""

    def next(self, seconds: float | None) -> list[Pattern] | None:
        """A list of the next solution, which is empty at the end. There is no list if the time runs out."""

    def outcome(self) -> str: ...

    def partial(self) -> Pattern | None: ...


class Local:
    def __init__(self, searching: _native.Searching, checkpoint: PathName | None) -> None:
        self.searching, self.checkpoint = searching, checkpoint

    def next(self, seconds: float | None) -> list[Pattern] | None:
        found = self.searching.next(self.checkpoint, seconds)
        return None if found is None else [Pattern._of(one) for one in found]

    def outcome(self) -> str:
        return self.searching.outcome()

    def partial(self) -> Pattern | None:
        best = self.searching.partial()
        return None if best is None else Pattern._of(best)


class Search:
    """An iterator of the solutions, which works only until it has the next one.

    It ends only when the answer is complete, so one that gives nothing has proved that there is nothing.
    After Ctrl-C or a `TimeoutError` it can be asked again, and goes on from where it was.
    """

    def __init__(self, source: Source, timeout: float | None) -> None:
        self._source, self._timeout, self._spent = source, timeout, 0.0

    def __iter__(self) -> Search:
        return self

    def __next__(self) -> Pattern:
        began = time.monotonic()
        found = self._source.next(None if self._timeout is None else self._timeout - self._spent)
        if found is None:
            self._spent = 0.0
            raise TimeoutError(f"the search has stopped after {self._timeout} s, and proves nothing")
        self._spent += time.monotonic() - began
        if not found:
            raise StopIteration
        return found[0]

    @property
    def outcome(self) -> str:
        """`found`, `none`, or `stopped` while the answer is not complete."""
        return self._source.outcome()

    @property
    def partial(self) -> Pattern | None:
        """The best or latest solution so far, or else the best partial result."""
        return self._source.partial()


def search(
    *,
    period: int | None = None,
    size: tuple[int, int] | None = None,
    move: tuple[int, int] | None = None,
    width: int | None = None,
    symmetry: str = "C1",
    parent: Pattern | PathName | None = None,
    margin: int | None = None,
    generations: int | None = None,
    template: PathName | None = None,
    max_population: int | None = None,
    smallest: bool = False,
    all: bool = False,
    rule: str | None = None,
    timeout: float | None = None,
    checkpoint: PathName | None = None,
    executor: Executor | None = None,
    pieces: int | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
) -> Search:
    """Looks for one solution, the `smallest`, or `all`. The keywords are the options of `life search`.

    Give a `period` with a `size` or a `width`; or the pattern whose `parent` is wanted; or a `template`,
    which is a file or a text of several lines. With an `executor`, the work is cut into `pieces`.
    """
    if sum(choice is not None for choice in (size, width, parent, template)) != 1:
        raise ValueError("give one of these: size=(W, H), width=W, parent=PATTERN or template=TEXT")
    _pieces.refuse_checkpoint(executor, checkpoint)
    is_text = isinstance(template, str) and "\n" in template
    question: dict[str, object] = {
        "size": size,
        "width": width,
        "parent": parent if parent is None or isinstance(parent, Pattern) else _child(parent, rule),
        "template_text": template if is_text else None,
        "template_file": None if is_text or template is None else os.path.abspath(template),
        "rule": rule,
        "period": period,
        "shift": move,
        "symmetry": symmetry,
        "margin": margin,
        "generations": generations,
        "max_population": max_population,
        "smallest": bool(smallest),
        "all": bool(all),
    }
    settings: dict[str, object] = {"threads": threads, "max_memory": max_memory}
    # Mistakes show here, and not on a worker.
    searching = start(question, (0, 1), settings)
    if executor is None:
        return Search(Local(searching, checkpoint), timeout)
    return Search(Spread(executor, question, {**settings, "threads": threads or 1}, pieces), timeout)


def _child(name: PathName, rule: str | None) -> Pattern:
    world = World.load(name) if rule is None else World.load(name, rule=rule)
    if world.edges != "none" or world.noise or world.synchrony != 1:
        raise ValueError(
            f"{name} has edges or chance, and a parent is sought on the plane; give its .pattern"
        )
    return world.pattern
