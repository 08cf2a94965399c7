"""Arrays of cells as rows of bits, least significant bit leftmost, which is how the library takes them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def grids(array: ArrayLike, is_stack: bool) -> NDArray[Any]:
    cells = np.asarray(array)
    if cells.ndim < 2 or (cells.ndim > 2 and not is_stack) or 0 in cells.shape[-2:]:
        shape = "(..., height, width)" if is_stack else "(height, width)"
        raise ValueError(f"cells need a shape of {shape}, each at least 1, and not {cells.shape}")
    if np.ma.is_masked(array):
        raise ValueError("masked cells are neither alive nor dead; fill them first")
    return cells


def states(cells: NDArray[Any]) -> NDArray[np.uint8]:
    if cells.dtype.kind not in "biuf" or not ((cells >= 0) & (cells <= 255) & (cells % 1 == 0)).all():
        raise ValueError("states must be whole numbers from 0 to 255")
    return cells.astype(np.uint8, copy=False)


def live_cells(cells: NDArray[Any], rule: str, piece: slice | None = None) -> NDArray[np.bool_]:
    """The cells of a rule with two states, or a piece of them in reading order.

    Any number but 0 and 1 is refused, since it may mean either.
    """
    some = cells.reshape(-1)[piece] if piece else cells
    if cells.dtype.kind == "b":
        return some
    if cells.dtype.kind not in "iuf":
        raise ValueError(f"cells must be bool, or numbers that are 0 or 1, and these are {cells.dtype}")
    # As unsigned numbers the negative ones are large, so one pass finds both kinds.
    if cells.dtype.kind == "f" or some.view(cells.dtype.str.replace("i", "u")).max(initial=0) > 1:
        strays = (some != 0) & (some != 1)
        if strays.any():
            index = strays.argmax() + (piece.start if piece else 0)
            place = tuple(map(int, np.unravel_index(index, cells.shape)))
            raise ValueError(
                f"the cell at {place} is {cells[place]}, but under {rule} a cell is 0 or 1; "
                "say which are alive, as in cells > 0, or give a rule with more states"
            )
    return some.view(np.bool_) if cells.itemsize == 1 else some.astype(np.bool_)


def bits(cells: NDArray[Any], rule: str) -> bytes:
    """Live cells as one run of bits. Each piece is checked and packed while it is still in the cache."""
    cells, length = np.ascontiguousarray(cells), (1 << 19) // cells.itemsize // 8 * 8
    pieces = (slice(start, start + length) for start in range(0, max(cells.size, 1), length))
    return b"".join(np.packbits(live_cells(cells, rule, piece), bitorder="little").data for piece in pieces)


def state(value: object) -> int:
    """One cell's state, from a bool or a whole number of any of Python's or NumPy's types."""
    number = np.asarray(value)
    if number.ndim > 0 or not (isinstance(value, int) or number.dtype.kind in "biuf"):
        raise TypeError(f"a cell's state is a bool or a whole number, and not {value!r}")
    if not 0 <= number.item() <= 255 or number.item() % 1 != 0:
        raise ValueError(f"a cell cannot have state {value}; states are whole numbers from 0 to 255")
    return int(number.item())


def pack(cells: NDArray[np.bool_]) -> bytes:
    down, across = map(abs, cells.strides)
    if across <= down:
        return np.packbits(np.ascontiguousarray(cells), axis=1, bitorder="little").tobytes()
    # Where columns lie together in memory, packing them first leaves an eighth as much to turn round.
    packed = np.zeros((-(-cells.shape[1] // 8), cells.shape[0]), np.uint8)
    for bit in range(8):
        columns = cells.T[bit::8]
        packed[: len(columns)] |= columns * np.uint8(1 << bit)
    return packed.T.tobytes()


def unpack(rows: bytes, width: int, height: int) -> NDArray[np.uint8]:
    packed = np.frombuffer(rows, np.uint8).reshape(height, -(-width // 8))
    return np.unpackbits(packed, axis=1, count=width, bitorder="little")
