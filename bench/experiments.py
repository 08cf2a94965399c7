"""Times an experiment on one thread: `experiments.py JOB ours|baseline SIDE AMOUNT`.

Each prints its seconds, and an answer on which the two ways must agree.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

import lifework as lw

Cells = NDArray[np.uint8]
Timed = tuple[Callable[[], object], Callable[[], float]]
"""The work, and how to get its answer afterwards."""


def numpy_step(cells: Cells) -> Cells:
    rows = cells + np.roll(cells, 1, axis=-2) + np.roll(cells, -1, axis=-2)
    around = rows + np.roll(rows, 1, axis=-1) + np.roll(rows, -1, axis=-1) - cells
    later: Cells = ((around == 3) | (around == 2) & (cells == 1)).view(np.uint8)
    return later


def chance(synchrony: float, noise: float, is_ours: bool, side: int, generations: int) -> Timed:
    world = lw.World.random(side, side, seed=1, synchrony=synchrony, noise=noise, threads=1)
    if is_ours:
        return partial(world.advance, generations), lambda: world.population / side**2
    cells, random = world.to_numpy(), np.random.default_rng(1)

    def loop() -> None:
        for _ in range(generations):
            later, draws = numpy_step(cells), random.random(cells.shape, np.float32)
            cells[:] = later ^ (draws < noise) if noise else np.where(draws < synchrony, later, cells)

    return loop, lambda: float(cells.mean())


def stack(is_ours: bool, side: int, count: int) -> Timed:
    cells = np.random.default_rng(1).integers(2, size=(count, side, side), dtype=np.uint8)
    step: Callable[[Cells], Cells] = partial(lw.step, threads=1) if is_ours else numpy_step
    for _ in range(3):  # Training data is made again and again, so neither way is timed on fresh pages.
        step(cells)
    return partial(step, cells), lambda: float(step(cells).sum())


def activity(is_ours: bool, side: int, generations: int) -> Timed:
    world = lw.World.random(side, side, seed=1, threads=1)
    return partial(world.activity if is_ours else world.advance, generations), lambda: world.population


def damage(is_ours: bool, side: int, generations: int) -> Timed:
    world = lw.World.random(side, side, seed=1, threads=1)
    other = world.copy()
    other[0, 0] = not other[0, 0]
    if is_ours:
        return partial(world.damage, other, generations), lambda: world.distance(other)

    def advance_both() -> None:
        world.advance(generations)
        other.advance(generations)

    return advance_both, lambda: world.distance(other)


def settle(is_ours: bool, side: int, flips: int) -> Timed:
    """Flips beside live cells in turn, since one in empty space just dies."""
    ash = lw.World.random(side, side, seed=1, threads=1)
    ash.settle()
    rows, columns = np.nonzero(ash.to_numpy())
    worlds = []
    for cell in np.random.default_rng(1).integers(len(rows), size=flips):
        worlds.append(ash.copy())
        x, y = (int(columns[cell]) + 1) % side - side // 2, int(rows[cell]) - side // 2
        worlds[-1][x, y] = not ash[x, y]
    lifespans = [world.copy().settle().lifespan or 0 for world in worlds]

    def work() -> None:
        for world, lifespan in zip(worlds, lifespans, strict=True):
            if is_ours:
                world.settle()
            else:
                world.advance(lifespan)

    return work, lambda: sum(world.population for world in worlds)


JOBS: dict[str, Callable[[bool, int, int], Timed]] = {
    "synchrony": partial(chance, 0.9, 0),
    "noise": partial(chance, 1, 0.02),
    "step": stack,
    "activity": activity,
    "damage": damage,
    "settle": settle,
}

if __name__ == "__main__":
    job, way, side, amount = sys.argv[1:]
    work, answer = JOBS[job](way == "ours", int(side), int(amount))
    start = time.perf_counter()
    work()
    print("seconds", time.perf_counter() - start)
    print("answer", answer())
