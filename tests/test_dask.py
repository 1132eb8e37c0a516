"""A real cluster of two worker processes, on loopback."""

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

import gak
from gak.cli import main
from gak.engine import gram


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def test_the_commands_agree_with_local_values(client, tmp_path):
    data, address = gak.generate("cbf", n=18, length=12), client.scheduler.address
    data.save(path := tmp_path / "cbf.npz")
    assert main(["gram", "Libras", "--sigma", "2", "--scheduler", address, "-o", str(tmp_path / "gram.npy")]) == 0
    np.testing.assert_array_equal(np.load(tmp_path / "gram.npy"), gak.GA(2)(gak.load("Libras").series))
    assert main(["compare", str(path), "--repeats", "1", "--scheduler", address, "-o", str(tmp_path / "rows.csv")]) == 0
    np.testing.assert_allclose(pd.read_csv(tmp_path / "rows.csv")["error"], gak.compare(data, repeats=1)["error"])
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_task_carries_only_its_series_and_survives_a_lost_worker(client, monkeypatch):
    X, executor = gak.load("GunPoint").series, client.get_executor(pure=False)
    carried, stopped, submit = [], [], executor.submit

    def spy(function, spec, xs, ys, reach):
        carried.append((len(xs), len(ys)))
        return submit(function, spec, xs, ys, reach)

    def stop_a_worker(done):
        if done > 0.2 and not stopped:
            stopped.append(client.cluster.workers[0].pid)
            psutil.Process(stopped[0]).kill()

    monkeypatch.setattr(executor, "submit", spy)
    monkeypatch.setattr(gram, "BLOCK_CELLS", 1)
    np.testing.assert_array_equal(gak.GA(1)(X, executor=executor, progress=stop_a_worker), gak.GA(1)(X))
    assert stopped
    assert set(carried) == {(16, 16), (8, 16), (8, 8)}
