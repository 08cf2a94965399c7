import signal
import threading
import time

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
        lambda folder: lw.census("a", 1, rule="B2a/S4"),
        lambda folder: lw.check(chaos().to_bytes("bits"), chaos(), 10**15),
        lambda folder: far_gun().save(folder / "a.lif"),
        lambda folder: far_gun().to_bytes("life106"),
    ],
)
def test_a_long_call_lets_other_threads_run_and_answers_ctrl_c(endless, tmp_path):
    def press_ctrl_c():
        # This thread could not wake at all if the call held the GIL.
        time.sleep(0.3)
        signal.raise_signal(signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press_ctrl_c).start()
    with pytest.raises(KeyboardInterrupt):
        endless(tmp_path)
    signal.signal(signal.SIGINT, usual)
    assert list(tmp_path.iterdir()) == []
