"""Checking another Life program, or the pictures that it printed."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike

from . import _native
from ._keywords import PathName, Settings, Unpack
from ._world import World


@dataclass(frozen=True)
class Diagnosis:
    """What a check finds in one output, program or function. It is true only if that is right."""

    verdict: str
    """`right`, `wrong`, `incomplete` (right as far as it goes), `unreadable` or `failed`."""
    first_wrong: int | None
    """The generation of the first wrong picture."""
    right_up_to: int | None
    """The generation of the last right picture before any wrong one."""
    cause: str | None
    """The slip, such as `in-place-update`, which gives the pictures seen; or why a program failed."""
    summary: str
    """The reason for the verdict, in one line."""
    details: str
    """Lines for the program's author, on what differs and how to mend it. There may be none."""
    causes: tuple[str, ...] = ()
    """Every cause, where a program has several slips at once."""

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def __str__(self) -> str:
        return f"{self.verdict}: {self.summary}\n\n{self.details}".rstrip()


class Running(Settings, total=False):
    """How programs are called and judged. `threads` of them run at once."""

    command: str | None
    """Another way to call a program, such as `{program} -n {n} {file}`. The words go to no shell."""
    input: str
    """What is typed for a program that asks."""
    timeout: float
    """The seconds for each call, which are 10 by default."""
    generations: int | None
    """The largest N that is asked for, which is 100 by default; or how far a random torus has to get."""
    strict: bool
    """Whether the very bytes of `life FILE N` are demanded."""
    unconfined: bool
    """Whether many programs may be run on a system that cannot confine them."""
    rule: str | None
    size: tuple[int, int] | None
    edges: str | None


def diagnosis(found: tuple[str, int | None, int | None, list[str], str, str]) -> Diagnosis:
    verdict, first_wrong, right_up_to, causes, summary, details = found
    cause = causes[0] if causes else None
    return Diagnosis(verdict, first_wrong, right_up_to, cause, summary, details, tuple(causes))


def check(
    output: str | PathLike[str] | bytes,
    start: World | None = None,
    generations: int | None = None,
    *,
    strict: bool = False,
    rule: str | None = None,
    size: tuple[int, int] | None = None,
    edges: str | None = None,
    **settings: Unpack[Settings],
) -> Diagnosis:
    """Says whether a program's pictures are right and, if not, why. `output` is a file's name, or its bytes.

    Without a `start` the first picture is the start: a torus under B3/S23, unless the keywords say
    otherwise. `generations` is how far the program should get. `strict` also demands the very bytes
    of `to_bytes("text")` at the end.
    """
    grid = {"rule": rule, "size": size, "edges": edges}
    if start is not None and not isinstance(start, World):
        raise TypeError(f"start is a World, and not {type(start).__name__}; make one with World.load")
    if start is not None and any(value is not None for value in [*grid.values(), *settings.values()]):
        raise TypeError("a start has its own rule, grid and settings; give those where it is made")
    source = output if isinstance(output, bytes) else os.fspath(output)
    if isinstance(source, str) and "\n" in source:
        raise ValueError("a string is taken for a file's name; give the output itself as bytes")
    inner = None if start is None else start._inner
    return diagnosis(_native.check(source, inner, generations, bool(strict), grid, settings))


def check_program(program: PathName, exercise: str = "file", **running: Unpack[Running]) -> Diagnosis:
    """Builds and runs a program, and says whether it is right and, if not, why.

    It is an executable, a `.c`, `.cpp`, `.py`, `.java` or `.rs` file, or a folder of one student's sources.
    The `exercise` is `file`, for `PROGRAM FILE N`, or `random`, for a program that makes its own torus.
    """
    return check_programs([program], exercise, **running)[0]


def check_programs(
    programs: Iterable[PathName], exercise: str = "file", **running: Unpack[Running]
) -> list[Diagnosis]:
    """Like `check_program`, for many in parallel. None can read another, or change its verdict."""
    if isinstance(programs, str | PathLike):
        raise TypeError("programs are several paths, such as sorted(Path(folder).iterdir())")
    usual = {"command": None, "input": "", "timeout": 10, "generations": None}
    settings: dict[str, object] = dict(running)
    how = {name: settings.pop(name, value) for name, value in usual.items()} | {"exercise": exercise}
    how |= {name: bool(settings.pop(name, False)) for name in ("strict", "unconfined")}
    grid = {name: settings.pop(name, None) for name in ("rule", "size", "edges")}
    return [diagnosis(found) for found in _native.check_programs(list(programs), how, grid, settings)]
