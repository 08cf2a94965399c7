"""Keyword arguments that several calls share."""

import sys
from typing import TypedDict

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
else:
    from typing_extensions import Unpack as Unpack


class Settings(TypedDict, total=False):
    """How a result is computed, which never changes it."""

    engine: str
    """`auto`, `dense`, `tiled`, `hashlife` or `reference`."""
    simd: str
    """`auto`, `avx512`, `avx2`, `neon` or `portable`."""
    threads: int
    """By default, one for each core."""
    max_memory: int
    """In bytes. By default, half of what is available."""


class Look(TypedDict, total=False):
    """How a world is drawn."""

    cell_size: int
    """In pixels. By default up to 24, for a picture about 800 across."""
    picture_size: tuple[int, int]
    region: tuple[int, int, int, int]
    """Only these cells: x, y, width and height."""
    grid_lines: bool
    theme: str
    """`light` or `dark`."""
