"""The suites by name. Each is a function that lists its rows."""

from collections.abc import Callable, Iterable

from rows import Row
from suites import (
    analysis,
    bounded,
    browser,
    building,
    census,
    chaos,
    collection,
    experiments,
    far,
    gpu,
    marking,
    python,
    rules,
    scale,
    search,
    states,
)

SUITES: dict[str, Callable[[], Iterable[Row]]] = {
    "bounded": bounded.rows,
    "rules": rules.rows,
    "census": census.rows,
    "states": states.rows,
    "chaos": chaos.rows,
    "far": far.rows,
    "analysis": analysis.rows,
    "experiments": experiments.rows,
    "building": building.rows,
    "marking": marking.rows,
    "gpu": gpu.rows,
    "python": python.rows,
    "browser": browser.rows,
    "scale": scale.rows,
    # These are last because they swell the harness, below whose size no peak of memory reads.
    "search": search.rows,
    "collection": collection.rows,
}
