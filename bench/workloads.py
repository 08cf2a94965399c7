"""What the contenders are asked to compute."""

import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Protocol

from process import run
from programs import LIFE


class Workload(Protocol):
    """Equal workloads must end with equal populations."""

    @property
    def generations(self) -> int: ...

    @property
    def work(self) -> float:
        """Its size, by which the speeds on different workloads are compared."""

    def speed(self, seconds: float) -> str:
        """A time, in the terms that suit this work."""

    def world_options(self) -> list[str]:
        """The arguments that give `life` this world."""

    def file(self) -> Path:
        """The same world as a pattern file, for peers."""

    def shortened(self) -> "Workload":
        """A version for --quick."""


@dataclass(frozen=True)
class Soup:
    """A bounded grid, half of whose cells start alive."""

    width: int
    height: int
    generations: int
    edges: str = "dead"
    rule: str = "B3/S23"

    @property
    def size(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def work(self) -> float:
        return self.width * self.height * self.generations

    def speed(self, seconds: float) -> str:
        return f"{self.work / seconds / 1e9:.3g} G cells/s"

    def world_options(self) -> list[str]:
        return ["--random", self.size, "--seed", "1", "--edges", self.edges, "--rule", self.rule]

    def file(self) -> Path:
        path = scratch_folder() / f"{self.size}-{self.edges}-{self.rule.replace('/', '')}.rle"
        if not path.exists():
            run(LIFE.path, "run", *self.world_options(), "-o", path)
        return path

    def shortened(self) -> "Soup":
        return replace(self, generations=max(1, self.generations // 10))


def scratch_folder() -> Path:
    """A folder that is removed when the harness ends."""
    return Path(_scratch().name)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="lifework-bench-")
