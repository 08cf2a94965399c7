"""How each program is run, and how its answer is read. Times cover stepping only, by its own clock."""

import re
from dataclasses import dataclass
from typing import Protocol

from process import BenchError, run
from programs import BGOLLY, LIFE, LIFEALG, Unavailable
from workloads import Soup, Workload


@dataclass(frozen=True)
class Outcome:
    name: str
    seconds: float
    population: int
    peak_bytes: int


class Contender(Protocol):
    def measure(self, workload: Workload) -> Outcome: ...


@dataclass(frozen=True)
class Life:
    threads: int = 1
    options: tuple[str, ...] = ()

    def measure(self, workload: Workload) -> Outcome:
        options = ["--threads", str(self.threads), *self.options]
        job = [*workload.world_options(), "-n", workload.generations, "--format", "json", "--stats"]
        done = run(LIFE.path, "run", *job, *options)
        seconds, population = done.find(r"^step time: +(\S+) s"), done.find(r'"population":(\d+)')
        return Outcome(" ".join(["life", *options]), float(seconds), int(population), done.peak_bytes)


class Lifealg:
    """Its fastest dense algorithm, on one thread."""

    def measure(self, workload: Workload) -> Outcome:
        if not isinstance(workload, Soup) or (workload.edges, workload.rule) != ("dead", "B3/S23"):
            raise Unavailable("lifealg runs only B3/S23 within dead edges")
        if workload.width % 256:
            raise Unavailable("lifealg rounds widths up to a multiple of 256")
        # Its first and last rows are never computed: they are the dead edge.
        grid = ["-w", workload.width, "-h", workload.height + 2]
        steps = ["-m", workload.generations, "-i", workload.generations]
        done = run(LIFEALG.path, "-f", workload.file(), *grid, *steps, "avx23")
        seconds, population = done.find(r"^Final pop .* time (\S+)"), done.find(r"^Final pop is (\d+)")
        return Outcome("lifealg avx23", float(seconds), int(population), done.peak_bytes)


@dataclass(frozen=True)
class Golly:
    algorithm: str = "QuickLife"

    def measure(self, workload: Workload) -> Outcome:
        steps = ["-m", workload.generations, "-i", workload.generations]
        done = run(BGOLLY.path, "-a", self.algorithm, "-b", *steps, workload.file())
        # On a bounded grid it counts the cells after every generation, which is not stepping.
        steps_taken = re.findall(r"^(\S+) pop \S+\n(?=(\S+) [\d,]+$)", done.output, re.MULTILINE)
        if not steps_taken:
            raise BenchError(f"{done.command} printed no times")
        seconds = sum(float(end) - float(start) for start, end in steps_taken)
        version, population = done.find(r"This is bgolly (\S+)"), done.find(r" pop ([\d,]+)$")
        name = f"Golly {version} {self.algorithm}"
        return Outcome(name, seconds, int(population.replace(",", "")), done.peak_bytes)
