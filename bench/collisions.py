"""Places, runs and tests two-glider arrangements: `collisions.py lifework|lifelib COUNT`."""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from itertools import islice, product

GLIDER = "bo$2bo$3o!"
GENERATIONS = 256

# Gives the population of a glider with another, which is turned or not, advanced and moved.
Trial = Callable[[bool, int, int, int], int]


def with_lifework() -> Trial:
    glider = import_module("lifework").Pattern.parse(GLIDER)
    turned = [glider.transform("flip-x"), glider.transform("rot180")]
    others = [[other.advanced(phase) for phase in range(4)] for other in turned]
    return lambda is_head_on, phase, x, y: int(
        (glider | others[is_head_on][phase].shift(x, y)).advanced(GENERATIONS).population
    )


def with_lifelib() -> Trial:
    glider = (
        import_module("lifelib")
        .load_rules("b3s23", verify_version=False)
        .lifetree(n_layers=1)
        .pattern(GLIDER)
    )
    turned = [glider("flip_x", 2, 0), glider("rot180", 2, 2)]
    others = [[other[phase] for phase in range(4)] for other in turned]
    return lambda is_head_on, phase, x, y: int(
        (glider | others[is_head_on][phase].shift(x, y))[GENERATIONS].population
    )


def main() -> None:
    trial = {"lifework": with_lifework, "lifelib": with_lifelib}[sys.argv[1]]()
    arrangements = product(range(8, 58), range(-12, 13), (False, True), range(4))
    start, total = time.perf_counter(), 0
    for distance, offset, is_head_on, phase in islice(arrangements, int(sys.argv[2])):
        total += trial(is_head_on, phase, distance, offset + distance * is_head_on)
    print("seconds", time.perf_counter() - start)
    print("population", total)


if __name__ == "__main__":
    main()
