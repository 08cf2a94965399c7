import os
import signal
from concurrent.futures import Executor

import pytest
from distributed import Client, LocalCluster

import lifework as lw

JOBS = {
    "census": lambda **where: lw.census("k_open", 40_000, **where),
    "explore": lambda **where: lw.explore(near="Life", sample=24, soups=50, seed="k", **where),
    "search": lambda **where: set(lw.search(period=2, size=(6, 6), all=True, **where)),
    "sweep": lambda **where: lw.sweep(50, 50, [0.2, 0.4], runs=8000, seed=1, **where),
    "lists": lambda **where: lw.sweep(
        [20, 30], 20, synchrony=[0.5, 0.9, 1], seed=1, generations=2000, average_from=1000, **where
    ),
}


@pytest.fixture(scope="module")
def client():
    workers = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
    with (
        LocalCluster(**workers, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        yield client


def die_once(marker, work, piece):
    """The first worker to get here is killed with this piece in hand."""
    try:
        marker.touch(exist_ok=False)
    except FileExistsError:
        return work(piece)
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


class Saboteur(Executor):
    """Has the worker that takes the sixth piece killed."""

    def __init__(self, executor, marker):
        self.executor, self.marker, self.submitted = executor, marker, 0

    def submit(self, work, piece):
        self.submitted += 1
        call = (die_once, self.marker, work, piece) if self.submitted == 6 else (work, piece)
        return self.executor.submit(*call)


@pytest.mark.parametrize("job", JOBS)
def test_a_cluster_gives_the_result_of_one_process(client, job):
    assert JOBS[job](executor=client.get_executor()) == JOBS[job]()


@pytest.mark.parametrize("job", JOBS)
def test_losing_a_worker_loses_nothing(client, job, tmp_path):
    client.wait_for_workers(2, timeout=60)
    saboteur = Saboteur(client.get_executor(), tmp_path / "killed")
    assert JOBS[job](executor=saboteur) == JOBS[job]()
    assert saboteur.marker.exists() and saboteur.submitted > 6
