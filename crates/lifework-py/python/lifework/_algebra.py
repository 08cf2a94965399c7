"""The calls of a `Pattern` that need no `World`: moving, turning, combining and searching it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import _native
from ._keywords import Folders, PathName, Self, rule_search


class Rect(NamedTuple):
    """A rectangle of cells, by its top left cell and its size."""

    x: int
    y: int
    width: int
    height: int


class Match(NamedTuple):
    """Where a needle stands: it is `needle.advanced(phase).transform(transform).at(x, y)`."""

    x: int
    y: int
    transform: str
    phase: int


class Algebra:
    __slots__ = ("_inner",)
    _inner: _native.Pattern

    def __init__(self) -> None:
        """The empty pattern."""
        self._inner = _native.Pattern.from_states([])

    @classmethod
    def _of(cls, native: _native.Pattern) -> Self:
        pattern = object.__new__(cls)
        pattern._inner = native
        return pattern

    @classmethod
    def from_coords(cls, cells: Iterable[Sequence[int]], rule: PathName | None = None) -> Self:
        """The cells at each (x, y), or (x, y, state)."""
        listed = [(*cell, 1) if len(cell) == 2 else tuple(cell) for cell in cells]
        pattern = cls._of(_native.Pattern.from_states(listed))
        return pattern if rule is None else pattern.with_rule(rule)

    def with_rule(self, rule: PathName, *, rule_folder: Folders | None = None) -> Self:
        """The same cells under another rule. A two-state rule drops the marks of History and Super."""
        return self._of(self._inner.with_rule(rule, rule_search(rule_folder)))

    @property
    def rule(self) -> str:
        return self._inner.rule()

    @property
    def population(self) -> int:
        return self._inner.population()

    @property
    def bounds(self) -> Rect | None:
        """The box of the live cells, if there are any."""
        bounds = self._inner.bounds()
        return bounds and Rect(*bounds)

    def coords(self) -> list[tuple[int, int]]:
        """The (x, y) of each live cell, in reading order."""
        return self._inner.coords()

    def states(self) -> list[tuple[int, int, int]]:
        """The (x, y, state) of each live cell and each mark of History and Super, in reading order."""
        return self._inner.states()

    def state(self, x: int, y: int) -> int:
        return self._inner.state(x, y)

    def shift(self, dx: int, dy: int) -> Self:
        """The pattern moved right and down."""
        return self._of(self._inner.shift(dx, dy))

    def at(self, x: int, y: int) -> Self:
        """The pattern moved so that the top left corner of its box is here."""
        return self._of(self._inner.at(x, y))

    def transform(self, name: str) -> Self:
        """The pattern turned or reflected. The top left corner of its box stays.

        The names are `identity`, `rot90` (clockwise), `rot180`, `rot270`, `flip-x` (left to right), `flip-y`,
        `transpose` and `anti-transpose`.
        """
        return self._of(self._inner.transform(name))

    def crop(self, *region: int | tuple[int, int, int, int]) -> Self:
        """Only the cells in a rectangle: x, y, width and height, or a tuple of them such as `bounds`."""
        numbers = [number for part in region for number in (part if isinstance(part, tuple) else (part,))]
        if len(numbers) != 4:
            raise TypeError("crop takes x, y, width and height")
        x, y, width, height = numbers
        return self._of(self._inner.crop((x, y, width, height)))

    def advanced(self, generations: int = 1, rule: PathName | None = None) -> Self:
        """What the pattern is after some generations on the plane, under its own rule or another."""
        return self._of((self if rule is None else self.with_rule(rule))._inner.advanced(generations))

    def components(self, reach: int = 1) -> list[Self]:
        """The groups of cells that touch, in reading order; or that are joined by steps of up to `reach`."""
        return [self._of(component) for component in self._inner.components(reach)]

    def find(self, needle: Algebra, *, any_orientation: bool = False, any_phase: bool = False) -> list[Match]:
        """Each place where the needle stands alone, with every other cell that touches it dead."""
        return [Match(*found) for found in self._inner.find(_native_of(needle), any_orientation, any_phase)]

    def replace(
        self, needle: Algebra, other: Algebra, *, any_orientation: bool = False, any_phase: bool = False
    ) -> Self:
        """The pattern with `other` in place of each match. An empty one removes them.

        `other` starts with its corner at that of the needle's box, and is advanced and transformed with it.
        """
        return self._of(
            self._inner.replace(_native_of(needle), _native_of(other), any_orientation, any_phase)
        )

    def __or__(self, other: Algebra) -> Self:
        return self._of(self._inner.union(other._inner)) if isinstance(other, Algebra) else NotImplemented

    def __and__(self, other: Algebra) -> Self:
        return (
            self._of(self._inner.intersection(other._inner)) if isinstance(other, Algebra) else NotImplemented
        )

    def __xor__(self, other: Algebra) -> Self:
        if not isinstance(other, Algebra):
            return NotImplemented
        return self._of(self._inner.symmetric_difference(other._inner))

    def __sub__(self, other: Algebra) -> Self:
        return (
            self._of(self._inner.difference(other._inner)) if isinstance(other, Algebra) else NotImplemented
        )

    def __eq__(self, other: object) -> bool:
        return self._inner.equals(other._inner) if isinstance(other, Algebra) else NotImplemented

    def __hash__(self) -> int:
        return self._inner.digest()

    def __bool__(self) -> bool:
        return self.population > 0

    def __repr__(self) -> str:
        return f"<Pattern {self.rule}, population {self.population}, {self.bounds}>"


def _native_of(pattern: Algebra) -> _native.Pattern:
    if not isinstance(pattern, Algebra):
        raise TypeError(f"{pattern!r} is no Pattern; make one with Pattern.load or Pattern.parse")
    return pattern._inner
