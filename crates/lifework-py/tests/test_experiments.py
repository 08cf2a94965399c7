import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import lifework as lw
import plain

RULES_PAGE = (Path(__file__).parents[3] / "docs/rules.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def documented_step():
    names = {}
    exec(
        next(code for code in re.findall(r"```python\n(.*?)```", RULES_PAGE, re.S) if "SFC64" in code), names
    )
    return names["step"]


@pytest.mark.parametrize(("synchrony", "noise"), [(0.9, 0), (1, 0.02), (0.5, 0.5), (0, 1), (1e-3, 0.999)])
def test_cells_under_chance_are_those_of_the_documented_method(documented_step, synchrony, noise):
    cells, seed = plain.soup(5, 131), 2**64 - 3
    world = lw.World.from_numpy(cells, edges="wrap", synchrony=synchrony, noise=noise, seed=seed)
    for generation in range(4):
        cells = documented_step(cells, plain.step(cells), seed, generation, synchrony, noise)
        world.advance(1)
        assert (world.to_numpy() == cells).all()


def draws(kind, chance):
    """Under a rule that keeps every cell, or flips it, the changes are the draws."""
    rule = "B/S012345678" if kind == "noise" else "B012345678/S"
    frames = lw.World(size=(256, 256), rule=rule, seed=5, **{kind: chance}).trajectory(64)
    return (frames[1:] ^ frames[:-1]).astype(float)


@pytest.mark.parametrize(("kind", "chance"), [("noise", 0.02), ("noise", 0.5), ("synchrony", 0.9)])
def test_draws_have_their_mean_and_are_uncorrelated(kind, chance):
    scores = (draws(kind, chance) - chance) / np.sqrt(chance * (1 - chance))
    bound = 4.5 / np.sqrt(scores.size)
    assert abs(scores.mean()) < bound
    for shift in [(0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 1, -1), (0, 0, 64), (1, 0, 0), (2, 0, 0), (1, 0, 64)]:
        assert abs((scores * np.roll(scores, shift, (0, 1, 2))).mean()) < bound, shift


def test_the_two_kinds_of_draw_are_independent():
    assert abs(np.corrcoef(draws("noise", 0.5).ravel(), draws("synchrony", 0.5).ravel())[0, 1]) < 0.0022


@pytest.mark.parametrize(
    ("chance", "density"),
    [({"synchrony": 0.5}, 0.385), ({"synchrony": 0.8}, 0.210), ({"noise": 0.02}, 0.232)],
)
def test_steady_densities_are_those_of_a_numpy_loop(chance, density):
    [row] = lw.sweep(256, 256, runs=4, seed=1, generations=1500, average_from=1000, **chance)
    assert abs(row["density_mean"] - density) < 0.005
    assert (row["settled"], row["lifespan_mean"]) == (0, None)


def test_a_copy_and_a_pickle_go_on_with_the_same_draws():
    world = lw.World.random(40, 30, seed=3, synchrony=0.7, noise=0.01)
    world.advance(5)
    for other in [world.copy(), pickle.loads(pickle.dumps(world))]:
        assert (other.synchrony, other.noise) == (0.7, 0.01)
        assert not world.copy().damage(other, 20).any()
    for call in [world.identify, world.settle]:
        with pytest.raises(ValueError, match="same future"):
            call()


def test_series_are_those_of_a_plain_loop():
    own, other = [plain.soup(20, 70)], [plain.soup(20, 70, seed=2)]
    for _ in range(7):
        own.append(plain.step(own[-1]))
        other.append(plain.step(other[-1]))
    own, other = np.array(own), np.array(other)

    def world(frames=own):
        return lw.World.from_numpy(frames[0], edges="wrap")

    assert (world().trajectory(7, 3) == own[[0, 3, 6, 7]]).all()
    assert list(world().activity(7)) == list((own[1:] != own[:-1]).sum(axis=(1, 2)))
    assert list(world().births_and_deaths(7)[:, 0]) == list((own[1:] > own[:-1]).sum(axis=(1, 2)))
    assert list(world().damage(world(other), 7)) == list((own != other).sum(axis=(1, 2))[1:])
    assert world().distance(world(other)) == (own[0] != other[0]).sum()


def test_settle_stops_at_the_lifespan():
    cells = plain.soup(16, 16)
    world = lw.World.from_numpy(cells, edges="wrap")
    assert world.copy().settle(3) == (None, None)
    assert (*world.settle(), world.population) == plain.cycle(cells)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_step_advances_each_grid_of_a_stack(dtype, edges):
    stack = plain.soup(3 * 5 * 7, 22).reshape(3, 5, 7, 22)
    expected = [plain.step(plain.step(grid[:, ::2], edges), edges) for grid in stack.reshape(-1, 7, 22)]
    later = lw.step(np.asfortranarray(stack.astype(dtype))[..., ::2], 2, edges=edges)
    assert (later.shape, later.dtype) == ((3, 5, 7, 11), dtype)
    assert (later.reshape(-1, 7, 11) == expected).all()


def test_step_takes_one_grid_no_grid_and_states():
    cells = plain.soup(9, 9)
    assert (lw.step(cells, rule="HighLife") == plain.step(cells, birth=(3, 6))).all()
    assert lw.step(np.zeros((0, 4, 4), bool)).shape == (0, 4, 4)
    assert ((lw.step(cells, rule="BriansBrain") == 2) == cells).all()


def test_a_large_stack_is_whole_and_a_stray_in_it_is_placed():
    stack = plain.soup(700 * 31, 33).reshape(700, 31, 33).astype(np.uint8)
    assert (lw.step(stack) == [plain.step(grid) for grid in stack]).all()
    stack[699, 5, 7] = 2
    with pytest.raises(ValueError, match=r"\(699, 5, 7\) is 2"):
        lw.step(stack)


def test_a_result_too_large_is_refused_before_it_starts():
    world = lw.World.random(1000, 1000, seed=1)
    with pytest.raises(MemoryError):
        world.trajectory(10**9)
    assert world.generation == 0
    with pytest.raises(MemoryError):
        lw.step(np.broadcast_to(np.uint8(1), (10**9, 100, 100)))


@pytest.mark.parametrize("pieces", [None, 3])
@pytest.mark.parametrize("per_run", [False, True])
def test_a_sweep_over_lists_is_the_same_in_pieces(pieces, per_run):
    lists = {"rule": ["Life", "B2/S"], "noise": [0, 0.1], "generations": 30, "average_from": 10}
    whole = lw.sweep([8, 10], 9, [0.3, 0.5], 20, 1, per_run=per_run, **lists)
    assert list(whole[0])[:4] == ["size", "rule", "noise", "density"]
    with ThreadPoolExecutor(2) as pool:
        assert (
            lw.sweep([8, 10], 9, [0.3, 0.5], 20, 1, per_run=per_run, executor=pool, pieces=pieces, **lists)
            == whole
        )


@pytest.mark.parametrize("pieces", [1, 7, 200])
def test_a_median_is_the_true_one_in_any_pieces(pieces):
    grids = {"width": 7, "height": 8, "densities": [0.2, 0.3, 0.5], "runs": 40, "seed": 3}
    runs = lw.sweep(**grids, per_run=True)
    medians = np.median(np.reshape([run["lifespan"] for run in runs], (3, 40)), axis=1)
    with ThreadPoolExecutor(2) as pool:
        rows = lw.sweep(**grids, generations=40, executor=pool, pieces=pieces)
    assert rows == lw.sweep(**grids, generations=40)
    assert [row["lifespan_median"] for row in rows] == list(medians)
    assert rows[1]["settled"] < 40
    assert rows[1]["lifespan_mean"] is rows[1]["lifespan_sem"] is None


def test_every_row_holds_the_seed():
    rows, runs = lw.sweep(5, 5, runs=2), lw.sweep(5, 5, runs=2, per_run=True)
    series = lw.sweep_series(5, 5, runs=2, generations=3)
    assert (rows[0]["seed"], runs[1]["sweep_seed"], series[2]["seed"]) == (rows.seed, runs.seed, series.seed)


@pytest.mark.parametrize("sweep", [lw.sweep, lw.sweep_series])
def test_a_sweep_under_chance_needs_a_length(sweep):
    with pytest.raises(ValueError, match=r"generations=\.\.\."):
        sweep(8, 8, noise=[0, 0.1])


def test_a_sweep_resumes_with_its_saved_seed(tmp_path):
    first, second = (lw.sweep(9, 9, runs=30, checkpoint=tmp_path / "saved.json") for _ in range(2))
    assert first == second == lw.sweep(9, 9, runs=30, seed=first.seed)


def test_the_wheel_has_the_gpu_engine_and_a_pickle_does_not_insist_on_it():
    cells = plain.soup(9, 70)
    world = lw.World.from_numpy(cells, edges="wrap", engine="gpu", gpu=0)
    world.advance(1)
    assert (world.to_numpy() == plain.step(cells)).all()
    assert b"gpu" not in pickle.dumps(world)
    assert lw.sweep(9, 9, seed=1, engine="gpu") == lw.sweep(9, 9, seed=1)


def test_the_seed_outlasts_edits_copies_pickles_and_times_without_chance():
    expected = lw.World.load("acorn", size=(32, 32), seed=5, noise=0.1)
    expected[0, 0] = True
    later = lw.World.load("acorn", size=(32, 32), seed=5)
    later[0, 0] = True
    paused = expected.copy()
    paused.noise = 0
    worlds = [later.copy(), pickle.loads(pickle.dumps(later)), later, paused]
    expected.advance(5)
    for world in worlds:
        world.noise = 0.1
        world.advance(5)
        assert world == expected
    assert "noise 0.1" in repr(expected)


def test_step_takes_its_edges_from_a_suffix():
    cells = np.ones((4, 4), np.uint8)
    assert lw.step(cells, rule="B3/S23:P4,4").sum() == 4
    assert lw.step(cells).sum() == 0


def test_a_trajectorys_region_is_any_four_numbers_without_a_negative_side():
    world = lw.World.random(8, 8, seed=1, rule="/2/3")
    assert world.trajectory(2, region=np.array([0, 0, 3, 2])).shape == (3, 2, 3)
    with pytest.raises(ValueError, match="negative"):
        world.trajectory(2, region=(0, 0, -3, 4))
