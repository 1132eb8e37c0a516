import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gak.ui import cache


def test_visitors_who_ask_at_once_share_one_computation():
    calls, together = [], threading.Barrier(8)

    def work(progress):
        calls.append(threading.Event().wait(0.2))
        return object()

    def visitor(_):
        together.wait()
        return cache.compute("Sharing", 0, work)

    assert len(set(ThreadPoolExecutor(8).map(visitor, range(8)))) == len(calls) == 1


def test_cancelled_work_is_left_for_the_next_visitor():
    with pytest.raises(ZeroDivisionError):
        cache.compute("Failing", 0, lambda _: 1 / 0)
    assert cache.compute("Failing", 0, lambda _: 5) == 5


def test_the_least_recently_used_results_go_first(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2.5e6)
    for key in (1, 2, 1, 3):
        cache.compute("Filling", key, lambda _: [np.zeros(10**6, "b")])
    assert [cache.peek(("Filling", key)) is not None for key in (1, 2, 3)] == [True, False, True]
