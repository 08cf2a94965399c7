"""How each program is run, and how its answer is read.

Times cover stepping only, by the program's own clock, except where `life` is timed as a whole process.
"""

import json
import re
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Protocol

from process import BenchError, Failed, Finished, run, time_limit
from programs import BGOLLY, GOL_ENGINES, LIFE, LIFEALG, LIFELIB_PYTHON, LIFELIB_TILES, Unavailable
from workloads import Soup, Workload, golly_folder, scratch_folder

PEER_MEGABYTES = 8000


@dataclass(frozen=True)
class Outcome:
    name: str
    seconds: float
    population: int
    peak_bytes: int


class Contender(Protocol):
    set_up_seconds: ClassVar[float]
    """How long the program may take, beyond the time that counts, to start and to load a pattern."""

    def measure(self, workload: Workload) -> Outcome: ...


@dataclass(frozen=True)
class Life:
    threads: int | None = 1
    options: tuple[str, ...] = ()
    whole_process: bool = False
    set_up_seconds: ClassVar[float] = 0.05

    def measure(self, workload: Workload) -> Outcome:
        options = [*(["--threads", str(self.threads)] if self.threads else []), *self.options]
        job = [*workload.world_options(), "-n", workload.generations, "--format", "json", "--stats"]
        try:
            done = run(LIFE.path, "run", *job, *options)
        except Failed as failure:
            # A forced engine may refuse a world, or run out of memory on it.
            if "--engine" in options and failure.code in (1, 2):
                raise Unavailable(failure.output.strip().splitlines()[-1]) from failure
            raise
        seconds = done.seconds if self.whole_process else float(done.find(r"^step time: +(\S+) s"))
        report = json.loads(done.find(r"^(\{.*\})$"))
        # The peers count a cell in any state but 0, even one that is only a mark.
        population = sum(report["states"].values()) if "states" in report else report["population"]
        return Outcome(" ".join(["life", *options]), seconds, population, done.peak_bytes)


class Lifealg:
    """lifealg's fastest dense algorithm, on one thread."""

    set_up_seconds: ClassVar[float] = 1

    def measure(self, workload: Workload) -> Outcome:
        if not isinstance(workload, Soup) or (workload.edges, workload.rule) != ("dead", "B3/S23"):
            raise Unavailable("lifealg runs only B3/S23 within dead edges")
        if workload.width % 256:
            raise Unavailable("lifealg rounds widths up to a multiple of 256")
        # lifealg's first and last rows are never computed: they are the dead edge.
        grid = ["-w", workload.width, "-h", workload.height + 2]
        steps = ["-m", workload.generations, "-i", workload.generations]
        done = run(LIFEALG.path, "-f", workload.file(), *grid, *steps, "avx23")
        seconds, population = done.find(r"^Final pop .* time (\S+)"), done.find(r"^Final pop is (\d+)")
        return Outcome("lifealg avx23", float(seconds), int(population), done.peak_bytes)


@dataclass(frozen=True)
class Golly:
    algorithm: str = "QuickLife"
    steps: int = 1
    """The number of equal steps in which bgolly reaches the last generation."""
    whole_process: bool = False
    set_up_seconds: ClassVar[float] = 0.5

    def measure(self, workload: Workload) -> Outcome:
        if workload.generations % self.steps:
            raise Unavailable(f"the generations do not make {self.steps} equal steps")
        steps = ["-m", workload.generations, "-i", workload.generations // self.steps]
        memory = ["-M", PEER_MEGABYTES]
        rules = ["-s", f"{golly_folder() / 'Rules'}/"] if self.algorithm == "RuleLoader" else []
        done = run(BGOLLY.path, "-a", self.algorithm, "-b", *steps, *memory, *rules, workload.file())
        # On a bounded grid bgolly counts the cells after every generation, which is not stepping.
        steps_taken = re.findall(r"^(\S+) pop \S+\n(?=(\S+) [\d,]+$)", done.output, re.MULTILINE)
        if not steps_taken:
            raise BenchError(f"{done.command} printed no times")
        seconds = (
            done.seconds
            if self.whole_process
            else sum(float(end) - float(start) for start, end in steps_taken)
        )
        version, population = done.find(r"This is bgolly (\S+)"), done.find(r" pop ([\d,]+)$")
        name = f"Golly {version} {self.algorithm}" + (f" in {self.steps} steps" if self.steps > 1 else "")
        return Outcome(name, seconds, int(population.replace(",", "")), done.peak_bytes)


LIFELIB_SCRIPT = f"""
import sys, time, lifelib
rule = sys.argv[4]
layers = {{"n_layers": 1}} if rule == "b3s23" else {{}}
tree = lifelib.load_rules(rule, verify_version=False).lifetree(memory={PEER_MEGABYTES}, **layers)
pattern = tree.load(sys.argv[1], tempfile=sys.argv[3])
if rule != "b3s23":  # It does not step a pattern whose rule is in Golly's spelling.
    pattern = tree.pattern("") + pattern
start = time.perf_counter()
later = pattern[int(sys.argv[2])]
print("seconds", time.perf_counter() - start)
print("population", later.population)
"""


@dataclass(frozen=True)
class Lifelib:
    """lifelib's HashLife, from Python."""

    rule: str = "b3s23"
    set_up_seconds: ClassVar[float] = 1.5

    def measure(self, workload: Workload) -> Outcome:
        job = [workload.file(), workload.generations, scratch_folder() / "unpacked.mc", self.rule]
        compile_lifelib(self.rule)
        return lifelib_outcome("lifelib HashLife", run(LIFELIB_PYTHON.path, "-c", LIFELIB_SCRIPT, *job))


@cache
def compile_lifelib(rule: str) -> None:
    """Has lifelib compile itself for a rule before any timing, since that takes a minute."""
    try:
        with time_limit(None):
            run(LIFELIB_PYTHON.path, "-c", f"import lifelib; lifelib.load_rules('{rule}')")
    except Failed as failure:
        raise Unavailable("no working lifelib; set LIFELIB_PYTHON") from failure


@dataclass(frozen=True)
class LifelibTiles:
    set_up_seconds: ClassVar[float] = 0.5

    def measure(self, workload: Workload) -> Outcome:
        return lifelib_outcome(
            "lifelib tiles", run(LIFELIB_TILES.path, workload.file(), workload.generations)
        )


def lifelib_outcome(name: str, done: Finished) -> Outcome:
    seconds, population = done.find(r"^seconds (\S+)"), done.find(r"^population (\d+)")
    return Outcome(name, float(seconds), int(population), done.peak_bytes)


@dataclass(frozen=True)
class GolEngines:
    """The HashLife of gol_engines, with 3 GiB of tables, which take seconds to set up."""

    workers: int
    set_up_seconds: ClassVar[float] = 8

    def measure(self, workload: Workload) -> Outcome:
        if workload.generations.bit_count() != 1:
            raise Unavailable("gol_engines advances only by powers of two")
        job = [
            workload.file(),
            "-g",
            workload.generations.bit_length() - 1,
            "-o",
            scratch_folder() / "gol.mc",
        ]
        done = run(GOL_ENGINES.path, "update", *job, "-m", 3, "-w", self.workers, "--population")
        # gol_engines rounds to a tenth of a second, so 0.0 stands for anything up to 0.05.
        seconds = max(0.05, float(done.find(r"^Updated pattern .* in (\S+) secs")))
        population = re.sub(r"\D", "", done.find(r"^Population: (.*)"))
        return Outcome(f"gol_engines -w {self.workers}", seconds, int(population), done.peak_bytes)
