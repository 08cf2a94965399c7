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
