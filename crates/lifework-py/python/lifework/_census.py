"""Counting the objects that random soups leave."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple

from . import _native, _pieces
from ._keywords import Settings, Unpack
from ._world import World

SOUPS_A_PIECE = 50_000


class Soup(NamedTuple):
    """One of apgsearch's random 16x16 patterns."""

    seed: str
    number: int

    def world(self, rule: str = "B3/S23") -> World:
        """Its cells, on the infinite plane."""
        return World._of(_native.soup(self.seed, self.number, rule), {})


@dataclass(frozen=True)
class Census:
    """The objects that some soups leave. It comes from `census` or from `Census.from_json`."""

    seed: str | None
    """`None` if soups of several were merged."""
    soups: int
    rule: str
    objects: dict[str, int]
    """The count for each apgcode, commonest first."""
    names: dict[str, str] = field(repr=False)
    """The common names of those objects that have one."""
    samples: dict[str, Soup] = field(repr=False)
    """For each apgcode, the first soup that leaves it."""
    growing: list[Soup]
    """These count as they stand at generation 36,000."""
    unsettled: list[Soup]
    """These reached a limit, and count for nothing."""
    _json: str = field(repr=False)

    @staticmethod
    def from_json(first: str, *others: str) -> Census:
        """Reads the JSON of `to_json` or of `life census`, and adds up any several."""
        text, names = _native.merge_censuses(first, others)
        fields = json.loads(text)
        return Census(
            seed=fields["seed"],
            soups=fields["soups"],
            rule=fields["rule"],
            objects=fields["objects"],
            names={apgcode: name for apgcode, name in zip(fields["objects"], names, strict=True) if name},
            samples=dict(zip(fields["samples"], _soups(fields["samples"].values()), strict=True)),
            growing=_soups(fields["growing"]),
            unsettled=_soups(fields["unsettled"]),
            _json=text,
        )

    def to_json(self) -> str:
        """What `life census --format json` prints."""
        return self._json

    def __add__(self, other: Census) -> Census:
        """The two together. Different rules, and any soup that is in both, are refused."""
        return self.from_json(self._json, other._json) if isinstance(other, Census) else NotImplemented


def census(
    seed: str | int | None = None,
    soups: int = 100_000,
    *,
    first: int = 0,
    rule: str = "B3/S23",
    executor: Executor | None = None,
    pieces: int | None = None,
    **settings: Unpack[Settings],
) -> Census:
    """Runs so many of a seed's soups, numbered from `first`, and counts what they leave.

    The rule has to be isotropic, and without birth on 0. Without a seed, the result has a fresh one. With
    an `executor`, the work is done there in so many `pieces`, with the same result.
    """
    if not isinstance(seed, str | int | Integral | None):
        raise ValueError(f"a seed is text or an integer, and not {seed!r}")
    seed = str(_native.fresh_seed() if seed is None else seed)
    # Searching no soups checks the arguments here, and not on a worker.
    _native.census(rule, seed, (first, first), settings)
    _native.census(rule, seed, (first + soups, first + soups), settings)
    if soups < 1:
        raise ValueError("a census needs at least one soup")
    first, soups = operator.index(first), operator.index(soups)
    if executor is None:
        return Census.from_json(search(rule, seed, settings, first, range(soups)))
    work = partial(search, rule, seed, {"threads": 1, **settings}, first)
    return Census.from_json(*_pieces.spread(executor, work, _pieces.cut(soups, SOUPS_A_PIECE, pieces)))


def search(rule: str, seed: str, settings: Settings, first: int, piece: range) -> str:
    return _native.census(rule, seed, (first + piece.start, first + piece.stop), settings)


def _soups(named: Iterable[dict[str, Any]]) -> list[Soup]:
    return [Soup(soup["seed"], soup["soup"]) for soup in named]
