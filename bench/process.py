"""Running one program, and what the system says that it cost."""

import os
import re
import shlex
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


class BenchError(Exception):
    """A result that cannot be trusted, or a program that failed."""


@dataclass(frozen=True)
class Finished:
    command: str
    output: str
    """Standard output and standard error together."""
    seconds: float
    peak_bytes: int
    """Never below the harness's own size, which a child has until it starts its program."""

    def find(self, pattern: str) -> str:
        """The first group of the pattern's last match in the output."""
        matches: list[str] = re.findall(pattern, self.output, re.MULTILINE)
        if not matches:
            raise BenchError(f"{self.command} printed nothing like /{pattern}/:\n{self.output[-500:]}")
        return matches[-1]


def run(program: Path, *arguments: object) -> Finished:
    words = [str(word) for word in (program, *arguments)]
    with tempfile.TemporaryFile() as capture:
        redirections = [(os.POSIX_SPAWN_DUP2, capture.fileno(), stream) for stream in (1, 2)]
        start = time.perf_counter()
        child = os.posix_spawn(program, words, os.environ, file_actions=redirections)
        _, status, usage = os.wait4(child, 0)
        seconds = time.perf_counter() - start
        capture.seek(0)
        output = capture.read().decode(errors="replace")
    command, code = shlex.join(words), os.waitstatus_to_exitcode(status)
    if code != 0:
        raise BenchError(f"{command} ended with {code}:\n{output[-500:]}")
    return Finished(command, output, seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
