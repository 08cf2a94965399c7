"""The check of imports, on small trees that each have one fault or none."""

from pathlib import Path

import pytest

from imports import faults

LIBRARY = "crates/lifework/src"


def faults_of(root: Path, folder: str, files: dict[str, str]) -> list[str]:
    for name, text in files.items():
        (root / folder / name).parent.mkdir(parents=True, exist_ok=True)
        (root / folder / name).write_text(text, encoding="utf-8")
    return [fault.removeprefix(f"{folder}: ") for fault in faults(root)]


@pytest.mark.parametrize(
    ("folder", "extension", "line"),
    [
        ("crates/other/src", "rs", "use crate::{0}::from_{0};"),
        ("crates/other/src", "rs", "fn call() {{ super::{}::call() }}"),
        ("crates/other/python/package", "py", "from .{} import thing"),
        ("bench", "py", "def call():\n    import {}"),
        ("web/src", "ts", 'import {{ thing }} from "./{}.ts";'),
    ],
)
def test_a_cycle_is_found_and_a_chain_is_not(tmp_path: Path, folder: str, extension: str, line: str) -> None:
    chain = {f"a.{extension}": line.format("b"), f"b.{extension}": line.format("c"), f"c.{extension}": ""}
    assert faults_of(tmp_path, folder, chain) == []
    [fault] = faults_of(tmp_path, folder, {f"c.{extension}": line.format("a")})
    assert set(fault.removeprefix("a cycle: ").split(", ")) == {"a uses b", "b uses c", "c uses a"}


def test_an_upward_import_is_found_through_a_re_export(tmp_path: Path) -> None:
    files = {"lib.rs": "pub use world::World;", "world/mod.rs": "", "cells/tree.rs": "use crate::World;"}
    assert faults_of(tmp_path, LIBRARY, files) == ["an upward import: cells/tree uses world"]


def test_downward_imports_and_those_of_tests_and_comments_pass(tmp_path: Path) -> None:
    upward = "use crate::world::World;"
    files = {"world.rs": "use crate::cells::Cells;", "cells/mod.rs": f"// {upward}", "cells/tests.rs": upward}
    assert faults_of(tmp_path, LIBRARY, files) == []


def test_a_new_module_needs_a_layer(tmp_path: Path) -> None:
    files = {"novel.rs": "use crate::cells::Cells;", "cells.rs": ""}
    assert faults_of(tmp_path, LIBRARY, files) == ["novel has no place in LAYERS"]
