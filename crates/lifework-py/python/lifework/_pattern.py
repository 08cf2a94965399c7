"""Cells as a value, to build with and to search."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

# The two modules need each other, so each names the other's classes only when they are used.
from . import _native, _world
from ._identity import Identity
from ._keywords import Folders, PathName, Reading, Unpack, rule_search


class Match(NamedTuple):
    """Where a needle stands: it is `needle.advanced(phase).transform(transform).at(x, y)`."""

    x: int
    y: int
    transform: str
    phase: int


class Pattern:
    """Cells on the plane, with their states. It never changes, and it can be a key or a member of a set.

    `|`, `&`, `^` and `-` work as on sets of cells. Where both have a cell, `|` takes the right one's state
    and `&` the left one's. Two are equal if the same cells are in the same states.

    It remembers its rule and its comments, and what is made of two has the comments of both. Two that state
    different rules are refused, until `with_rule` gives them one. One that states none takes the other's.
    """

    __slots__ = ("_inner",)
    _inner: _native.Pattern

    def __init__(self) -> None:
        """The empty pattern."""
        self._inner = _native.Pattern.from_states([])

    @staticmethod
    def _of(native: _native.Pattern) -> Pattern:
        pattern = object.__new__(Pattern)
        pattern._inner = native
        return pattern

    @staticmethod
    def load(pattern: PathName, **options: Unpack[Reading]) -> Pattern:
        """The cells of a file, a built-in pattern or an apgcode. The keywords are those of `World.load`."""
        return _world.World.load(pattern, **options).pattern

    @staticmethod
    def parse(pattern: str | bytes, **options: Unpack[Reading]) -> Pattern:
        """The cells of a text. The keywords are those of `World.parse`."""
        return _world.World.parse(pattern, **options).pattern

    @staticmethod
    def from_coords(cells: Iterable[Sequence[int]], rule: PathName | None = None) -> Pattern:
        """The cells at each (x, y), or (x, y, state)."""
        listed = [(*cell, 1) if len(cell) == 2 else tuple(cell) for cell in cells]
        pattern = Pattern._of(_native.Pattern.from_states(listed))
        return pattern if rule is None else pattern.with_rule(rule)

    def with_rule(self, rule: PathName, *, rule_folder: Folders | None = None) -> Pattern:
        """The same cells under another rule. A two-state rule drops the marks of History and Super."""
        return self._of(self._inner.with_rule(rule, rule_search(rule_folder)))

    @property
    def rule(self) -> str:
        return self._inner.rule()

    @property
    def population(self) -> int:
        return self._inner.population()

    @property
    def bounds(self) -> _world.Rect | None:
        """The box of the live cells, if there are any."""
        bounds = self._inner.bounds()
        return bounds and _world.Rect(*bounds)

    def coords(self) -> list[tuple[int, int]]:
        """The (x, y) of each live cell, in reading order."""
        return self._inner.coords()

    def states(self) -> list[tuple[int, int, int]]:
        """The same, each with its state, and any marks of History and Super among them."""
        return self._inner.states()

    def state(self, x: int, y: int) -> int:
        return self._inner.state(x, y)

    def shift(self, dx: int, dy: int) -> Pattern:
        """Moved right and down."""
        return self._of(self._inner.shift(dx, dy))

    def at(self, x: int, y: int) -> Pattern:
        """Moved so that the top left corner of its box is here."""
        return self._of(self._inner.at(x, y))

    def transform(self, name: str) -> Pattern:
        """Turned or reflected. The top left corner of its box stays.

        The names are `identity`, `rot90` (clockwise), `rot180`, `rot270`, `flip-x` (left to right), `flip-y`,
        `transpose` and `anti-transpose`.
        """
        return self._of(self._inner.transform(name))

    def crop(self, *region: int | tuple[int, int, int, int]) -> Pattern:
        """Only the cells in a rectangle: x, y, width and height, or a tuple of them such as `bounds`."""
        numbers = [number for part in region for number in (part if isinstance(part, tuple) else (part,))]
        if len(numbers) != 4:
            raise TypeError("crop takes x, y, width and height")
        x, y, width, height = numbers
        return self._of(self._inner.crop((x, y, width, height)))

    def advanced(self, generations: int = 1, rule: PathName | None = None) -> Pattern:
        """What it is after some generations on the plane, under its own rule or another."""
        return self._of((self if rule is None else self.with_rule(rule))._inner.advanced(generations))

    def components(self, reach: int = 1) -> list[Pattern]:
        """The groups of cells that touch, in reading order; or that are joined by steps of up to `reach`."""
        return [self._of(component) for component in self._inner.components(reach)]

    def find(self, needle: Pattern, *, any_orientation: bool = False, any_phase: bool = False) -> list[Match]:
        """Each place where the needle stands alone, with every other cell that touches it dead."""
        return [Match(*found) for found in self._inner.find(_native_of(needle), any_orientation, any_phase)]

    def replace(
        self, needle: Pattern, other: Pattern, *, any_orientation: bool = False, any_phase: bool = False
    ) -> Pattern:
        """With `other` in place of each match. An empty one removes them.

        It starts with the corner of its box at that of the needle's, and is advanced and transformed with it.
        """
        return self._of(
            self._inner.replace(_native_of(needle), _native_of(other), any_orientation, any_phase)
        )

    def identify(self, generations: int | None = None, *, places: bool = False) -> Identity:
        """What it becomes on the plane; see `World.identify`."""
        return self.world().identify(generations, places=places)

    def world(self) -> _world.World:
        """A new world with these cells on the plane, to run, save or draw."""
        return _world.World._of(self._inner.world(), {})

    def __or__(self, other: Pattern) -> Pattern:
        return self._of(self._inner.union(other._inner)) if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: Pattern) -> Pattern:
        return (
            self._of(self._inner.intersection(other._inner)) if isinstance(other, Pattern) else NotImplemented
        )

    def __xor__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._inner.symmetric_difference(other._inner))

    def __sub__(self, other: Pattern) -> Pattern:
        return (
            self._of(self._inner.difference(other._inner)) if isinstance(other, Pattern) else NotImplemented
        )

    def __eq__(self, other: object) -> bool:
        return self._inner.equals(other._inner) if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return self._inner.digest()

    def __bool__(self) -> bool:
        return self.population > 0

    def __str__(self) -> str:
        return str(self.world())

    def __repr__(self) -> str:
        return f"<Pattern {self.rule}, population {self.population}, {self.bounds}>"

    def _repr_png_(self) -> bytes:
        return self.world()._repr_png_()

    def __getstate__(self) -> dict[str, _world.World]:
        return {"world": self.world()}

    def __setstate__(self, state: dict[str, _world.World]) -> None:
        self._inner = state["world"].pattern._inner


def _native_of(pattern: Pattern) -> _native.Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"{pattern!r} is no Pattern; make one with Pattern.load or Pattern.parse")
    return pattern._inner
