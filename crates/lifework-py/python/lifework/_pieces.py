"""Spreading numbered work over an executor."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from itertools import pairwise
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

FEWEST, MOST = 16, 1024


def refuse_checkpoint(executor: Executor | None, checkpoint: object) -> None:
    if executor is not None and checkpoint is not None:
        raise ValueError("a checkpoint is for one process, and cannot go with an executor; give only one")


def cut(count: int, usual_size: int, pieces: int | None, share: int = 1) -> list[range]:
    """`range(count)` in `pieces`: by default, enough to keep a cluster busy and few enough to list.

    If there are `share` such counts, this one gets its share of the pieces.
    """
    if pieces is None:
        pieces = max(FEWEST, min(MOST, share * count // usual_size))
    if pieces < 1:
        raise ValueError(f"there cannot be {pieces} pieces; give 1 or more")
    pieces = min(count, -(-pieces // share))
    return [range(*ends) for ends in pairwise(count * piece // pieces for piece in range(pieces + 1))]


def spread(
    executor: Executor,
    work: Callable[[Piece], Result],
    pieces: Sequence[Piece],
    finished: list[Result] | None = None,
) -> list[Result]:
    """The results in order. After an error or Ctrl-C, the pieces that have not started are cancelled.

    Whatever happens, the results that there are by then are added to `finished`.
    """
    futures = []
    try:
        for piece in pieces:
            futures.append(executor.submit(work, piece))
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
        if finished is not None:
            done = [future for future in futures if future.done() and not future.cancelled()]
            finished.extend(future.result() for future in done if future.exception() is None)
