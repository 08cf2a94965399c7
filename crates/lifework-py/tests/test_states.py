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
        lw.World.from_numpy(cells, rule="/2/3")


def test_cells_are_set_and_read_in_any_state():
    world = lw.World(rule="WireWorld")
    world.set_state(2, 1, 3)
    assert (world.state(2, 1), world[2, 1], world.states) == (3, True, 4)
    for state in (4, 256):
        with pytest.raises(ValueError, match="state"):
            world.set_state(0, 0, state)


def test_marks_are_kept_when_asked_for_and_through_a_pickle():
    text = "x = 3, y = 1, rule = LifeHistory\nABC!"
    with pytest.warns(UserWarning, match="keep_states"):
        assert lw.World.parse(text).rule == "B3/S23"
    world = pickle.loads(pickle.dumps(lw.World.parse(text, keep_states=True)))
    world.rule = "B36/S23History"
    assert (world.rule, world.to_numpy().tolist()) == ("B36/S23History", [[1, 2, 3]])


def test_a_pickle_carries_its_rule_file(tmp_path):
    (tmp_path / "Mine.rule").write_text(RULE)
    world = lw.World.parse("o!", rule="Mine", rule_folder=tmp_path)
    assert world == lw.World.parse("o!", rule=tmp_path / "Mine.rule")
    assert lw.sweep(4, 4, [0.5], runs=2, seed=1, rule="Mine", rule_folder=[tmp_path])[0]["settled"] == 2
    saved = pickle.dumps(world)
    (tmp_path / "Mine.rule").unlink()
    again = pickle.loads(saved)
    again.advance()
    assert again.state(0, 0) == 3


def test_the_dead_marks_of_a_history_array_do_not_come_alive():
    world = lw.World.load("glider", rule="LifeHistory", keep_states=True, size=(8, 8))
    world.advance(8)
    with pytest.warns(UserWarning, match="odd states"):
        assert lw.World.from_numpy(world.to_numpy(), rule="LifeHistory").population == 5
    with pytest.raises(ValueError, match="keep_states"):
        lw.step(world.to_numpy(), rule="LifeHistory")


def test_a_patterns_world_keeps_its_marks_under_a_new_rule():
    world = lw.Pattern.parse("x=3,y=1,rule=LifeHistory\nABC!", keep_states=True).world()
    world.rule = "B36/S23History"
    assert world.state_populations == {1: 1, 2: 1, 3: 1}


def test_a_replacement_brings_its_rule_as_a_union_does():
    glider, other = lw.Pattern.load("glider"), lw.Pattern.parse("x = 2, y = 2, rule = /2/3\n2A$2B!")
    assert glider.replace(glider, other).world().rule == "/2/3"
