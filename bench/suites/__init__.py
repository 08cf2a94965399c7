"""The suites by name. Each is a function that lists its rows."""

from collections.abc import Callable, Iterable

from rows import Row
from suites import analysis, bounded, census, chaos, far, python, rules, scale

SUITES: dict[str, Callable[[], Iterable[Row]]] = {
    "bounded": bounded.rows,
    "rules": rules.rows,
    "census": census.rows,
    "chaos": chaos.rows,
    "far": far.rows,
    "analysis": analysis.rows,
    "python": python.rows,
    "scale": scale.rows,
}
