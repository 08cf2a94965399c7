import json
import signal
import threading
import time
from concurrent.futures import Executor, Future

import pytest

import lifework as lw


def chaos():
    return lw.World.random(300, 300, seed=1, rule="B2/S")


def far_gun():
    gun = lw.World.load("gosper-gun")
    gun.advance(10**9)
    return gun


@pytest.mark.parametrize(
    "endless",
    [
        lambda folder: chaos().advance(10**15),
        lambda folder: chaos().populations(10**15, every=10**12),
        lambda folder: chaos().identify(10**15),
        lambda folder: chaos().render(folder / "a.gif", generations=10**15),
        lambda folder: lw.sweep(30, 30, runs=1000, rule="B2/S", generations=10**15),
        lambda folder: lw.census("k", 10**15),
        lambda folder: lw.census_of([lw.Soup("a", 0).world("B2a/S4").pattern]),
        lambda folder: lw.explore("Life", 10**15),
        lambda folder: next(lw.search(period=19, size=(14, 14))),
        lambda folder: lw.check(chaos().to_bytes("bits"), chaos(), 10**15),
        lambda folder: far_gun().save(folder / "a.lif"),
        lambda folder: far_gun().to_bytes("life106"),
    ],
)
def test_a_long_call_lets_other_threads_run_and_answers_ctrl_c(endless, tmp_path):
    interrupted(lambda: endless(tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_a_census_that_is_stopped_keeps_its_counts():
    census = interrupted(lambda: lw.census("k", 10**15)).census
    ranges = json.loads(census.to_json())["ranges"]
    parts = [lw.census("k", part["soups"], first=part["first"]).to_json() for part in ranges]
    assert census.objects == lw.Census.from_json(*parts).objects


def test_a_census_on_an_executor_keeps_the_pieces_that_were_finished():
    class Failing(Executor):
        pieces = 0

        def submit(self, work, piece):
            self.pieces += 1
            future = Future()
            future.set_result(work(piece)) if self.pieces < 3 else future.set_exception(OSError("lost"))
            return future

    with pytest.raises(OSError, match="lost") as failure:
        lw.census("k", 40, executor=Failing(), pieces=4)
    assert failure.value.census == lw.census("k", 20)


def interrupted(endless):
    def press_ctrl_c():
        # This thread could not wake at all if the call held the GIL.
        time.sleep(0.3)
        signal.raise_signal(signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press_ctrl_c).start()
    with pytest.raises(KeyboardInterrupt) as stop:
        endless()
    signal.signal(signal.SIGINT, usual)
    return stop.value
