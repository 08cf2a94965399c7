"""Rows that set one rate of work against another."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from process import BenchError
from rows import Effort, Result, ratio_result


@dataclass(frozen=True)
class Rate:
    name: str
    per_second: float
    answer: float
    """What the two sides of a row must agree on."""


@dataclass(frozen=True)
class RateRatio:
    name: str
    ours: Callable[[int], Rate]
    theirs: Callable[[int], Rate]
    amount: int
    unit: str
    floor: float
    goal: float | None = None
    tolerance: float = 0
    repeats: int = 5

    def measure(self, effort: Effort) -> Result:
        amount = self.amount // 10 if effort.quick else self.amount
        pairs = [(self.theirs(amount), self.ours(amount)) for _ in range(effort.repeats_for(self.repeats))]
        for their, our in pairs:
            if abs(our.answer - their.answer) > self.tolerance * their.answer:
                raise BenchError(f"{our.name} gives {our.answer}, but {their.name} gives {their.answer}")
        theirs, ours = (median(pair[side].per_second for pair in pairs) for side in (0, 1))
        return ratio_result(
            [our.per_second / their.per_second for their, our in pairs],
            self.floor,
            self.goal,
            ours=f"{rounded(ours)} {self.unit}",
            theirs=f"{pairs[0][0].name}: {rounded(theirs)} {self.unit}",
        )


def rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.10g}"
