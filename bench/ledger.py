"""Runs that several rows share, and the search for the fastest of several contenders."""

from collections import defaultdict
from collections.abc import Sequence

from contenders import Contender, Outcome
from process import BenchError, TimedOut, time_limit
from programs import Unavailable
from workloads import Workload

LONGEST_RUN = 90.0
"""The seconds after which a run is stopped."""

_runs: defaultdict[tuple[Contender, Workload], list[Outcome]] = defaultdict(list)
_cut_short: dict[tuple[Contender, Workload], TimedOut] = {}


def run(contender: Contender, workload: Workload, index: int = 0, limit: float = LONGEST_RUN) -> Outcome:
    """The run of this index, which is made only if no row has made it yet."""
    key = (contender, workload)
    while len(_runs[key]) <= index:
        if key in _cut_short and _cut_short[key].seconds >= limit + contender.set_up_seconds:
            raise _cut_short[key]
        try:
            with time_limit(limit + contender.set_up_seconds):
                outcome = contender.measure(workload)
        except TimedOut as stop:
            _cut_short[key] = stop
            raise
        check_population(outcome, workload)
        _runs[key].append(outcome)
    return _runs[key][index]


def check_population(outcome: Outcome, workload: Workload) -> None:
    """Checks a run's population against the known one, and against every other run of the same work."""
    if workload.population not in (None, outcome.population):
        raise BenchError(f"{outcome.name} has {outcome.population} cells, not {workload.population}")
    check_agreement([outcome, *(runs[0] for (_, work), runs in _runs.items() if work == workload and runs)])


def check_agreement(outcomes: list[Outcome]) -> None:
    if len({outcome.population for outcome in outcomes}) > 1:
        answers = sorted({f"{outcome.name} has {outcome.population}" for outcome in outcomes})
        raise BenchError(f"the final populations differ: {', '.join(answers)}")


def fastest(contenders: Sequence[Contender], workload: Workload, limit: float = LONGEST_RUN) -> Contender:
    """Runs each contender once, only for as long as it could still win, so put the likely winner first."""
    times: dict[Contender, float] = {}
    failures: list[TimedOut | Unavailable] = []
    for contender in contenders:
        try:
            times[contender] = run(contender, workload, limit=min([limit, *times.values()])).seconds
        except (TimedOut, Unavailable) as failure:
            failures.append(failure)
    if not times:
        raise next((failure for failure in failures if isinstance(failure, TimedOut)), failures[0])
    return min(times, key=times.__getitem__)


def peak_bytes_at_least(contender: Contender, workload: Workload, enough: float) -> int:
    """A contender's peak memory, or what a run that was cut short had reached, which is a lower bound."""
    stop = _cut_short.get((contender, workload))
    if stop and stop.peak_bytes >= enough:
        return stop.peak_bytes
    try:
        return run(contender, workload).peak_bytes
    except TimedOut as stop:
        return stop.peak_bytes
