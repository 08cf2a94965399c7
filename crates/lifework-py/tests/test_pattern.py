import pickle
import random

import numpy as np
import pytest

import lifework as lw
from lifework import Pattern


def test_the_operators_are_those_of_sets():
    draw = random.Random(1)
    for offset in (0, 1, 63, 64, 65, 2**70):
        a, b = ({(draw.randrange(60, 70), draw.randrange(-3, 3)) for _ in range(30)} for _ in range(2))
        left = Pattern.from_coords(a)
        right = Pattern.from_coords((x - offset, y) for x, y in b).shift(offset, 0)
        for operator in ("__or__", "__and__", "__xor__", "__sub__"):
            assert set(getattr(left, operator)(right).coords()) == getattr(a, operator)(b)
        assert len({left, right, (left - right) | (left & right)}) == 2


def test_a_pattern_joins_a_world_with_its_states():
    ship = Pattern.from_coords([(0, 0), (1, 0), (0, 1, 2), (1, 1, 2)], rule="/2/3")
    assert ship.advanced(3) == ship.shift(0, -3)
    world = lw.World(rule="/2/3", size=(4, 4))
    world.paste(ship.transform("rot90").at(-2, -2))
    assert world.to_numpy()[:2, :2].tolist() == [[2, 1], [2, 1]]
    again = pickle.loads(pickle.dumps(world.pattern))
    assert (again, again.rule) == (world.pattern, "/2/3")
    with pytest.raises(ValueError, match="state 2"):
        ship.advanced(1, rule="B3/S23")


def test_two_stated_rules_are_refused_and_credit_is_kept():
    life, high = (Pattern.parse(f"#O Maker of {rule}\nx=1,y=1,rule={rule}\no!") for rule in ("23/3", "23/36"))
    glider = pickle.loads(pickle.dumps(Pattern.load("glider")))
    assert (glider | high).rule == "B36/S23"
    for call in [life.__or__, life.__sub__, life.find, life.world().paste, glider.with_rule("B3/S23").__or__]:
        with pytest.raises(ValueError, match="with_rule"):
            call(high)
    text = (life | high.with_rule("Life") | life.shift(5, 5)).world().to_text()
    assert text.startswith("#O Maker of 23/3\n#O Maker of 23/36\nx =")


def test_finding_cropping_and_components():
    glider, ash = Pattern.load("glider"), Pattern.load("r-pentomino").advanced(1103)
    found = ash.find(glider, any_orientation=True, any_phase=True)
    assert {glider.advanced(at.phase).transform(at.transform).at(at.x, at.y) for at in found} < set(
        ash.components()
    )
    assert ash.replace(glider, Pattern(), any_orientation=True, any_phase=True).population == 86
    assert ash.crop(ash.bounds) == ash and not ash.crop(0, 0, 0, 0)
    assert Pattern.from_coords(np.array(glider.coords())) == glider


def test_an_identity_fills_an_infobox():
    pulsar, gun = Pattern.load("pulsar").identify(places=True), Pattern.load("gosper-gun").identify()
    assert (pulsar.name, pulsar.cycle.rotor, pulsar.places) == ("pulsar", 64, [(pulsar.apgcode, 0, 0)])
    assert (gun.growth_order, gun.mechanism) == (
        "linear",
        lw.Mechanism("gun", 30, (0, 0), None, {"xq4_153": 1}),
    )


def test_a_census_of_symmetric_soups_equals_one_of_their_patterns():
    census = lw.census("k", 20, symmetry="D4_x1")
    given = lw.census_of(lw.Soup("k", number).world(symmetry="D4_x1").pattern for number in range(20))
    assert (census.objects, census.symmetry, given.symmetry) == (given.objects, "D4_x1", "given")
    sample = pickle.loads(pickle.dumps(census.samples["xs4_33"]))
    assert sample.world() == lw.Soup(*sample).world(symmetry="D4_x1")
    with pytest.raises(ValueError, match="no soup"):
        given.samples["xs4_33"].world()
    with pytest.raises(ValueError, match="cannot be added"):
        census + lw.census("other", 1)
