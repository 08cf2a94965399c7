"""Finding `life` and its peers."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Unavailable(Exception):
    """A row cannot be measured on this machine. The rest still are."""


@dataclass(frozen=True)
class Program:
    setting: str
    """The environment variable that gives the program's path."""
    default: str
    """The program's path if that variable is not set, or a name to look for on PATH."""

    def find(self) -> Path | None:
        found = shutil.which(os.environ.get(self.setting, self.default))
        return Path(found) if found else None

    @property
    def path(self) -> Path:
        if found := self.find():
            return found
        raise Unavailable(f"no {Path(self.default).name}; set {self.setting}")


LIFE = Program("LIFE", str(ROOT / "target/release/life"))
LIFEALG = Program("LIFEALG", "lifealgo")
BGOLLY = Program("BGOLLY", "bgolly")
LIFELIB_PYTHON = Program("LIFELIB_PYTHON", "python3")
LIFELIB_TILES = Program("LIFELIB_TILES", "lifelib-tiles")
GOL_ENGINES = Program("GOL_ENGINES", "gol_engines_cli")
APGSEARCH = Program("APGSEARCH", "apgluxe")
GPU_PEER = Program("GPU_PEER", "fast-game-of-life-timer")
RLIFESRC = Program("RLIFESRC", "rlifesrc")
CADICAL = Program("CADICAL", "cadical")
QFIND = Program("QFIND", "qfind")
PYTHON = Program("PYTHON", "python3")
NODE = Program("NODE", "node")
CHROMIUM = Program("CHROMIUM", shutil.which("chromium-headless-shell") or "chromium")
PEERS = [LIFEALG, BGOLLY, LIFELIB_PYTHON, LIFELIB_TILES, GOL_ENGINES, APGSEARCH, GPU_PEER]
PEERS += [RLIFESRC, CADICAL, QFIND]


@cache
def python_with(module: str, python: Program = PYTHON) -> Path:
    """A Python that has a module. Asking first keeps a script that crashes from passing for an absent one."""
    if subprocess.run([python.path, "-c", f"import {module}"], capture_output=True, check=False).returncode:
        raise Unavailable(f"no Python with {module}; set {python.setting}")
    return python.path


def apgsearch_for(build: str) -> Program:
    """apgsearch, compiled for one rule, such as `b38s23`. The build `avx2` is for B3/S23, without AVX-512.

    A build for a symmetry names it after the rule, as in `b3s23-C2_4`.
    """
    if build == "b3s23":
        return APGSEARCH
    return Program("APGSEARCH_" + build.upper().replace("-", "_").replace("+", ""), f"apgluxe-{build}")
