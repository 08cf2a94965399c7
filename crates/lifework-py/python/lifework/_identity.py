"""The answer that identifying a world gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Cycle:
    """The figures that LifeWiki gives for whatever recurs as a whole."""

    mod: int
    """The first generation at which the pattern is itself, in any place and orientation."""
    heat: float
    """The mean number of cells that change in a generation."""
    population_min: int
    population_max: int
    width: int
    """The width of the box that holds all phases; for a spaceship, the greatest of any phase."""
    height: int
    rule_min: str | None
    """The least rule in which the pattern works: a B/S rule if its own is one."""
    rule_max: str | None
    isotropic_rule_min: str | None
    isotropic_rule_max: str | None
    rotor: int | None
    """The cells of an oscillator that ever change."""
    stator: int | None
    volatility: float | None
    strict_volatility: float | None


@dataclass(frozen=True)
class Mechanism:
    """The machine behind linear growth."""

    kind: str
    """`gun`, `puffer` or `rake`."""
    period: int
    displacement: tuple[int, int]
    speed: str | None
    emits: dict[str, int]
    """The count of each apgcode in a period."""


class Place(NamedTuple):
    """An object, and the top left corner of its box."""

    apgcode: str
    x: int
    y: int


@dataclass(frozen=True)
class Identity:
    """What a world becomes, and when. A field that does not apply to its fate is `None`."""

    fate: str
    """`dies`, `still-life`, `oscillator`, `spaceship`, `ash`, `grows` or `unknown`."""
    lifespan: int | None
    """The generations until it is empty, or every cell is in an object that goes on as it would alone."""
    period: int | None
    population: int | None
    """The population at the lifespan."""
    displacement: tuple[int, int] | None
    """How far right and down a spaceship moves in a period."""
    speed: str | None
    """A spaceship's speed, such as `c/4 diagonal`."""
    apgcode: str | None
    objects: dict[str, int] | None
    """The count for each apgcode, commonest first."""
    names: dict[str, str] | None
    """The common names of those objects that have one."""
    growth: int | None
    """The cells gained each period."""
    generations: int
    """How many generations were examined."""
    name: str | None = None
    """The name of the pattern itself, if it is built in or well known."""
    cycle: Cycle | None = None
    mechanism: Mechanism | None = None
    growth_order: str | None = None
    """`linear` or `quadratic`. If the fate is `unknown`, that is only so far."""
    places: list[Place] | None = None
    """Where each object lies, if that was asked for."""
    places_after: int | None = None
    """After how many generations the objects lie there."""
    steady_until: int | None = None
    """The furthest generation at which a steadily changing population was seen still to change so."""
    seed: int | None = None
    """The seed of a random world."""

    @staticmethod
    def _from_json(fields: dict[str, Any]) -> Identity:
        cycle, mechanism, places = fields["cycle"], fields["mechanism"], fields.get("places")
        converted = {
            "displacement": fields["displacement"] and tuple(fields["displacement"]),
            "growth": fields["growth"] and fields["growth"]["cells"],
            "cycle": cycle and Cycle(**cycle),
            "mechanism": mechanism
            and Mechanism(**mechanism | {"displacement": tuple(mechanism["displacement"])}),
            "places": places and [Place(**place) for place in places],
        }
        return Identity(**fields | converted)
