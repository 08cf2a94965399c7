"""Conway's Game of Life, fast and exact.

>>> import lifework as lw
>>> world = lw.World.random(width=512, height=512, density=0.35, seed=1)
>>> world.advance(1000)
>>> world.to_numpy().shape
(512, 512)
>>> lw.World.load("r-pentomino").identify().lifespan
1103
"""

from . import _native
from ._algebra import Match, Rect
from ._census import Census, Soup, census, census_of
from ._check import Diagnosis, check, check_program, check_programs
from ._check_step import check_step
from ._explore import explore
from ._identity import Cycle, Identity, Mechanism, Place
from ._rules import RuleFacts, rules
from ._search import Search, search
from ._series import Settled
from ._step import step
from ._sweep import Rows, sweep, sweep_series
from ._world import Pattern, World, patterns

__version__ = _native.VERSION
__all__ = [
    "Census",
    "Cycle",
    "Diagnosis",
    "Identity",
    "Match",
    "Mechanism",
    "Pattern",
    "Place",
    "Rect",
    "Rows",
    "RuleFacts",
    "Search",
    "Settled",
    "Soup",
    "World",
    "census",
    "census_of",
    "check",
    "check_program",
    "check_programs",
    "check_step",
    "explore",
    "patterns",
    "rules",
    "search",
    "step",
    "sweep",
    "sweep_series",
]
