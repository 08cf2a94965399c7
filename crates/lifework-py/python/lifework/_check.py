"""Checking the pictures that another Life program printed."""

import os
from dataclasses import dataclass
from os import PathLike

from . import _native
from ._keywords import Settings, Unpack
from ._world import World


@dataclass(frozen=True)
class Diagnosis:
    """What a check finds in one output. It is true only if the output is right."""

    verdict: str
    """`right`, `wrong`, `incomplete` (right as far as it goes) or `unreadable`."""
    first_wrong: int | None
    """The generation of the first wrong picture."""
    right_up_to: int | None
    """The generation of the last right picture before any wrong one."""
    cause: str | None
    """The slip, such as `in-place-update`, which gives exactly the pictures seen."""
    summary: str
    """The reason for the verdict, in one line."""
    details: str
    """Lines for the program's author, on what differs and how to mend it. There may be none."""

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def __str__(self) -> str:
        return f"{self.verdict}: {self.summary}\n\n{self.details}".rstrip()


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
    return Diagnosis(*_native.check(source, inner, generations, bool(strict), grid, settings))
