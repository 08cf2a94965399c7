#!/usr/bin/env python3
"""Measure `life` beside its peers, and print a Markdown table.

Build first, with `cargo build --release`. Programs are looked for on PATH, or named by the environment
variables LIFE, LIFEALG, BGOLLY, GOL_ENGINES, APGSEARCH (built for b3s23, with loopback in place of its
servers), PYTHON (one that has lifework), LIFELIB_PYTHON (one that has lifelib) and LIFELIB_TILES (a program
around lifelib's tile engine: given FILE.rle and GENERATIONS, it prints `population P` and `seconds T`).
apgsearch for another rule is `apgluxe-b38s23` or APGSEARCH_B38S23, and so on, and `apgluxe-avx2` is the one
for b3s23 without AVX-512. PATTERNS names the folder of pattern files, and GOLLY_FILES a folder or a zip
archive with Golly's Patterns and Rules. GOLLY_RUNS lists the runs of the collection suite, in tab-separated
columns named group, file, algorithm, generations and population.
The search suite needs RLIFESRC (built without its terminal interface), CADICAL and QFIND.
The browser suite needs web/build to have run, NODE and CHROMIUM;
LIFEVIEWER is that program's scripts as one file, with its WebAssembly engine and its names left global.
The gpu suite needs a build with `--features gpu`. GPU_PEER is a program around binary-banter's
fast-game-of-life: given SIDE and GENERATIONS, it prints `seconds T`.
The exit code is 1 if a program fails, two disagree, or a known population is missed.
"""

import argparse
import sys

import machine
from process import BenchError, TimedOut
from programs import LIFE, PEERS, Unavailable
from rows import Effort, Row
from suites import SUITES

COLUMNS = ["Row", "life", "Against", "Median (range)", "Floor", "Goal", "Verdict"]
VERDICTS = {True: "met", False: "**missed**", None: ""}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; all by default")
    parser.add_argument("--rows", default="", metavar="TEXT", help="only rows whose name has this text")
    parser.add_argument("--repeats", type=int, metavar="N", help="runs of each contender on each row")
    parser.add_argument("--quick", action="store_true", help="one short run a row, to check the set-up")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - SUITES.keys():
        parser.error(f"no suite is named {min(unknown)}; choose from {', '.join(SUITES)}")
    if arguments.repeats is not None and arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def print_cells(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(suite: str, rows: list[Row], effort: Effort) -> None:
    print(f"\n## {suite}\n")
    print_cells(*COLUMNS)
    print("|---" * len(COLUMNS) + "|")
    for row in rows:
        try:
            result = row.measure(effort)
        except (Unavailable, TimedOut) as reason:
            state = "not run" if isinstance(reason, Unavailable) else "**stopped**"
            print_cells(row.name, *[""] * (len(COLUMNS) - 2), f"{state}: {reason}")
            continue
        verdict = VERDICTS[None if effort.quick else result.met]
        print_cells(row.name, result.ours, result.theirs, result.figure, result.floor, result.goal, verdict)


def main() -> None:
    arguments = parse_arguments()
    if not LIFE.find():
        sys.exit("error: there is no life to measure; run `cargo build --release`, or set LIFE")
    tables = {
        suite: [row for row in SUITES[suite]() if arguments.rows.lower() in row.name.lower()]
        for suite in arguments.suites or SUITES
    }
    if not any(tables.values()):
        sys.exit(f"error: no row's name has {arguments.rows!r}")
    print(f"Hardware: {machine.description()}")
    if absent := [f"{peer.default} (set {peer.setting})" for peer in PEERS if not peer.find()]:
        print(f"Absent peers: {', '.join(absent)}")
    for suite, rows in tables.items():
        if rows:
            print_table(suite, rows, Effort(arguments.repeats, arguments.quick))


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
