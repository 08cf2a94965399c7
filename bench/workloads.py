"""What the contenders are asked to compute."""

import os
import shutil
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Protocol

from process import run, time_limit
from programs import LIFE, ROOT, Unavailable


class Workload(Protocol):
    """Equal workloads must end with equal populations."""

    @property
    def generations(self) -> int: ...

    @property
    def population(self) -> int | None:
        """The population at the end, where it is known."""

    @property
    def work(self) -> float:
        """The workload's size, by which the speeds on different workloads are compared."""

    def speed(self, seconds: float) -> str:
        """A time, in the terms that suit this work."""

    def world_options(self) -> list[str]:
        """The arguments that give `life` this world."""

    def file(self) -> Path:
        """This workload's world as a pattern file, for peers."""

    def shortened(self) -> "Workload":
        """A shorter version of this workload, for --quick."""


@dataclass(frozen=True)
class Soup:
    """A bounded grid, or a box on the plane, filled at random."""

    width: int
    height: int
    generations: int
    edges: str = "dead"
    rule: str = "B3/S23"
    population: int | None = None
    density: float = 0.5

    @property
    def size(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def work(self) -> float:
        return self.width * self.height * self.generations

    def speed(self, seconds: float) -> str:
        if self.edges == "none":
            return f"{seconds:.3g} s"
        return f"{self.work / seconds / 1e9:.3g} G cells/s"

    def world_options(self) -> list[str]:
        fill = ["--random", self.size, "--seed", "1", "--density", str(self.density)]
        return [*fill, "--edges", self.edges, "--rule", self.rule]

    def file(self) -> Path:
        path = scratch_folder() / f"{self.size}-{self.edges}-{self.density}-{self.rule.replace('/', '')}.rle"
        if not path.exists():
            with time_limit(None):
                run(LIFE.path, "run", *self.world_options(), "-o", path)
        return path

    def shortened(self) -> "Soup":
        return replace(self, generations=max(1, self.generations // 16), population=None)


@dataclass(frozen=True)
class PatternFile:
    """A pattern on the plane, from the folder that the setting PATTERNS names."""

    name: str
    generations: int
    population: int | None

    @property
    def work(self) -> float:
        return self.generations

    def speed(self, seconds: float) -> str:
        return f"{seconds:.3g} s"

    def world_options(self) -> list[str]:
        return [str(self.file())]

    def file(self) -> Path:
        path = Path(os.environ.get("PATTERNS", ROOT.parent / "shared/data/bench")) / self.name
        if not path.is_file():
            raise Unavailable(f"no {self.name}; set PATTERNS to its folder")
        return path

    def shortened(self) -> "PatternFile":
        # HashLife's time grows far more slowly than the number of generations.
        return replace(self, generations=2 ** (self.generations.bit_length() // 3), population=None)


@dataclass(frozen=True)
class GollyPattern(PatternFile):
    """One of the patterns that come with Golly, with all its states."""

    def world_options(self) -> list[str]:
        return [str(self.file()), "--rule-folder", str(golly_folder() / "Rules")]

    def file(self) -> Path:
        if path := next((golly_folder() / "Patterns").rglob(self.name), None):
            return path
        raise Unavailable(
            f"no {self.name}; set GOLLY_FILES to a folder or zip with Golly's Patterns and Rules"
        )


@cache
def golly_folder() -> Path:
    path = Path(os.environ.get("GOLLY_FILES", ROOT.parent / "shared/data/golly.zip"))
    if not path.is_file():
        return path
    shutil.unpack_archive(path, scratch_folder() / "golly", "zip")
    return scratch_folder() / "golly"


def scratch_folder() -> Path:
    """A folder that is removed when the harness ends."""
    return Path(_scratch().name)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="lifework-bench-")
