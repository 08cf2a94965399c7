"""The Python package against the command, and the cost of passing arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

from contenders import Life, Outcome
from process import Finished, run
from programs import python_with
from rows import Limit, Ratio, Row
from workloads import Soup, Workload

SIDE = 4096
TIMER = Path(__file__).parent.parent / "python_timer.py"


def timed(*job: object) -> Finished:
    return run(python_with("lifework"), TIMER, SIDE, *job)


@dataclass(frozen=True)
class Package:
    threads: int
    set_up_seconds: ClassVar[float] = 0.3

    def measure(self, workload: Workload) -> Outcome:
        done = timed("advance", workload.generations, self.threads)
        seconds, population = done.find(r"^seconds (\S+)"), done.find(r"^population (\d+)")
        return Outcome("Python", float(seconds), int(population), done.peak_bytes)


def milliseconds(conversion: str) -> float:
    return 1000 * float(timed(conversion).find(r"^seconds (\S+)"))


def rows() -> Iterator[Row]:
    torus = Soup(SIDE, SIDE, generations=4000, edges="wrap")
    for threads, name in [(1, "one thread"), (2, "two threads")]:
        yield Ratio(f"advance, {name}", torus, Package(threads), Life(threads), floor=0.9, repeats=11)
    yield Limit("to_numpy", partial(milliseconds, "to_numpy"), 50, "ms", repeats=5)
    for array in ["bool,C", "uint8,F", "uint8,strided", "int64,C", "int64,F"]:
        yield Limit(
            f"from_numpy, {array.replace(',', ', ')}", partial(milliseconds, array), 50, "ms", repeats=5
        )
