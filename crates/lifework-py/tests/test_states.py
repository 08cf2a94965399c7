"""Rules with more than two states."""

import pickle

import numpy as np
import pytest

import lifework as lw

RULE = "@RULE Mine\n@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:none\n1003\n"


def test_arrays_hold_states():
    cells = np.random.default_rng(1).integers(0, 3, (70, 90))
    world = lw.World.from_numpy(cells, rule="/2/3", edges="wrap")
    for _ in range(5):
        assert (world.to_numpy() == cells).all()
        counts = sum(np.roll(cells == 1, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1))
        cells = np.where(cells == 0, counts == 2, (cells + 1) % 3)
        world.advance()
    assert world.state_populations == {1: (cells == 1).sum(), 2: (cells == 2).sum()}


@pytest.mark.parametrize("cells", [[[3]], [[-1]], [[256]], [[0.5]]])
def test_a_state_that_the_rule_lacks_is_refused(cells):
    with pytest.raises(ValueError, match="states"):
        lw.World.from_numpy(cells, rule="/2/3", edges="none")


def test_cells_are_set_and_read_in_any_state():
    world = lw.World(rule="WireWorld")
    world.set_state(2, 1, 3)
    assert (world.state(2, 1), world[2, 1], world.states) == (3, True, 4)
    for state in (4, 256):
        with pytest.raises(ValueError, match="state"):
            world.set_state(0, 0, state)


def test_marks_are_kept_through_a_pickle():
    text = "x = 3, y = 1, rule = LifeHistory\nABC!"
    world = pickle.loads(pickle.dumps(lw.World.parse(text)))
    world.rule = "B36/S23History"
    assert (world.rule, world.to_numpy().tolist()) == ("B36/S23History", [[1, 2, 3]])
    assert (world.population, world[1, 0], world.pattern.coords()) == (2, False, [(0, 0), (2, 0)])
    world.rule = "Life"
    assert world.to_numpy().tolist() == [[1, 0, 1]]


def test_a_pickle_with_the_marks_comment_opens():
    world = lw.World.__new__(lw.World)
    pattern = b"#C lifework-keep-states\nx = 3, y = 1, rule = LifeHistory\nABC!"
    world.__setstate__({"pattern": pattern, "means": {}, "seed": None, "draws": None})
    assert world.to_text() == "x = 3, y = 1, rule = LifeHistory\nABC!\n"


def test_a_pickle_carries_its_rule_file(tmp_path):
    (tmp_path / "Mine.rule").write_text(RULE, encoding="utf-8")
    world = lw.World.parse("o!", rule="Mine", rule_folder=tmp_path)
    assert world == lw.World.parse("o!", rule=tmp_path / "Mine.rule")
    assert lw.sweep(4, 4, [0.5], runs=2, seed=1, rule="Mine", rule_folder=[tmp_path])[0]["settled"] == 2
    saved = pickle.dumps(world)
    (tmp_path / "Mine.rule").unlink()
    again = pickle.loads(saved)
    again.advance()
    assert again.state(0, 0) == 3


def test_the_dead_marks_of_a_history_array_do_not_come_alive():
    world = lw.World.load("glider", rule="LifeHistory", size=(8, 8))
    world.advance(8)
    cells = world.to_numpy()
    assert lw.World.from_numpy(cells, rule="LifeHistory", edges="wrap").population == 5
    assert (lw.step(cells, rule="LifeHistory") % 2 == lw.step(cells % 2)).all()


@pytest.mark.parametrize("kind", [np.int8, np.int64, ">i2", np.float32])
@pytest.mark.parametrize("number", [-1, 2])
def test_a_number_that_is_no_state_of_life_is_refused_everywhere(kind, number):
    cells = np.array([[0, 1], [number, 0]], kind)
    for call in [lambda: lw.World.from_numpy(cells.T, edges="wrap"), lambda: lw.step(cells)]:
        with pytest.raises(ValueError, match=f"is {number}"):
            call()
    world = lw.World()
    for state in [number, cells[1, 0]]:
        with pytest.raises(ValueError, match=str(number)):
            world[0, 0] = state
    assert world.population == 0


def test_a_cell_is_given_the_state_that_is_assigned():
    world = lw.World(rule="WireWorld")
    for x, state in enumerate([3, np.uint8(2), True, np.True_, 1.0, False]):
        world[x, 0] = state
    assert world.to_numpy().tolist() == [[3, 2, 1, 1, 1]]
    with pytest.raises(TypeError, match="whole number"):
        world[0, 0] = "."


def test_a_patterns_world_keeps_its_marks_under_a_new_rule():
    world = lw.Pattern.parse("x=3,y=1,rule=LifeHistory\nABC!").world()
    world.rule = "B36/S23History"
    assert world.state_populations == {1: 1, 2: 1, 3: 1}


def test_a_replacement_brings_its_rule_as_a_union_does():
    glider, other = lw.Pattern.load("glider"), lw.Pattern.parse("x = 2, y = 2, rule = /2/3\n2A$2B!")
    assert glider.replace(glider, other).world().rule == "/2/3"
