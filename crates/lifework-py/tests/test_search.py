import itertools
import json
import subprocess
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import lifework as lw
from lifework import _search_pieces

QUESTIONS = [
    {"period": 1, "size": (6, 5), "all": True},
    {"period": 4, "move": (0, 2), "size": (6, 8), "smallest": True},
    {"period": 4, "move": (1, 1), "width": 4, "max_population": 7, "all": True},
    {"period": 1, "size": (4, 4), "smallest": True, "all": True},
    {"period": 3, "size": (6, 5)},
    {"period": 3, "move": (1, 0), "width": 8},
    {"template": "OO??\nO.??\n????\n????", "all": True},
]


def test_the_solutions_are_those_of_the_command():
    call = ["search", "--period", "2", "--size", "4x4", "--rule", "B3678/S34678", "--all", "--format", "json"]
    printed = subprocess.run(
        [sys.executable, "-m", "lifework", *call], check=True, capture_output=True
    ).stdout
    search = lw.search(period=2, size=(4, 4), rule="B3678/S34678", all=True)
    assert search.outcome == "stopped"
    found = list(search)
    assert set(found) == {lw.Pattern.parse(one["rle"]) for one in json.loads(printed)["patterns"]}
    assert (len(found), found[0].rule, search.outcome) == (4, "B3678/S34678", "found")


def test_a_search_that_gives_nothing_has_proved_it():
    search = lw.search(period=3, move=(2, 0), size=(8, 8))
    assert (list(search), search.outcome) == ([], "none")


def test_a_parent_becomes_its_child(tmp_path):
    child = lw.Pattern.load("glider").with_rule("HighLife").shift(10**30, -5)
    assert next(lw.search(parent=child, generations=2, margin=2)).advanced(2) == child
    assert next(lw.search(parent="glider", smallest=True)).population == 5
    (tmp_path / "boat.txt").write_text("OO?\nO.?\n???\n", encoding="utf-8")
    assert next(lw.search(template=tmp_path / "boat.txt", smallest=True)).population == 5


def test_an_endless_list_is_lazy():
    assert len(set(itertools.islice(lw.search(period=1, width=3, all=True), 50))) == 50


def test_a_timeout_is_no_end_and_the_checkpoint_goes_on(tmp_path):
    question = {"period": 7, "move": (1, 0), "width": 20, "checkpoint": tmp_path / "saved.json"}
    search = lw.search(**question, symmetry="D2_+1", timeout=0.2)
    # A slow machine may spend several timeouts on setting up, so the search is asked until it has something.
    for asked in range(1000):
        with pytest.raises(TimeoutError):
            next(search)
        if asked > 0 and search.partial is not None:
            break
    assert search.outcome == "stopped" and search.partial.population > 0
    with pytest.raises(ValueError, match="another symmetry"):
        next(lw.search(**question))
    saved = {"period": 1, "size": (5, 5), "all": True, "checkpoint": tmp_path / "still.json"}
    first = next(lw.search(**saved))
    resumed = list(lw.search(**saved))
    assert resumed[0] == first and set(resumed) == set(lw.search(period=1, size=(5, 5), all=True))


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("pieces", [1, 5])
def test_pieces_give_the_answer_of_one_process(question, pieces):
    whole = lw.search(**question)
    with ThreadPoolExecutor(2) as executor:
        cut = lw.search(**question, executor=executor, pieces=pieces)
        found, right = list(cut), list(whole)
    assert sorted(one.population for one in found) == sorted(one.population for one in right)
    assert cut.outcome == whole.outcome and ("template" in question or set(found) == set(right))


def test_a_parent_travels_to_other_processes():
    child = lw.Pattern.load("lwss").shift(3, -9)
    with ProcessPoolExecutor(2) as executor:
        assert next(lw.search(parent=child, executor=executor)).advanced(1) == child


class Hasty(Executor):
    """Runs each task at once and with no time, and loses the third."""

    def __init__(self):
        self.tasks = []

    def submit(self, work, task):
        future = Future()
        self.tasks.append(task)
        if len(self.tasks) == 3:
            future.set_exception(ConnectionError())
        else:
            future.set_result(work(_search_pieces.replace(task, seconds=0.0)))
        return future


def test_a_piece_goes_on_from_task_to_task_and_is_never_lost():
    executor = Hasty()
    search = lw.search(period=4, move=(1, 0), width=9, executor=executor, pieces=2)
    with pytest.raises(ConnectionError):
        next(search)
    assert search.outcome == "stopped"
    assert (list(search), search.outcome) == ([], "none")
    assert any(task.saved for task in executor.tasks)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"period": 2}, "give one of these"),
        ({"size": (4, 4)}, "give the period"),
        ({"period": -1, "size": (4, 4)}, "-1"),
        ({"period": 2, "size": (4, 4), "symmetry": "round"}, "no symmetry"),
        ({"period": 2, "size": (4, 4), "rule": "WireWorld"}, "cannot be searched"),
        ({"period": 2, "size": (4, 4), "executor": Hasty(), "pieces": 0}, "0 pieces"),
        ({"period": 2, "size": (4, 4), "executor": Hasty(), "checkpoint": "a"}, "only one"),
        ({"template": "??\n?"}, "line 1"),
    ],
)
def test_a_mistake_is_raised_before_any_work(question, cause):
    with pytest.raises(ValueError, match=cause):
        lw.search(**question)
