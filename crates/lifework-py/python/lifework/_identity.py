"""The answer that identifying a world gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Identity:
    """What a world becomes, and when. A field that does not apply to its fate is `None`."""

    fate: str
    """`dies`, `still-life`, `oscillator`, `spaceship`, `ash`, `grows` or `unknown`."""
    lifespan: int | None
    """The generations until it is empty, first in a state that recurs, or has a periodic population."""
    period: int | None
    population: int | None
    """At the lifespan."""
    displacement: tuple[int, int] | None
    """How far right and down a spaceship moves in a period."""
    speed: str | None
    """Such as `c/4 diagonal`."""
    apgcode: str | None
    objects: dict[str, int] | None
    """The count for each apgcode, commonest first."""
    names: dict[str, str] | None
    """The common names of those objects that have one."""
    growth: int | None
    """The cells gained each period. That they go on being gained is evidence, and no proof."""
    generations: int
    """How many were examined."""
