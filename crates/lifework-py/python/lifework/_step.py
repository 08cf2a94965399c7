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
    keep_states: bool = False,
    **settings: Unpack[Settings],
) -> NDArray[Any]:
    """Advances each grid of an array of shape (..., height, width), into a new one of that shape and type.

    The cells are as `World.from_numpy` takes them, and each grid has edges of its own, which by default wrap.
    """
    stack = _arrays.grids(cells, is_stack=True)
    if edges == "none":
        raise ValueError("an array cannot hold the infinite plane; give other edges, or use a World")
    *counts, height, width = stack.shape
    grid = World(
        rule=rule,
        rule_folder=rule_folder,
        keep_states=keep_states,
        size=(width, height),
        edges=edges,
        **settings,
    )
    _native.check_memory(
        settings, min(stack.size * (stack.itemsize + 1), 2**64 - 1), f"a stack of shape {stack.shape}"
    )
    if grid.states > 2:
        if stack.dtype.kind == "b" or (stack.dtype == np.int8 and grid.states > 128):
            raise ValueError(f"{stack.dtype} cannot hold the {grid.states} states of {grid.rule}; use uint8")
        later = grid._inner.advance_stack(_arrays.states(stack).tobytes(), math.prod(counts), generations)
        return np.frombuffer(later, np.uint8).reshape(stack.shape).astype(stack.dtype)
    marked = {"rule": rule, "rule_folder": rule_folder, "keep_states": True}
    if rule is not None and _native.World.states_of(marked, settings) > 2 and stack.max(initial=0) > 1:
        raise ValueError(
            f"these cells have the marks of {rule}; give keep_states=True, or only the odd states"
        )
    # Bytes can be packed as they are, which spares a pass over them.
    is_bytes = stack.dtype.kind in "biu" and stack.itemsize == 1
    packed = np.packbits(stack if is_bytes else _arrays.live_cells(stack), axis=None, bitorder="little")
    later = grid._inner.advance_stack(packed.tobytes(), math.prod(counts), generations)
    bits = np.unpackbits(np.frombuffer(later, np.uint8), count=stack.size, bitorder="little").reshape(
        stack.shape
    )
    return bits.view(stack.dtype) if is_bytes else bits.astype(stack.dtype)
