"""The module under whose name released pickles hold a `Pattern` or a `Match`."""

from ._algebra import Match
from ._world import Pattern

__all__ = ["Match", "Pattern"]
