"""Times one call of the Python package: `python_timer.py SIDE advance N THREADS`, or `SIDE CONVERSION`."""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import lifework as lw


def conversion(world: lw.World, name: str) -> Callable[[], object]:
    if name == "to_numpy":
        world.advance(1)
        return world.to_numpy
    dtype, order = name.split(",")
    cells = world.to_numpy().astype(dtype, order="F" if order == "F" else "C")
    if order == "strided":
        cells = np.repeat(cells, 2, axis=1)[:, ::2]
    return partial(lw.World.from_numpy, cells, edges="wrap")


if __name__ == "__main__":
    side, job, *numbers = sys.argv[1:]
    generations, threads = map(int, numbers or "00")
    world = lw.World.random(int(side), int(side), seed=1, threads=threads)
    call = partial(world.advance, generations) if job == "advance" else conversion(world, job)
    start = time.perf_counter()
    call()
    print("seconds", time.perf_counter() - start)
    print("population", world.population)
