"""Pickles that a release has saved, which every later one must open whole. They are never made again."""

import json
import pickle
from pathlib import Path

import pytest

import lifework as lw

# Release 2af2284 wrote the first, 372af11 the second, and the release after it the third.
FIRST, SECOND, THIRD = (f"objects-{number}.pickle" for number in (1, 2, 3))
CREDIT = """#CXRLE Pos=-5,70 Gen=77
#N Glider
#O Its finder
#C A remark, [[ ZOOM 4 ]]
x = 3, y = 3, rule = B36/S23
bo$2bo$3o!
"""
FADE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n0,1,0,0,0,1\n"
SOUPS = {
    "background": {"rule": "B0123/S01", "edges": "none"},
    "chance": {"synchrony": 0.9, "noise": 0.02},
    "marks": {"rule": "LifeSuper"},
    "table": {"rule": "Fade"},
    "triangles": {"rule": "B456/S34L"},
    "blocks": {"rule": "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"},
    "turns": {"rule": "B3/S23|B36/S125"},
}


def saved(name):
    return pickle.loads((Path(__file__).parent / name).read_bytes())


def soup(**keywords):
    world = lw.World.random(10, 10, 0.35, seed=7, **keywords)
    world.advance(5)
    return world


@pytest.mark.parametrize(("name", "count"), [(FIRST, 1), (SECOND, 4), (THIRD, 7)])
def test_worlds_go_on_as_unbroken_ones(name, count, tmp_path):
    objects = saved(name)
    (tmp_path / "Fade.rule").write_text(FADE)
    for key in list(SOUPS)[:count]:
        world, unbroken = objects[key], soup(**SOUPS[key], rule_folder=tmp_path)
        assert (world, world.seed) == (unbroken, 7), key
        world.advance(3)
        unbroken.advance(3)
        assert world == unbroken, key


@pytest.mark.parametrize("name", [FIRST, SECOND, THIRD])
def test_a_world_keeps_its_comments_place_and_settings(name):
    world = saved(name)["credit"]
    assert (world.to_text(), world.__getstate__()["means"]) == (CREDIT, {"engine": "tiled", "threads": 1})


def test_a_world_with_a_script_keeps_its_cells():
    assert saved(SECOND)["script"].pattern == lw.Pattern.load("glider")


@pytest.mark.parametrize("name", [SECOND, THIRD])
def test_a_pattern_keeps_its_states_and_rule(name):
    pattern, wanted = saved(name)["pattern"], soup(rule="345/2/4").pattern
    assert (pattern, pattern.advanced(3)) == (wanted, wanted.advanced(3))


def test_a_pattern_that_stated_no_rule_still_takes_anothers():
    both = saved(THIRD)["unstated"] | lw.Pattern.load("block", rule="HighLife")
    assert both.world().rule == "B36/S23"


@pytest.mark.parametrize(("name", "symmetry"), [(FIRST, "C1"), (SECOND, "D4_+2"), (THIRD, "D4_+2")])
def test_a_census_adds_up_with_a_later_one(name, symmetry):
    census, wanted = saved(name)["census"], lw.census("k", 2, symmetry=symmetry)
    assert (census.objects, census.samples, census.symmetry) == (wanted.objects, wanted.samples, symmetry)
    assert census.samples["xs4_33"].world() == wanted.samples["xs4_33"].world()
    total = census + lw.census("k", 2, first=2, symmetry=symmetry)
    assert json.loads(total.to_json()) == json.loads(lw.census("k", 4, symmetry=symmetry).to_json())


@pytest.mark.parametrize("name", [FIRST, SECOND, THIRD])
def test_results_keep_their_fields(name):
    objects = saved(name)
    identity = objects["identity"]
    assert (identity.apgcode, identity.speed, identity.steady_until) == ("xq4_153", "c/4 diagonal", None)
    assert objects["bounds"].width == 3
    if name != FIRST:
        assert identity.cycle == lw.World.load("glider").identify().cycle
        assert objects["match"] == lw.Match(3, -4, "identity", 0)
        assert objects["settled"] == soup().settle(1000)
        assert (objects["diagnosis"].verdict, objects["diagnosis"].right_up_to) == ("right", 5)
    if name == THIRD:
        assert (objects["facts"].rule, objects["facts"].states) == ("B36/S23", 2)
