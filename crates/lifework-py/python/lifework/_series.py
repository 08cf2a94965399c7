"""The calls of a `World` that advance it and measure it on the way."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _native


class Settled(NamedTuple):
    """A lifespan and a period, which are both `None` if the world did not settle."""

    lifespan: int | None
    period: int | None


def _counts(series: list[int]) -> NDArray[Any]:
    return np.array(series, np.int64 if max(series, default=0) < 2**63 else object)


def _native_of(world: Series) -> _native.World:
    if not isinstance(world, Series):
        raise TypeError(f"expected a World, and not {type(world).__name__}")
    return world._inner


class Series:
    __slots__ = ("_inner",)
    _inner: _native.World

    def populations(self, generations: int, every: int = 1) -> NDArray[Any]:
        """Advances, and gives the population at the start, after every so many generations, and at the end.

        The array is of `int64`, or of Python's integers if one is too large for that.
        """
        return _counts(self._inner.populations(generations, every))

    def activity(self, generations: int) -> NDArray[Any]:
        """Advances, and gives for each new generation how many cells were born or died."""
        changes: NDArray[Any] = self.births_and_deaths(generations).sum(axis=1)
        return changes

    def births_and_deaths(self, generations: int) -> NDArray[Any]:
        """Advances, and gives both counts for each new generation, in an array of shape (generations, 2)."""
        return _counts(self._inner.activity(generations)).reshape(-1, 2)

    def distance(self, other: Series) -> int:
        """In how many cells another world of the same size differs."""
        return self._inner.distance(_native_of(other))

    def damage(self, other: Series, generations: int) -> NDArray[Any]:
        """Advances both worlds, and gives their `distance` at each new generation.

        A copy of a world under chance gets the same draws.
        """
        if other is self:
            raise ValueError("damage needs two worlds; make the other with copy()")
        return _counts(self._inner.damage(_native_of(other), generations))

    def settle(self, limit: int = 1_000_000) -> Settled:
        """Advances to the lifespan that `identify` would give, and returns it with the period.

        If the two add up to more than `limit`, it advances by that, and both are `None`.
        """
        return Settled(*self._inner.settle(limit) or (None, None))

    def trajectory(
        self, generations: int, every: int = 1, region: tuple[int, int, int, int] | None = None
    ) -> NDArray[np.uint8]:
        """Advances, and gives the cells at the start, after every so many generations, and at the end.

        The array has the shape (T, height, width). It shows the grid or `region`; an infinite one needs that.
        """
        if region is None and None in self._inner.grid()[:2]:
            raise ValueError("an infinite grid has no one shape; give region=(x, y, width, height)")
        x, y, width, height = map(operator.index, (self._inner.frame() or ()) if region is None else region)
        cells = self._inner.trajectory((x, y, width, height), generations, every)
        frames = -(-operator.index(generations) // operator.index(every)) + 1
        if self._inner.state_count() > 2:
            return np.frombuffer(cells, np.uint8).reshape(frames, height, width).copy()
        return _arrays.unpack(cells, width, frames * height).reshape(frames, height, width)
