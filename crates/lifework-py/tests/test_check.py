import itertools
import re
import shutil

import numpy as np
import pytest

import lifework as lw


def printed(world, generations):
    world, pictures = world.copy(), []
    for _ in range(generations + 1):
        pictures.append(world.to_bytes("text"))
        world.advance()
    return pictures


def test_an_output_is_a_file_or_bytes(tmp_path):
    start = lw.World.random(30, 20, seed=1, edges="dead")
    last = printed(start, 5)[-1]
    (tmp_path / "mine.txt").write_bytes(last)
    for output in [last, tmp_path / "mine.txt", str(tmp_path / "mine.txt")]:
        diagnosis = lw.check(output, start, 5, strict=True)
        assert diagnosis and (diagnosis.right_up_to, str(diagnosis)) == (5, "right: it shows generation 5")
    assert lw.check(tmp_path / "gone.txt", start, 5).verdict == "unreadable"


def test_a_slip_is_named():
    output = b"\n".join(printed(lw.World.random(30, 20, seed=1, edges="dead"), 5))
    diagnosis = lw.check(output)
    assert not diagnosis
    assert (diagnosis.verdict, diagnosis.first_wrong, diagnosis.right_up_to) == ("wrong", 1, 0)
    assert diagnosis.cause == "dead-edges" and "should be joined" in diagnosis.details
    assert lw.check(output, edges="dead", generations=np.int64(5))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: lw.check("010\n010\n"), ValueError, "as bytes"),
        (lambda: lw.check(b"", "glider"), TypeError, "World.load"),
        (lambda: lw.check(b"", lw.World(size=(3, 3)), edges="dead"), TypeError, "its own rule"),
        (lambda: lw.check(b"", lw.World()), ValueError, "bounded grid"),
    ],
)
def test_a_wrong_call_is_explained(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


PYTHON = """
import sys
data = open(sys.argv[1], "rb").read()
live = {(i // 80, i % 80) for i in range(3200) if data[i // 8] >> (7 - i % 8) & 1}
for _ in range(int(sys.argv[2])):
    near = {}
    for y, x in live:
        for cell in [(y + v, x + u) for v in (-1, 0, 1) for u in (-1, 0, 1) if u or v]:
            near[cell] = near.get(cell, 0) + 1
    live = {c for c, n in near.items() if n == 3 or n == 2 and c in live}
    live = {(y, x) for y, x in live if 0 <= y < 40 and 0 <= x < 80}
for y in range(40):
    print("".join("O" if (y, x) in live else " " for x in range(80)))
"""

JAVA = """
package course.week3;

public class Life {
    public static void main(String[] args) {
        boolean[][] now = new boolean[9][12];
        for (boolean[] row : now) for (int x = 0; x < 12; x++) row[x] = Math.random() < 0.4;
        for (int step = 0; step < 9; step++) {
            System.out.println(java.util.Arrays.deepToString(now));
            boolean[][] later = new boolean[9][12];
            for (int i = 0; i < 108; i++) {
                int y = i / 12, x = i % 12, n = 0;
                for (int k = 0; k < 9; k++) n += now[(y + 8 + k / 3) % 9][(x + 11 + k % 3) % 12] ? 1 : 0;
                later[y][x] = n == 3 || n == 4 && now[y][x];
            }
            now = later;
        }
    }
}
"""


def test_python_programs_are_built_run_and_judged(tmp_path):
    sources = {
        "right": PYTHON,
        "wrong wrong-edges": PYTHON.replace(" if 0 <= y < 40 and 0 <= x < 80", ""),
        "failed compile-error": PYTHON.replace("in range(40):", "in range(40)"),
        "failed crash": PYTHON.replace('"rb"', '"r"'),
        "unreadable": "import a_module_that_nobody_has\n",
    }
    paths = [tmp_path / f"{number}.py" for number in range(len(sources))]
    for path, source in zip(paths, sources.values(), strict=True):
        path.write_text(source, encoding="utf-8")
    found = lw.check_programs(paths, generations=4, unconfined=True)
    assert [" ".join([each.verdict, *each.causes]) for each in found] == list(sources)
    assert "outside the grid" in found[1].summary and "UnicodeDecodeError" in found[3].summary


def test_a_program_that_asks_is_answered(tmp_path):
    (tmp_path / "asks.py").write_text('assert int(input("Size? ")) == 80\n' + PYTHON, encoding="utf-8")
    assert "input=" in lw.check_program(tmp_path / "asks.py", generations=2).summary
    assert lw.check_program(tmp_path / "asks.py", generations=2, input="80")


@pytest.mark.skipif(not shutil.which("javac"), reason="there is no Java compiler")
@pytest.mark.parametrize("source", [JAVA, re.sub(r"\{\s+", "{", JAVA)], ids=["spread out", "packed"])
def test_a_java_program_need_not_be_named_after_its_class(source, tmp_path):
    (tmp_path / "smith_week3.java").write_text(source, encoding="utf-8")
    diagnosis = lw.check_program(tmp_path / "smith_week3.java", "random")
    assert diagnosis, diagnosis


def rolled(grid):
    around = sum(np.roll(grid, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - grid
    return ((around == 3) | (grid == 1) & (around == 2)).astype(int)


def looped(grid, copy=lambda grid: [row[:] for row in grid], width=None):
    new, height, width = copy(grid), len(grid), width or len(grid[0])
    for y, x in itertools.product(range(height), range(width)):
        around = itertools.product((y - 1, y, y + 1), (x - 1, x, x + 1))
        count = sum(grid[v % height][u % width] for v, u in around) - grid[y][x]
        new[y][x] = int(count == 3 or (count == 2 and grid[y][x] == 1))
    return new


def in_its_argument(grid):
    grid[:] = rolled(grid)


@pytest.mark.parametrize(
    ("function", "verdict", "cause", "words"),
    [
        (rolled, "right", None, "NumPy array"),
        (looped, "right", None, "list of lists"),
        (in_its_argument, "right", None, "NumPy array"),
        (lambda grid: looped(grid, copy=lambda grid: grid[:]), "wrong", "in-place-update", "in place"),
        (lambda grid: looped(grid, width=len(grid)), "incomplete", None, "square grid"),
        (lambda grid: grid[99][99], "failed", "crash", "IndexError"),
        (lambda grid: "done", "failed", "crash", "no grid of numbers"),
    ],
)
def test_a_step_function_is_judged(function, verdict, cause, words):
    diagnosis = lw.check_step(function)
    assert (diagnosis.verdict, diagnosis.cause) == (verdict, cause) and words in diagnosis.summary


def test_a_step_function_is_held_to_the_edges_asked_for_and_can_be_interrupted():
    assert lw.check_step(rolled, edges="dead", size=(9, 7)).cause == "wrapped-edges"

    def interrupted(grid):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lw.check_step(interrupted)
