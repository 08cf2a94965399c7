"""Statistics over many random grids."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

from . import _native, _pieces
from ._keywords import Folders, PathName, Settings, Unpack, rule_search

CELLS_A_PIECE = 50_000_000
RUN_COLUMNS, DENSITY_COLUMNS, SERIES_COLUMNS = _native.columns()


class Rows(list[dict[str, Any]]):
    """A list with a dictionary for each row, as `pandas.DataFrame` takes it. A missing figure is `None`."""

    seed: int
    """The seed that gives these rows again."""


@dataclass(frozen=True)
class Part:
    """Some runs of a sweep, as the native module reads them."""

    size: tuple[int, int]
    world: dict[str, object]
    settings: Settings
    densities: list[float]
    runs: int
    seed: int
    generations: int
    first_run: int = 0
    keeps_runs: bool = False
    has_series: bool = False
    every: int | None = None


def sweep(
    width: int,
    height: int,
    densities: float | Iterable[float] = 0.5,
    runs: int = 100,
    seed: int | None = None,
    *,
    rule: PathName | None = None,
    rule_folder: Folders | None = None,
    keep_states: bool = False,
    edges: str | None = None,
    generations: int = 1_000_000,
    per_run: bool = False,
    executor: Executor | None = None,
    pieces: int | None = None,
    **settings: Unpack[Settings],
) -> Rows:
    """Runs random grids, by default tori, until each recurs, and gives the rows of `life sweep`.

    Each density has `density`, `runs`, `settled`, `lifespan_mean`, `lifespan_sem`, `final_density_mean` and
    `final_density_sem`. With `per_run`, each run has `density`, `run`, `seed`, `lifespan`, `period` and
    `population`. A run has settled if its lifespan and period add up to `generations` or less.

    With an `executor`, the work is done there in about so many `pieces`, with the same result.
    """
    grid = {"rule": rule, "edges": edges, **rule_search(rule_folder, keep_states)}
    whole = Part((width, height), grid, settings, _listed(densities), runs, _or_fresh(seed), generations)
    groups = _results(replace(whole, keeps_runs=bool(per_run)), executor, pieces)
    if per_run:
        return _rows(RUN_COLUMNS, (run for group in groups for _, runs in group for run in runs), whole)
    return _rows(DENSITY_COLUMNS, (row for group in groups for row in _merged(group)[0]), whole)


def sweep_series(
    width: int,
    height: int,
    densities: float | Iterable[float] = 0.5,
    runs: int = 100,
    seed: int | None = None,
    *,
    rule: PathName | None = None,
    rule_folder: Folders | None = None,
    keep_states: bool = False,
    edges: str | None = None,
    generations: int = 1_000_000,
    every: int | None = None,
    executor: Executor | None = None,
    pieces: int | None = None,
    **settings: Unpack[Settings],
) -> Rows:
    """The live fraction against time in the runs of `sweep`: `density`, `generation`, `mean` and `sem`.

    It is measured from 0 to `generations`, at `every` so many, or by default at ten to a factor of ten.
    """
    grid = {"rule": rule, "edges": edges, **rule_search(rule_folder, keep_states)}
    whole = Part((width, height), grid, settings, _listed(densities), runs, _or_fresh(seed), generations)
    groups = _results(replace(whole, has_series=True, every=every), executor, pieces)
    return _rows(SERIES_COLUMNS, (row for group in groups for row in _merged(group)[1]), whole)


PartResult = tuple[str, Sequence[Sequence[object]]]


def run_part(part: Part) -> PartResult:
    return _native.sweep(part, False)


def _results(whole: Part, executor: Executor | None, pieces: int | None) -> list[list[PartResult]]:
    """Groups of results in the order of their densities, each in the order of its runs."""
    if executor is None:
        return [[run_part(whole)]]
    _native.sweep(whole, True)
    runs_a_piece = max(1, CELLS_A_PIECE // (int(whole.size[0]) * int(whole.size[1])))
    cuts = _pieces.cut(int(whole.runs), runs_a_piece, pieces, share=len(whole.densities))
    settings: Settings = {"threads": 1, **whole.settings}
    parts = [
        replace(whole, settings=settings, densities=[density], first_run=cut.start, runs=len(cut))
        for density in whole.densities
        for cut in cuts
    ]
    results = _pieces.spread(executor, run_part, parts)
    return [results[start : start + len(cuts)] for start in range(0, len(results), len(cuts))]


def _merged(group: list[PartResult]) -> tuple[list[Any], list[Any]]:
    first, *others = (ensemble for ensemble, _ in group)
    return _native.ensemble_rows(first, others)


def _rows(columns: Sequence[str], rows: Iterable[Sequence[object]], whole: Part) -> Rows:
    table = Rows(dict(zip(columns, row, strict=True)) for row in rows)
    table.seed = int(whole.seed)
    return table


def _listed(densities: float | Iterable[float]) -> list[float]:
    listed = densities if isinstance(densities, Iterable) and not isinstance(densities, str) else [densities]
    return [float(density) for density in listed]


def _or_fresh(seed: int | None) -> int:
    return _native.fresh_seed() if seed is None else seed
