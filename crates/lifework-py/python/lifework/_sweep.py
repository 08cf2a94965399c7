"""Statistics over many random grids."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, TypeVar, cast

from . import _native, _pieces
from ._keywords import Folders, PathName, Settings, Unpack, rule_search

CELLS_A_PIECE = 50_000_000

Value = TypeVar("Value")


class Rows(list[dict[str, Any]]):
    """A list with a dictionary for each row, as `pandas.DataFrame` takes it. A missing figure is `None`."""

    seed: int
    """The seed that gives these rows again."""


@dataclass(frozen=True)
class Part:
    """Some runs of a sweep, as the native module reads them."""

    sizes: list[tuple[int, int]]
    rules: list[PathName]
    world: dict[str, object]
    settings: Settings
    densities: list[float]
    synchronies: list[float]
    noises: list[float]
    runs: int
    seed: int
    generations: int | None
    checkpoint: PathName | None
    cases: tuple[int, int] | None = None
    first_run: int = 0
    average_from: int | None = None
    keeps_runs: bool = False
    has_series: bool = False
    every: int | None = None
    follows: bool | None = None
    """Whether unsettled runs are followed past the limit, unless that is done where a median needs it."""


def sweep(
    width: int | Iterable[int],
    height: int | Iterable[int],
    densities: float | Iterable[float] = 0.5,
    runs: int = 100,
    seed: int | None = None,
    *,
    rule: PathName | Iterable[PathName] | None = None,
    rule_folder: Folders | None = None,
    edges: str | None = None,
    synchrony: float | Iterable[float] = 1.0,
    noise: float | Iterable[float] = 0.0,
    generations: int | None = None,
    average_from: int | None = None,
    per_run: bool = False,
    checkpoint: PathName | None = None,
    executor: Executor | None = None,
    pieces: int | None = None,
    **settings: Unpack[Settings],
) -> Rows:
    """Runs random grids, by default tori, until each recurs, and gives the rows of `life sweep`.

    Each density has `density`, `runs`, `settled`, `lifespan_mean`, `lifespan_sem`, `final_density_mean`,
    `final_density_sem`, `lifespan_median` and `seed`. With `per_run`, each run has `density`, `run`, `seed`,
    `lifespan`, `period`, `population` and `sweep_seed`. A run has settled if its lifespan and period add up
    to at most `generations`, by default a million. The mean lifespan is `None` unless every run settled, and
    the median unless over half did and the others cannot change it.

    The sides, `rule`, `synchrony` and `noise` can be lists too, and `rule` can be `all-life-like`. Every
    combination is run, with widths and heights in pairs, and the rows start with whichever of `size`, `rule`,
    `synchrony` and `noise` vary. No run settles under chance, which therefore needs `generations`.
    `average_from` adds the mean density and activity from that generation on: `density_mean` and
    `activity_mean`, each with its `_sem`.

    With an `executor`, the work is done there in about so many `pieces`, with the same result. Without,
    progress can be kept in a `checkpoint` file, from which the same call resumes.
    """
    whole = Part(
        _sizes(width, height),
        [] if rule is None else _listed(rule),
        {"edges": edges, **rule_search(rule_folder)},
        settings,
        _chances(densities),
        _chances(synchrony),
        _chances(noise),
        runs,
        _or_fresh(seed, checkpoint),
        generations,
        checkpoint,
    )
    whole = replace(
        whole, keeps_runs=bool(per_run), average_from=average_from, follows=False if per_run else None
    )
    cases, (run_columns, row_columns, _) = _native.sweep_outline(whole)
    groups = _results(whole, cases, row_columns, executor, pieces)
    if per_run:
        return _rows(run_columns, (run for group in groups for _, runs in group for run in runs), whole)
    return _rows(row_columns, (row for group in groups for row in _merged(group, is_series=False)), whole)


def sweep_series(
    width: int | Iterable[int],
    height: int | Iterable[int],
    densities: float | Iterable[float] = 0.5,
    runs: int = 100,
    seed: int | None = None,
    *,
    rule: PathName | Iterable[PathName] | None = None,
    rule_folder: Folders | None = None,
    edges: str | None = None,
    synchrony: float | Iterable[float] = 1.0,
    noise: float | Iterable[float] = 0.0,
    generations: int | None = None,
    every: int | None = None,
    checkpoint: PathName | None = None,
    executor: Executor | None = None,
    pieces: int | None = None,
    **settings: Unpack[Settings],
) -> Rows:
    """The live fraction against time in the runs of `sweep`: `density`, `generation`, `mean`, `sem`, `seed`.

    It is measured from 0 to `generations`, at `every` so many, or by default at ten to a factor of ten.
    """
    whole = Part(
        _sizes(width, height),
        [] if rule is None else _listed(rule),
        {"edges": edges, **rule_search(rule_folder)},
        settings,
        _chances(densities),
        _chances(synchrony),
        _chances(noise),
        runs,
        _or_fresh(seed, checkpoint),
        generations,
        checkpoint,
    )
    whole = replace(whole, has_series=True, every=every, follows=False)
    cases, (_, row_columns, columns) = _native.sweep_outline(whole)
    groups = _results(whole, cases, row_columns, executor, pieces)
    return _rows(columns, (row for group in groups for row in _merged(group, is_series=True)), whole)


PartResult = tuple[list[tuple[list[object], str]], list[list[object]]]
"""The labels and the ensemble of each case, and any runs."""


def run_part(part: Part) -> PartResult:
    return _native.sweep(part, part.keeps_runs)


def _results(
    whole: Part, cases: int, row_columns: Sequence[str], executor: Executor | None, pieces: int | None
) -> list[list[PartResult]]:
    """Groups of results in the order of their rows. The parts of a group differ only in their runs."""
    _pieces.refuse_checkpoint(executor, whole.checkpoint)
    if executor is None:
        return [[run_part(whole)]]
    whole = replace(whole, settings={"threads": 1, **whole.settings})
    runs_a_piece = max(1, CELLS_A_PIECE // max(int(width) * int(height) for width, height in whole.sizes))
    if cases > 1 and cases >= (pieces or _pieces.MOST // 4):
        blocks = _pieces.cut(cases, 1, pieces)
        parts = [replace(whole, cases=(block.start, block.stop)) for block in blocks]
        return [[result] for result in _pieces.spread(executor, run_part, parts)]
    cuts = _pieces.cut(int(whole.runs), runs_a_piece, pieces, share=cases * len(whole.densities))

    def in_pieces(rows: Sequence[Part], follows: bool) -> list[list[PartResult]]:
        parts = [
            replace(row, first_run=cut.start, runs=len(cut), follows=follows) for row in rows for cut in cuts
        ]
        results = _pieces.spread(executor, run_part, parts)
        return [results[start : start + len(cuts)] for start in range(0, len(results), len(cuts))]

    rows = [
        replace(whole, cases=(case, case + 1), densities=[density])
        for case in range(cases)
        for density in whole.densities
    ]
    groups = in_pieces(rows, follows=False)
    if whole.follows is None:
        # No piece can tell whether the median of the whole needs its unsettled runs to be followed.
        again = [place for place, group in enumerate(groups) if _lacks_median(group, row_columns)]
        for place, group in zip(
            again, in_pieces([rows[place] for place in again], follows=True), strict=True
        ):
            groups[place] = group
    return groups


def _lacks_median(group: list[PartResult], columns: Sequence[str]) -> bool:
    [figures] = _merged(group, is_series=False)
    row: dict[str, Any] = dict(zip(columns, figures, strict=True))
    return row["lifespan_median"] is None and 2 * row["settled"] > row["runs"]


def _merged(group: list[PartResult], is_series: bool) -> Iterator[list[object]]:
    for (labels, first), *others in zip(*(cases for cases, _ in group), strict=True):
        for row in _native.ensemble_rows(first, [ensemble for _, ensemble in others])[is_series]:
            yield labels + row


def _rows(columns: Sequence[str], rows: Iterable[Sequence[object]], whole: Part) -> Rows:
    table = Rows(dict(zip(columns, row, strict=True)) for row in rows)
    table.seed = int(whole.seed)
    return table


def _listed(values: Value | Iterable[Value]) -> list[Value]:
    is_single = isinstance(values, str | PathLike) or getattr(values, "ndim", None) == 0
    if isinstance(values, Iterable) and not is_single:
        listed = list(values)
        if not listed:
            raise ValueError("a sweep needs at least one density, and one value in each other list")
        return listed
    return [cast(Value, values)]


def _chances(values: float | Iterable[float]) -> list[float]:
    return [float(value) for value in _listed(values)]


def _sizes(width: int | Iterable[int], height: int | Iterable[int]) -> list[tuple[int, int]]:
    widths, heights = _listed(width), _listed(height)
    if 1 in (len(widths), len(heights)):
        return [(width, height) for width in widths for height in heights]
    if len(widths) != len(heights):
        raise ValueError(f"{len(widths)} widths do not pair with {len(heights)} heights")
    return list(zip(widths, heights, strict=True))


def _or_fresh(seed: int | None, checkpoint: PathName | None) -> int:
    if seed is None and checkpoint is not None:
        seed = _native.saved_sweep_seed(checkpoint)
    return _native.fresh_seed() if seed is None else seed
