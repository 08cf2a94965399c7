import copy
import gzip
import inspect
import pickle
import typing
from pathlib import Path

import numpy as np
import pytest

import lifework as lw
import plain

SHAPES = [(1, 1), (2, 3), (40, 80), (63, 65), (130, 7)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("birth", [(3,), (3, 6), (0, 3)])
def test_it_steps_as_numpy_does(shape, edges, birth):
    cells = plain.soup(*shape)
    world = lw.World.from_numpy(cells, edges=edges, rule=f"B{''.join(map(str, birth))}/S23")
    for generations in (0, 1, 7):
        world.advance(generations)
        for _ in range(generations):
            cells = plain.step(cells, edges, birth)
        assert np.array_equal(world.to_numpy(), cells)
    assert (world.generation, world.population) == (8, cells.sum())
    assert (world.height, world.width, world.edges) == (*shape, edges)


def test_on_the_plane_an_array_starts_at_the_origin():
    cells = np.pad(plain.soup(9, 12), 10)
    world = lw.World.from_numpy(cells[10:, 10:], edges="none")
    world.advance(5)
    for _ in range(5):
        cells = plain.step(cells, "dead")
    assert np.array_equal(world.to_numpy((-10, -10, 32, 29)), cells)
    assert (world.to_numpy().shape, world.width) == ((world.bounds.height, world.bounds.width), None)
    assert lw.World().to_numpy().shape == (0, 0)
    assert world.to_numpy(np.array([0, 0, 3, 2], np.uint32)).shape == (2, 3)


@pytest.mark.parametrize("dtype", [bool, "i1", "u1", "i2", ">u2", "i4", "u4", "i8", "u8", float])
def test_any_type_order_and_view_is_taken(dtype):
    whole = plain.soup(75, 90).astype(dtype)
    turned = np.asfortranarray(whole)
    views = [whole, turned, whole.T, whole[::2, 1::3], turned[::-1, ::-2], np.broadcast_to(whole[0], (4, 90))]
    for cells in views:
        assert np.array_equal(lw.World.from_numpy(cells, edges="dead").to_numpy(), cells)


def test_a_rules_suffix_gives_an_array_its_edges():
    assert lw.World.from_numpy([[1, 1, 0, 1]], rule="B3/S23:P4,1").to_numpy().tolist() == [[1, 1, 0, 1]]


def test_a_seed_gives_the_cells_that_it_gives_the_command():
    world = lw.World.random(width=8, height=3, density=0.35, seed=1)
    assert world.to_text("bits") == "00000101\n10010010\n11000011\n"
    fresh = lw.World.random(9, 9)
    assert fresh == lw.World.random(9, 9, seed=fresh.seed) != lw.World.random(9, 9)


def test_numbers_have_any_size():
    gun = lw.World.load("gosper-gun")
    gun.advance(30 * 10**30)
    assert (gun.generation, gun.population) == (30 * 10**30, 36 + 5 * 10**30)
    assert gun.populations(30, every=30).tolist() == [36 + 5 * 10**30, 41 + 5 * 10**30]
    gun[-(2**70), 0] = True
    assert gun[-(2**70), np.int8(0)] and gun.bounds.x == -(2**70)
    torus = lw.World.random(5, 5, seed=1)
    torus.advance(10**5000)
    assert torus.generation == 10**5000


def test_a_series_of_populations_is_one_array():
    cells, wanted = plain.soup(20, 30), []
    series = lw.World.from_numpy(cells, edges="wrap").populations(10, every=4)
    for _ in range(11):
        wanted.append(cells.sum())
        cells = plain.step(cells)
    assert (series.dtype, series.tolist()) == (np.int64, [wanted[at] for at in (0, 4, 8, 10)])


@pytest.mark.parametrize("format", ["text", "bits", "packed", "rle", "mc", "cells", "life105", "life106"])
@pytest.mark.filterwarnings("ignore:.*does not record the grid")
def test_every_format_is_written_and_read(format, tmp_path):
    world, grid = lw.World.random(80, 40, seed=2, edges="dead"), {"size": (80, 40), "edges": "dead"}
    world.save(tmp_path / "saved.gz", format)
    assert gzip.decompress((tmp_path / "saved.gz").read_bytes()) == world.to_bytes(format)
    assert (
        lw.World.load(tmp_path / "saved.gz", **grid)
        == lw.World.parse(world.to_bytes(format), **grid)
        == world
    )


def test_a_pattern_that_is_cut_short_is_refused():
    assert lw.World.parse("x = 3, y = 1\n3o").population == 3
    with pytest.raises(ValueError, match="cut short"):
        lw.World.parse("x = 3, y = 2\n3o")


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_is_equal_and_separate(clone):
    far = lw.World.load("gosper-gun")
    far.advance(2**80)
    for world in [far, lw.World(size=(3, 4)), lw.World.random(30, 20, seed=3, rule="B36/S23", edges="klein")]:
        twin = clone(world)
        assert (twin, twin.seed) == (world, world.seed)
        twin[0, 0] = not twin[0, 0]
        assert twin != world and twin.seed is None


def test_a_pickle_of_the_first_release_opens():
    world = pickle.loads((Path(__file__).parent / "world-1.pickle").read_bytes())
    wanted = lw.World.random(24, 16, 0.35, seed=7, rule="B36/S23", edges="klein")
    wanted.advance(10)
    assert (world, world.seed) == (wanted, 7)


def test_it_is_drawn(tmp_path):
    glider = lw.World.load("glider")
    glider.save(tmp_path / "a.png")
    glider.render(tmp_path / "a.gif", generations=8, fps=5, cell_size=4, theme="dark")
    assert (tmp_path / "a.png").read_bytes() == glider._repr_png_()
    assert glider._repr_png_().startswith(b"\x89PNG") and (tmp_path / "a.gif").read_bytes().startswith(b"GIF")
    assert (str(glider), repr(glider)) == (" O \n  O\nOOO\n", "<World B3/S23, generation 0, population 5>")


def test_identify():
    r = lw.World.load("r-pentomino").identify()
    assert (r.fate, r.lifespan, r.population, r.objects["xq4_153"]) == ("ash", 1103, 116, 6)
    assert (r.names["xq4_153"], lw.World.load("lwss").identify().speed) == ("glider", "c/2 orthogonal")
    assert lw.World.load("acorn").identify(100).fate == "unknown"
    assert "acorn" in lw.patterns()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: lw.World.load("gilder"), FileNotFoundError, "did you mean"),
        (lambda: lw.World.load("glider").save("no/such/folder.rle"), OSError, "folder does not exist"),
        (lambda: lw.World.parse("x = 3, y = 3\n3o$?!"), ValueError, "line 2"),
        (lambda: lw.World(rule="B9/S"), ValueError, "B9"),
        (lambda: lw.World(size=(5, 5), edges="round"), ValueError, "choose from"),
        (lambda: lw.World.random(-1, 5), ValueError, "out of range"),
        (lambda: lw.World.random(5, 5, density=float("nan")), ValueError, "density"),
        (lambda: lw.World.random(10**9, 10**9), MemoryError, "memory limit"),
        (lambda: lw.World.random(5, 5, thread=1), TypeError, "thread"),
        (lambda: lw.World().advance(-1), ValueError, "forwards"),
        (lambda: lw.World().advance(1.5), ValueError, "not an integer"),
        (lambda: lw.World().populations(10**15), MemoryError, "memory limit"),
        (lambda: lw.World().populations(5, every=0), ValueError, "at least 1"),
        (lambda: lw.World().to_numpy((0, 0, 10**9, 10**9)), MemoryError, "memory limit"),
        (lambda: lw.World().to_numpy((0, 0, -1, -1)), ValueError, "negative"),
        (
            lambda: lw.World(size=(10**5, 10**5), max_memory=10**7).to_text("bits"),
            MemoryError,
            "memory limit",
        ),
        (lambda: lw.World.from_numpy(np.zeros(5, int), edges="dead"), ValueError, "shape"),
        (lambda: lw.World.from_numpy([[0.5]], edges="dead"), ValueError, "0 or 1"),
        (lambda: lw.World.from_numpy([["O"]], edges="dead"), ValueError, "bool"),
        (lambda: lw.World.from_numpy([[1]]), TypeError, "needs edges"),
        (lambda: lw.World.load("glider", edges="wrap"), ValueError, "size="),
        (lambda: setattr(lw.World(), "nosie", 0.1), AttributeError, "nosie"),
        (lambda: setattr(lw.Pattern(), "rul", "Life"), AttributeError, "rul"),
        (lambda: lw.World().render("a.jpg"), ValueError, ".png"),
    ],
)
def test_bad_input_is_explained(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("cell", [4, (1,), (1, 2, 3), slice(2)])
def test_a_cell_takes_two_coordinates(cell):
    with pytest.raises(TypeError, match=r"world\[x, y\]"):
        lw.World()[cell]
    with pytest.raises(TypeError, match=r"world\[x, y\]"):
        lw.World()[cell] = True


@pytest.mark.parametrize("name", lw.__all__)
def test_every_annotation_can_be_evaluated(name):
    public = getattr(lw, name)
    methods = [method for _, method in inspect.getmembers(public, inspect.isroutine)]
    own = [method for method in methods if str(getattr(method, "__module__", "")).startswith("lifework")]
    assert any([typing.get_type_hints(each) for each in [public, *own]])
