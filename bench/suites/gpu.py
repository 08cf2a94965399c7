"""The GPU engine, in a build that has it. A software adapter is not measured."""

import json
from collections.abc import Iterator
from functools import partial

from process import Failed, run
from programs import GPU_PEER, LIFE, Unavailable
from rates import Rate, RateRatio
from rows import Row


def check_hardware() -> None:
    try:
        name = run(LIFE.path, "run", "--random", "8x8", "-n", 1, "--engine", "gpu", "--stats").find(
            r"^gpu: +(.*)"
        )
    except Failed as failure:
        raise Unavailable(failure.output.strip().splitlines()[-1]) from failure
    if name.endswith("in software"):
        raise Unavailable(f"the only GPU is {name}")


def grid(engine: str, side: int, rule: str, generations: int) -> Rate:
    """An engine's rate. The processor gets a hundredth of the generations, so no answer is compared."""
    check_hardware()
    generations //= 1 if engine == "gpu" else 100
    job = ["--random", f"{side}x{side}", "--seed", 1, "--rule", rule, "-n", generations, "--format", "json"]
    seconds = float(run(LIFE.path, "run", *job, "--engine", engine, "--stats").find(r"^step time: +(\S+) s"))
    return Rate(f"life --engine {engine}", side**2 * generations / seconds / 1e12, 0)


def peer(side: int, generations: int) -> Rate:
    seconds = float(run(GPU_PEER.path, side, generations).find(r"^seconds (\S+)"))
    return Rate("fast-game-of-life", side**2 * generations / seconds / 1e12, 0)


def sweep(engine: str, side: int, runs: int) -> Rate:
    """A sweep's rate. Naming a GPU that is absent keeps `auto` on the processor."""
    check_hardware()
    choice = ["--engine", "gpu"] if engine == "gpu" else ["--gpu", "999"]
    done = run(
        LIFE.path,
        "sweep",
        "--size",
        f"{side}x{side}",
        "--seed",
        1,
        "--runs",
        runs,
        "--format",
        "json",
        *choice,
    )
    [row] = json.loads(done.output[done.output.index("[") :])  # A driver may have printed something first.
    return Rate(f"life on the {engine}", runs / done.seconds, row["lifespan_mean"])


def rows() -> Iterator[Row]:
    ours = partial(grid, "gpu", 32_768, "B3/S23")
    yield RateRatio("32768x32768, peer", ours, partial(peer, 32_768), 200_000, "T cells/s", floor=1, goal=1.8)
    for side, rule in [(32_768, "B3/S23"), (4096, "B3/S23"), (32_768, "B3/S2-i34q"), (32_768, "345/2/4")]:
        ours, dense = (partial(grid, engine, side, rule) for engine in ("gpu", "dense"))
        yield RateRatio(
            f"{side}x{side}, {rule}, processor", ours, dense, 50_000, "T cells/s", floor=1, repeats=3
        )
    # The first size is stepped in lanes, and the second with a workgroup for each run.
    for side, runs in [(50, 1_000_000), (256, 20_000)]:
        ours, processor = (partial(sweep, engine, side) for engine in ("gpu", "processor"))
        name = f"sweep of {side}x{side} tori, processor"
        yield RateRatio(name, ours, processor, runs, "runs/s", floor=1, repeats=3)
