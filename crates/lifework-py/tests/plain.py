"""Life in plain NumPy, against which the package is checked."""

import numpy as np


def step(cells, edges="wrap", birth=(3,), survival=(2, 3)):
    padded = np.pad(cells, 1, mode="wrap" if edges == "wrap" else "constant").astype(int)
    height, width = cells.shape
    around = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3)) - cells
    return np.where(cells, np.isin(around, survival), np.isin(around, birth)).astype(np.uint8)


def cycle(cells, edges="wrap"):
    """The lifespan, the period, and the population at the lifespan."""
    seen = {}
    while cells.tobytes() not in seen:
        seen[cells.tobytes()] = len(seen)
        cells = step(cells, edges)
    return seen[cells.tobytes()], len(seen) - seen[cells.tobytes()], cells.sum()


def soup(height, width, seed=1):
    return (np.random.default_rng(seed).random((height, width)) < 0.4).astype(np.uint8)
