"""The loop that a sweep replaces: `numpy_sweep.py SIDE GRID...`, each grid a string of ones and zeros."""

import sys
import time

import numpy as np
from numpy.typing import NDArray


def lifespan(grid: NDArray[np.uint8]) -> int:
    seen: dict[bytes, int] = {}
    while (state := grid.tobytes()) not in seen:
        seen[state] = len(seen)
        rows = grid + np.roll(grid, 1, axis=0) + np.roll(grid, -1, axis=0)
        around = rows + np.roll(rows, 1, axis=1) + np.roll(rows, -1, axis=1) - grid
        grid = ((around == 3) | (around == 2) & (grid == 1)).astype(np.uint8)
    return seen[state]


if __name__ == "__main__":
    side = int(sys.argv[1])
    grids = [np.array(list(map(int, cells)), np.uint8).reshape(side, side) for cells in sys.argv[2:]]
    start = time.perf_counter()
    print("lifespans", sum(map(lifespan, grids)))
    print("seconds", time.perf_counter() - start)
