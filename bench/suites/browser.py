"""The page, in Chromium."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import ClassVar

import machine
from contenders import Life, Outcome
from process import Finished, run
from programs import CHROMIUM, NODE, ROOT, Unavailable
from rows import Limit, Ratio, Row
from workloads import PatternFile, Soup, Workload

GEMINI = PatternFile("gemini.mc.gz", 2**16, population=847_373)
SOUP = Soup(2048, 2048, generations=10_000, edges="wrap")
SHORT_SOUP = Soup(2048, 2048, generations=2000)


def in_chromium(script: str, *arguments: object) -> Finished:
    if not (ROOT / "web/dist/index.html").exists():
        raise Unavailable("no page; run web/build")
    os.environ["CHROMIUM"] = str(CHROMIUM.path)
    return run(NODE.path, ROOT / "web/bench" / script, *arguments)


@dataclass(frozen=True)
class Browser:
    is_lifeviewer: bool = False
    set_up_seconds: ClassVar[float] = 3

    def measure(self, workload: Workload) -> Outcome:
        peer = [Path(os.environ.get("LIFEVIEWER", ""))] if self.is_lifeviewer else []
        if not all(script.is_file() for script in peer):
            raise Unavailable("no LifeViewer; set LIFEVIEWER")
        done = in_chromium("time.js", workload.file(), workload.generations, *peer)
        seconds, population = done.find(r"^seconds (\S+)"), done.find(r"^population (\d+)")
        return Outcome("LifeViewer" if peer else "the page", float(seconds), int(population), done.peak_bytes)


@cache
def visit(pattern: Path) -> Finished:
    return in_chromium("answer.js", pattern)


def figure(workload: Workload, name: str, scale: float) -> float:
    return scale * float(visit(workload.file()).find(rf"^{name} (\S+)"))


def rows() -> Iterator[Row]:
    yield Ratio("2048x2048 soup, native", SOUP, Browser(), Life(), floor=0.25, goal=0.4)
    if machine.has_feature("avx512f"):
        yield Ratio("2048x2048 soup, native, AVX2", SOUP, Browser(), Life(options=("--simd", "avx2")))
    for name, rule, floor, goal in [("HighLife", "B36/S23", 0.6, 0.85), ("tlife", "B3/S2-i34q", 0.3, 0.5)]:
        soup = replace(SOUP, rule=rule)
        yield Ratio(
            f"2048x2048 soup, {name}", soup, Browser(), Browser(), floor, goal, baseline_workload=SOUP
        )
    yield Ratio(
        "2048x2048 soup, LifeViewer", SHORT_SOUP, Browser(), Browser(True), floor=3, goal=10, repeats=3
    )
    yield Ratio("gemini, native", GEMINI, Browser(), Life(), floor=0.33, goal=0.7, repeats=3)
    yield Limit("download before the first frame, gzipped", partial(figure, SOUP, "bytes", 1e-3), 1000, "kB")
    workloads: dict[str, Workload] = {"2048x2048 soup": SOUP, "gemini": GEMINI}
    for name, workload in workloads.items():
        yield Limit(
            f"{name}, the worker's answer in a long step", partial(figure, workload, "seconds", 1e3), 50, "ms"
        )
