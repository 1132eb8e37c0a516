"""A real cluster of two worker processes, on loopback."""

import os

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster, get_task_stream

import gak
from gak.cli import main
from gak.engine import gram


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
        self.pid, self.has_killed = min(client.run(os.getpid).values()), False

    def __call__(self, done):
        if done > 0.2 and not self.has_killed:
            self.has_killed = True
            psutil.Process(self.pid).kill()


@pytest.mark.slow
def test_the_learning_commands_agree_with_local_values(client, tmp_path):
    gak.generate("cbf", n=18, length=12).save(path := str(tmp_path / "cbf.npz"))
    on_cluster, model, out = (
        ["--scheduler", client.scheduler.address],
        str(tmp_path / "model.npz"),
        tmp_path / "out.csv",
    )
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
    data, killer = gak.generate("cbf", n=90, length=20), Killer(client)
    X, y = data.series, np.unique(data.labels, return_inverse=True)[1]
    remote = learner(landmarks=30).fit(
        X, y, executor=client.get_executor(pure=False), progress=killer
    )
    assert killer.has_killed
    np.testing.assert_allclose(
        remote.predict(X), learner(landmarks=30).fit(X, y).predict(X), atol=1e-8
    )


@pytest.mark.slow
def test_the_commands_agree_with_local_values(client, tmp_path):
    data, address = gak.generate("cbf", n=18, length=12), client.scheduler.address
    data.save(path := tmp_path / "cbf.npz")
    assert (
        main(
            [
                "gram",
                "Libras",
                "--sigma",
                "2",
                "--scheduler",
                address,
                "-o",
                str(tmp_path / "gram.npy"),
            ]
        )
        == 0
    )
    np.testing.assert_array_equal(
        np.load(tmp_path / "gram.npy"), gak.GA(2)(gak.load("Libras").series)
    )
    assert (
        main(
            [
                "compare",
                str(path),
                "--repeats",
                "1",
                "--scheduler",
                address,
                "-o",
                str(tmp_path / "rows.csv"),
            ]
        )
        == 0
    )
    np.testing.assert_allclose(
        pd.read_csv(tmp_path / "rows.csv")["error"], gak.compare(data, repeats=1)["error"]
    )
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_task_carries_only_its_series_and_survives_a_lost_worker(client, monkeypatch):
    X, executor = gak.load("GunPoint").series, client.get_executor(pure=False)
    carried, stop_a_worker, submit = [], Killer(client), executor.submit

    def spy(*task):
        carried.append(tuple(len(part) for part in task if isinstance(part, list)))
        return submit(*task)

    monkeypatch.setattr(executor, "submit", spy)
    monkeypatch.setattr(gram, "BLOCK_CELLS", 1)
    np.testing.assert_array_equal(
        gak.GA(1)(X, executor=executor, progress=stop_a_worker), gak.GA(1)(X)
    )
    assert stop_a_worker.has_killed
    assert set(carried) == {(16, 16), (8, 16), (8, 8)}
