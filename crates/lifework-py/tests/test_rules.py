from pathlib import Path

import pytest

import lifework as lw


def test_the_named_rules_are_listed() -> None:
    listed = lw.rules()
    assert sum(len(facts.names) for facts in listed) > 600
    assert lw.RuleFacts("B36/S23", "two-state", 2, "isotropic", ["HighLife"]) in listed


def test_one_rule_is_described(tmp_path: Path) -> None:
    assert lw.rules("b2/s345/c4") == lw.RuleFacts("345/2/4", "Generations", 4, "isotropic", ["Star Wars"])
    (tmp_path / "Mine.table").write_text(
        "n_states:3\nneighborhood:Moore\nsymmetries:none\n", encoding="utf-8"
    )
    mine = lw.RuleFacts("Mine", "table", 3, "other", [])
    assert lw.rules(tmp_path / "Mine.table") == lw.rules("Mine", rule_folder=tmp_path) == mine
    with pytest.raises(ValueError, match="'HighLife'"):
        lw.rules("HihgLife")
