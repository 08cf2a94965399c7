"""Checking a function that computes one generation."""

import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from . import _native
from ._check import Diagnosis, diagnosis
from ._keywords import Settings, Unpack

SQUARE = (32, 32)
FORMS: dict[str, Callable[[list[list[bool]]], object]] = {
    "a NumPy array": lambda cells: np.array(cells, dtype=int),
    "a list of lists": lambda cells: [[int(cell) for cell in row] for row in cells],
    "a NumPy array of booleans": lambda cells: np.array(cells, dtype=bool),
}


class Stepper:
    """Calls a student's function on grids in one form, and turns what it returns into rows of cells."""

    def __init__(self, function: Callable[[Any], object], form: str) -> None:
        self.function, self.form = function, form
        self.latest: tuple[list[list[bool]], object] | None = None

    def __call__(self, cells: list[list[bool]]) -> list[list[bool]] | str:
        # A function gets its own result back, as in its author's loop, so that a grid that it reuses shows.
        grid = self.latest[1] if self.latest and self.latest[0] == cells else FORMS[self.form](cells)
        self.latest = None
        try:
            result = self.function(grid)
        except Exception as error:
            frames = error.__traceback__.tb_next if error.__traceback__ else None
            return "".join(traceback.format_exception(type(error), error, frames))
        result = grid if result is None else result
        try:
            states = np.array(result, dtype=float, ndmin=2)
        except (TypeError, ValueError):
            return f"it returns a {type(result).__name__} that is no grid of numbers with rows of one length"
        if states.ndim != 2 or not np.isin(states, (0, 1)).all():
            return "it returns something other than rows of 0 and 1"
        self.latest = ((states == 1).tolist(), result)
        return self.latest[0]


def check_step(
    function: Callable[[Any], object],
    *,
    rule: str | None = None,
    size: tuple[int, int] | None = None,
    edges: str = "wrap",
    **settings: Unpack[Settings],
) -> Diagnosis:
    """Says whether a function that computes the next generation is right and, if not, why.

    It takes a grid of 0 and 1, indexed by row and then column, and returns the next one or changes its
    argument. It has to be right for NumPy arrays or for lists of lists. If it works at only one size, give
    that as (width, height).
    """
    if not callable(function):
        raise TypeError(f"give the function itself, and not a {type(function).__name__}")

    def best_at(size: tuple[int, int] | None) -> Diagnosis:
        grid, found = {"rule": rule, "size": size, "edges": edges}, []
        for form in FORMS:
            verdict = diagnosis(_native.check_step(Stepper(function, form), grid, settings))
            found.append(replace(verdict, summary=f"given {form}, {verdict.summary}"))
            if verdict:
                return found[-1]
        return min(found, key=lambda verdict: (verdict.verdict == "failed", verdict.cause is None))

    found = best_at(size)
    if found or size is not None:
        return found
    if square := best_at(SQUARE):
        summary = f"it is right on a square grid, but on others: {found.summary}"
        return replace(square, verdict="incomplete", summary=summary, details=found.details)
    return found
