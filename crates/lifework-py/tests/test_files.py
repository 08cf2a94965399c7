import errno
import gzip
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import lifework as lw


@pytest.mark.parametrize("kind", [bool, np.uint8, np.int64, ">i2", np.float16, ">f2", np.float32])
@pytest.mark.parametrize("order", "CF")
def test_numpys_own_files_are_read(tmp_path, kind, order):
    cells = lw.World.random(70, 9, seed=1).to_numpy()
    np.save(tmp_path / "a.npy", cells.astype(kind, order=order))
    np.savez_compressed(tmp_path / "b.npz", start=cells.astype(kind, order=order))
    for name in ["a.npy", "b.npz"]:
        assert np.array_equal(lw.World.load(tmp_path / name, edges="wrap").to_numpy(), cells)


def test_an_array_of_several_is_picked_by_the_name_that_it_was_saved_under(tmp_path):
    np.savez(tmp_path / "a.npz", start=np.eye(2), end=np.eye(3))
    assert lw.World.load(tmp_path / "a.npz", member="end").population == 3


def test_numpy_reads_ours(tmp_path):
    world = lw.World.random(70, 9, seed=1)
    world.save(tmp_path / "a.npy")
    assert np.array_equal(np.load(tmp_path / "a.npy"), world.to_numpy())


def test_a_member_of_an_archive_is_picked_by_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("one.rle", "o!")
        archive.writestr("two.rle", "2o!")
    assert lw.World.load(tmp_path / "a.zip", member="two.rle").population == 2


def test_a_format_that_would_change_a_later_run_has_to_be_named(tmp_path, recwarn):
    world = lw.World.load("glider", rule="B03/S23")
    world.advance()
    world.save(tmp_path / "a.rle")
    world.to_text("bits")
    assert not recwarn
    with pytest.raises(ValueError, match=r"background.*\.rle.*format="):
        world.save(tmp_path / "a.life105")
    assert not (tmp_path / "a.life105").exists()
    for write in [lambda: world.save(tmp_path / "a.life105", "life105"), lambda: world.to_text("life105")]:
        with pytest.warns(UserWarning, match="the background is alive") as caught:
            write()
        assert caught[0].filename == __file__


def test_chance_is_saved_and_a_copy_can_have_draws_of_its_own(tmp_path):
    path, world = tmp_path / "a.rle", lw.World.random(30, 20, seed=5, synchrony=0.9, noise=0.02)
    world.advance(7)
    world.save(path)
    loaded, copy, reseeded = lw.World.load(path), world.copy(), lw.World.load(path, seed=6)
    copy.seed = 6
    copy.noise = 0.02
    for each in (world, loaded, copy, reseeded):
        each.advance(5)
    assert loaded == world and copy == reseeded and copy.distance(world) > 0
    plain = lw.World.load(path, noise=0)
    assert (plain.synchrony, plain.noise, plain.seed) == (0.9, 0, 5)
    with pytest.raises(ValueError, match="no chance"):
        lw.World().seed = 1


def test_an_os_error_has_its_number(tmp_path):
    for call, kind, number in [
        (lambda: lw.World.load("no-such-pattern"), FileNotFoundError, errno.ENOENT),
        (lambda: lw.World.load(tmp_path / "gone.rle"), FileNotFoundError, errno.ENOENT),
        (lambda: lw.World.load(tmp_path), IsADirectoryError, errno.EISDIR),
        (lambda: lw.World().save(tmp_path / "gone" / "a.rle"), FileNotFoundError, errno.ENOENT),
    ]:
        with pytest.raises(kind) as caught:
            call()
        assert caught.value.errno == number


def test_any_world_that_runs_can_be_compared_and_pickled():
    world = lw.World.random(4096, 4096, seed=1, max_memory=16_000_000)
    world.advance(2)
    twin = pickle.loads(pickle.dumps(world))
    assert twin == world
    twin[7, 7] = not twin[7, 7]
    assert twin != world


def test_a_pickle_of_version_2_opens():
    world = pickle.loads((Path(__file__).parent / "world-2.pickle").read_bytes())
    wanted = lw.World.random(24, 16, 0.35, seed=7, rule="B36/S23", edges="klein")
    wanted.advance(10)
    assert (world, world.seed) == (wanted, 7)


def test_advice_names_keywords_and_not_the_commands_options():
    with pytest.raises(MemoryError, match=r"\(max_memory=\.\.\.\)$"):
        lw.World.random(9000, 9000, max_memory=1000)
    with pytest.raises(ValueError, match=r'\(format="xy" or "yx"\)$'):
        lw.World.parse("1 0\n2 1\n0 2\n")
    with pytest.warns(UserWarning, match=r'\(format="packed", size=\(9, 2\)\)$'):
        lw.World(size=(9, 2), edges="dead").to_bytes("packed")


def test_a_file_of_two_patterns_is_not_replaced_with_its_first(tmp_path):
    path, text = tmp_path / "two.rle", "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match="another pattern"):
        lw.World.load(path).copy().save(path)
    assert path.read_text(encoding="utf-8") == text


def test_an_old_pickle_opens_whatever_its_script_says():
    world = lw.World.__new__(lw.World)
    pattern = gzip.compress(b"#C [[ KILLGLIDERS ]]\nx = 3, y = 3\nbo$2bo$3o!\n")
    world.__setstate__({"pattern": pattern, "means": {}, "seed": None})
    assert world.population == 5
