"""A real cluster of two worker processes, on loopback."""

import os
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster, get_task_stream

import gak
from gak.cli import main, scheduler
from gak.engine import gram
from tests.browser.harness import free_port, wait_for_port


@pytest.fixture
def client():
    """A cluster for each test, as Dask does not always replace a killed worker."""
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


class Killer:
    """A progress callback that kills a worker midway."""

    def __init__(self, client):
        client.wait_for_workers(2, timeout=60)
        self.pid = min(client.run(os.getpid).values())
        self.has_killed = False

    def __call__(self, done):
        if done > 0.2 and not self.has_killed:
            self.has_killed = True
            psutil.Process(self.pid).kill()


@pytest.mark.slow
def test_the_learning_commands_agree_with_local_values(client, tmp_path):
    path = str(tmp_path / "cbf.npz")
    model = str(tmp_path / "model.npz")
    out = tmp_path / "out.csv"
    gak.generate("cbf", n=18, length=12).save(path)
    on_cluster = ["--scheduler", client.scheduler.address]
    assert main(["fit", path, "-o", model, *on_cluster]) == 0
    for command in (
        ["predict", model, path],
        ["classify", path, path],
        ["cluster", path],
        ["evaluate", path, "--folds=2"],
    ):
        with get_task_stream(client) as stream:
            assert main([*command, "-o", str(out), *on_cluster]) == 0
        assert stream.data
        remote = pd.read_csv(out)
        assert main([*command, "-o", str(out)]) == 0
        pd.testing.assert_frame_equal(remote, pd.read_csv(out))


@pytest.mark.parametrize("learner", [gak.AutoClassifier, gak.AutoRegressor, gak.AutoClusterer])
@pytest.mark.slow
def test_a_fit_on_landmarks_survives_a_lost_worker(client, learner):
    data = gak.generate("cbf", n=90, length=20)
    X = data.series
    _, y = np.unique(data.labels, return_inverse=True)
    killer = Killer(client)
    executor = client.get_executor(pure=False)
    remote = learner(landmarks=30).fit(X, y, executor=executor, progress=killer)
    assert killer.has_killed
    local = learner(landmarks=30).fit(X, y)
    np.testing.assert_allclose(remote.predict(X), local.predict(X), atol=1e-8)


@pytest.mark.slow
def test_the_commands_agree_with_local_values(client, tmp_path):
    on_cluster = ["--scheduler", client.scheduler.address]

    matrix = str(tmp_path / "gram.npy")
    assert main(["gram", "Libras", "--sigma", "2", "-o", matrix, *on_cluster]) == 0
    np.testing.assert_array_equal(np.load(matrix), gak.GA(2)(gak.load("Libras").series))

    path = str(tmp_path / "cbf.npz")
    rows = str(tmp_path / "rows.csv")
    data = gak.generate("cbf", n=18, length=12)
    data.save(path)
    assert main(["compare", path, "--repeats", "1", "-o", rows, *on_cluster]) == 0
    np.testing.assert_allclose(pd.read_csv(rows)["error"], gak.compare(data, repeats=1)["error"])

    tasks_by_worker = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert all(tasks_by_worker.values())


@pytest.mark.slow
def test_a_task_carries_only_its_series_and_survives_a_lost_worker(client, monkeypatch):
    X = gak.load("GunPoint").series
    killer = Killer(client)
    executor = client.get_executor(pure=False)
    submit = executor.submit
    carried = []

    def spy(*task):
        carried.append(tuple(len(part) for part in task if isinstance(part, list)))
        return submit(*task)

    monkeypatch.setattr(executor, "submit", spy)
    monkeypatch.setattr(gram, "BLOCK_CELLS", 1)
    remote = gak.GA(1)(X, executor=executor, progress=killer)
    np.testing.assert_array_equal(remote, gak.GA(1)(X))
    assert killer.has_killed
    assert set(carried) == {(16, 16), (8, 16), (8, 8)}


def gram_on(address, tmp_path):
    return main(["gram", "Libras", "-o", str(tmp_path / "gram.npy"), "--scheduler", address])


@pytest.mark.slow
def test_a_cluster_with_no_workers_is_named_and_given_up(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(scheduler, "PATIENCE_SECONDS", 1)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        assert gram_on(cluster.scheduler_address, tmp_path) == 1
    waiting, giving_up = capsys.readouterr().err.splitlines()
    assert "no workers. Waiting" in waiting and "no workers. Start one" in giving_up


@pytest.mark.slow
def test_a_worker_that_comes_late_does_the_work(tmp_path):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        threading.Timer(2, cluster.scale, [1]).start()
        assert gram_on(cluster.scheduler_address, tmp_path) == 0


@pytest.mark.slow
def test_a_lost_scheduler_gets_one_line(tmp_path):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    serve = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1"]
    serve += ["--port", str(port), "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "gak", "gram", "Libras", "-o", "g.npy", "--scheduler", address]
    with subprocess.Popen(serve, stderr=subprocess.DEVNULL) as server:
        wait_for_port(port)
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as program:
            first_line = program.stderr.readline()
            server.kill()
            rest = [line for line in program.stderr if not line.startswith("Gram matrix:")]
    assert "no workers" in first_line
    assert rest == [f"gak: The connection to the scheduler at {address} was lost.\n"]
    assert program.returncode == 1
