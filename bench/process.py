"""Running one program, and what the system says that it cost."""

import os
import re
import shlex
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path


class BenchError(Exception):
    """A result that cannot be trusted, or a program that failed."""


class Failed(BenchError):
    """A program ended with a code other than 0."""

    def __init__(self, command: str, code: int, output: str) -> None:
        super().__init__(f"{command} ended with {code}:\n{output[-500:]}")
        self.code, self.output = code, output


class TimedOut(Exception):
    """A program was ended at its time limit."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"over {seconds:.3g} s")
        self.seconds, self.peak_bytes = seconds, 0


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raises TimedOut in the block after this long. An outer limit stands still meanwhile."""

    def stop(*_: object) -> None:
        raise TimedOut(seconds or 0)

    outer_time, _ = signal.setitimer(signal.ITIMER_REAL, 0)
    outer_handler = signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds or 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, outer_handler)
        signal.setitimer(signal.ITIMER_REAL, outer_time)


@dataclass(frozen=True)
class Finished:
    command: str
    output: str
    """Standard output and standard error together."""
    seconds: float
    peak_bytes: int
    """The peak is never below the harness's own size, which a child has until it starts its program."""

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
        no_input = (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)
        start = time.perf_counter()
        child = os.posix_spawn(program, words, os.environ, file_actions=[no_input, *redirections])
        status, peak_bytes = wait_for(child)
        seconds = time.perf_counter() - start
        capture.seek(0)
        output = capture.read().decode(errors="replace")
    command, code = shlex.join(words), os.waitstatus_to_exitcode(status)
    if code != 0:
        raise Failed(command, code, output)
    return Finished(command, output, seconds, peak_bytes)


def wait_for(child: int) -> tuple[int, int]:
    """A child's exit status and peak memory. At a time limit the child is killed."""
    unit = 1 if sys.platform == "darwin" else 1024
    try:
        _, status, usage = os.wait4(child, 0)
    except TimedOut as stop:
        # The limit can come just as the child ends by itself.
        with suppress(ChildProcessError):
            if os.waitpid(child, os.WNOHANG)[0] == 0:
                os.kill(child, signal.SIGKILL)
                stop.peak_bytes = os.wait4(child, 0)[2].ru_maxrss * unit
        raise
    return status, usage.ru_maxrss * unit
