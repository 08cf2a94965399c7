import json
import multiprocessing
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas
import pytest

import lifework as lw
import plain


def test_each_run_of_a_sweep_is_what_numpy_finds():
    runs = lw.sweep(12, 9, np.array([0.2, 0.4]), runs=10, seed=1, edges="dead", per_run=True)
    for run in runs:
        cells = lw.World.random(12, 9, run["density"], run["seed"]).to_numpy()
        assert (run["lifespan"], run["period"], run["population"]) == plain.cycle(cells, "dead")
    table = pandas.DataFrame(lw.sweep(12, 9, [0.2, 0.4], runs=10, seed=1, edges="dead"))
    lifespans = pandas.DataFrame(runs).groupby("density")["lifespan"]
    assert np.allclose(table[["lifespan_mean", "lifespan_sem"]], lifespans.agg(["mean", "sem"]))


def test_a_series_is_the_mean_of_its_runs():
    runs = lw.sweep(10, 10, runs=5, per_run=True)
    populations = [lw.World.random(10, 10, 0.5, run["seed"]).populations(50, every=20) for run in runs]
    series = pandas.DataFrame(lw.sweep_series(10, 10, runs=5, seed=runs.seed, generations=50, every=20))
    assert series["generation"].tolist() == [0, 20, 40, 50]
    assert np.allclose(series["mean"], np.mean(populations, axis=0) / 100)


def test_a_census_has_names_and_samples_and_adds_up():
    census = lw.census("k_open", 2000)
    assert (census.objects["xs4_33"], census.names["xs4_33"], census.soups) == (13448, "block", 2000)
    rarest = list(census.objects)[-1]
    assert rarest in census.samples[rarest].world().identify().objects
    assert lw.census("k_open", 1500, first=500) + lw.census("k_open", 500) == census
    assert lw.Census.from_json(census.to_json()) == census
    with pytest.raises(ValueError, match="overlap"):
        census + census


@pytest.mark.parametrize("pieces", [None, 1, 7, 10_000])
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_changes_no_result(pool, pieces):
    grids = {
        "width": 12,
        "height": 12,
        "densities": [0.3, 0.1, 0.3],
        "runs": 41,
        "seed": 2,
        "generations": 99,
    }
    with pool(2) as executor:
        spread = {"executor": executor, "pieces": pieces}
        assert lw.sweep(**grids, **spread) == lw.sweep(**grids)
        assert lw.sweep(**grids, per_run=True, **spread) == lw.sweep(**grids, per_run=True)
        assert lw.sweep_series(**grids, **spread) == lw.sweep_series(**grids)
        assert lw.census("k", 101, first=5, **spread) == lw.census("k", 101, first=5)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only a fork copies a world without its threads")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_has_threads_of_its_own():
    world = lw.World.random(4096, 4096, seed=1, threads=2, engine="dense")
    world.advance(2)
    child = multiprocessing.get_context("fork").Process(target=world.advance, args=(2,), daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0


@pytest.mark.skipif("LIFE" not in os.environ, reason="LIFE does not name the command")
def test_the_command_gives_the_same():
    def life(call):
        return subprocess.check_output(
            [os.environ["LIFE"], *call.split(), "--format", "json"], encoding="utf-8"
        )

    sweep = "sweep --size 9x8 --density 0.2,0.4 --runs 30 --seed 3"
    assert json.loads(life(sweep)) == lw.sweep(9, 8, [0.2, 0.4], 30, 3)
    assert json.loads(life(f"{sweep} --per-run")) == lw.sweep(9, 8, [0.2, 0.4], 30, 3, per_run=True)
    assert life("census --seed 7 --soups 50") == lw.census(7, 50).to_json() + "\n"
    assert life("run --random 70x50 --seed 9") == lw.World.random(70, 50, seed=9).to_text("json")


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(1)])
@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda **where: lw.sweep(5, 5, [], **where), "at least one density"),
        (lambda **where: lw.sweep(5, 5, runs=0, **where), "at least one run"),
        (lambda **where: lw.sweep(5, 5, edges="none", **where), "needs edges"),
        (lambda **where: lw.sweep(5, 5, rule="B3/S23:T9,9", **where), "contradicts"),
        (lambda **where: lw.sweep(5, 5, generations=1e3, **where), "not an integer"),
        (lambda **where: lw.census(b"k", 1, **where), "text or an integer"),
        (lambda **where: lw.sweep(5, 5, generations=-1, **where), "forwards"),
        (lambda **where: lw.sweep_series(5, 5, every=0, **where), "at least 1"),
        (lambda **where: lw.census("k", 0, **where), "at least one soup"),
        (lambda **where: lw.census("k", 1, first=-1, **where), "out of range"),
        (lambda **where: lw.census("k", 1, rule="W30", **where), "isotropic"),
    ],
)
def test_bad_input_is_explained(call, words, executor):
    with pytest.raises(ValueError, match=words):
        call(executor=executor)


def test_a_census_resumes_from_its_checkpoint_and_extends_it(tmp_path):
    path = tmp_path / "saved.json"
    first = lw.census(soups=40, checkpoint=path)
    assert lw.Census.from_json(path.read_text(encoding="utf-8")) == first
    # A count that no soup could give shows that the saved soups are not run again.
    saved = json.loads(path.read_text(encoding="utf-8"))
    saved["objects"]["xs4_33"] += 10**6
    path.write_text(json.dumps(saved), encoding="utf-8")
    more, whole = lw.census(soups=90, checkpoint=path), lw.census(first.seed, 90)
    assert more.objects == whole.objects | {"xs4_33": whole.objects["xs4_33"] + 10**6}
    for other in ({"seed": "other"}, {"rule": "B36/S23"}, {"soups": 89}, {"symmetry": "D8_1"}):
        with pytest.raises(ValueError, match="does not ask for"):
            lw.census(**{"soups": 90, **other}, checkpoint=path)
    with ThreadPoolExecutor() as executor, pytest.raises(ValueError, match="one process"):
        lw.census(checkpoint=path, executor=executor)
    assert lw.Census.from_json(path.read_text(encoding="utf-8")) == more
    assert [entry.name for entry in tmp_path.iterdir()] == ["saved.json"]


def test_a_census_of_patterns_has_a_checkpoint_too(tmp_path):
    path, acorn = tmp_path / "saved.json", lw.Pattern.load("acorn")
    assert lw.census_of([acorn], checkpoint=path) == lw.Census.from_json(path.read_text(encoding="utf-8"))
    with pytest.raises(ValueError, match="does not ask for"):
        lw.census_of([acorn, acorn], checkpoint=path)
