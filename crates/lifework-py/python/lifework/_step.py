"""Advancing a whole stack of arrays."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._keywords import Folders, PathName, Settings, Unpack
from ._world import World


def step(
    cells: ArrayLike,
    generations: int = 1,
    rule: PathName | None = None,
    edges: str | None = None,
    *,
    rule_folder: Folders | None = None,
    **settings: Unpack[Settings],
) -> NDArray[Any]:
    """Advances each grid of an array of shape (..., height, width), into a new one of that shape and type.

    The cells are as `World.from_numpy` takes them, and each grid has edges of its own, which by default wrap.
    """
    stack = _arrays.grids(cells, is_stack=True)
    if edges == "none":
        raise ValueError("an array cannot hold the infinite plane; give other edges, or use a World")
    *counts, height, width = stack.shape
    grid = World(rule=rule, rule_folder=rule_folder, size=(width, height), edges=edges, **settings)
    _native.check_memory(
        settings, min(stack.size * (stack.itemsize + 1), 2**64 - 1), f"a stack of shape {stack.shape}"
    )
    if grid.states > 2:
        if stack.dtype.kind == "b" or (stack.dtype == np.int8 and grid.states > 128):
            raise ValueError(f"{stack.dtype} cannot hold the {grid.states} states of {grid.rule}; use uint8")
        later = grid._inner.advance_stack(_arrays.states(stack).tobytes(), math.prod(counts), generations)
        return np.frombuffer(later, np.uint8).reshape(stack.shape).astype(stack.dtype)
    later = grid._inner.advance_stack(_arrays.bits(stack, grid.rule), math.prod(counts), generations)
    bits = np.unpackbits(np.frombuffer(later, np.uint8), count=stack.size, bitorder="little").reshape(
        stack.shape
    )
    return bits.view(stack.dtype) if stack.itemsize == 1 else bits.astype(stack.dtype)
