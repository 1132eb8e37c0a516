"""A call's key, result and snippet; the cache; and background jobs."""

import importlib
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gak
from gak.context import report
from gak.ui import visitors
from gak.ui.calls import cache, jobs, result
from gak.ui.calls.call import MISSING, Call
from gak.ui.calls.snippet import snippet
from gak.ui.sizes import size_of
from tests.pages.driver import numbers_of, wait_until


def mean_length(data):
    return np.mean([len(x) for x in data.series])


def for_ever():
    while True:
        report(0.5)
        time.sleep(0.01)


def test_a_snippet_is_the_call_written_out():
    data = Call(gak.generate, "cbf", n=6).named("data")
    gram = Call(gak.GA(2, T=9), data.resample(8).series)
    assert snippet(Call(gak.theory.spectrum, gram)[0]).splitlines() == [
        "import gak",
        "",
        "data = gak.generate('cbf', n=6)",
        "numbers = gak.theory.spectrum(gak.GA(2.0, T=9)(data.resample(8).series))[0]",
        "print(numbers)",
    ]


def test_a_snippet_brings_private_functions_along_and_keeps_namesakes_apart():
    sets = [Call(gak.generate, "cbf", length=length).named("data") for length in (5, 9)]
    call = Call(np.array, [Call(mean_length, data) for data in (*sets, sets[0])])
    assert numbers_of(snippet(call)).tolist() == result(call).tolist() == [5, 9, 5]


def test_users_text_stays_text_in_a_snippet():
    name = "'); raise SystemExit  # \n{0}.csv"
    assert numbers_of(snippet(Call(np.array, [name])[0])) == name


def test_the_key_follows_every_argument_and_nothing_else():
    def gram(sigma=1, n=6, length=8, method="resample"):
        data = getattr(Call(gak.generate, "cbf", n=n), method)(length)
        return Call(gak.GA(sigma), data.series)

    assert gram().key == gram().named("K").cached("Working", 5).key
    different = gram(), gram(2), gram(n=7), gram(length=9), gram(method="sample")
    assert len({call.key for call in different}) == 5
    with pytest.raises(TypeError, match="top level"):
        _ = Call(gram).key


def test_visitors_who_ask_at_once_share_one_computation():
    computed = []
    together = threading.Barrier(8)

    def computation():
        time.sleep(0.2)
        computed.append(object())
        return computed[-1]

    def visitor(_):
        together.wait()
        return cache.get_or_compute("shared", computation)

    assert list(ThreadPoolExecutor(8).map(visitor, range(8))) == computed * 8


def test_cancelled_work_is_left_for_the_next_visitor():
    with pytest.raises(ZeroDivisionError):
        cache.get_or_compute("failing", lambda: 1 / 0)
    assert cache.get_or_compute("failing", lambda: 5) == 5


def test_the_least_recently_used_results_go_first_and_one_too_large_is_not_kept():
    def ask(key, share):
        block = np.broadcast_to(np.int8(0), int(share * cache.MAX_BYTES))
        assert cache.get_or_compute(key, lambda: block).shape == block.shape

    for key in (1, 2, 1, 3):
        ask(key, share=0.4)
    ask(4, share=1.1)
    assert [key for key in (1, 2, 3, 4) if cache.peek(key) is not MISSING] == [1, 3]


def start(*calls, **options):
    return jobs.Run("Testing", list(calls), result, **options)


def test_a_job_runs_elsewhere_shares_its_results_and_reports_bad_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "random.py").write_text("raise SystemExit(1)")  # must not stand in for the module
    pid = Call(os.getpid)
    run = start(pid, Call(gak.generate, "round"))
    assert run.job.ended.wait(170)
    assert cache.peek(pid.key) == run.results[pid.key] != os.getpid()
    assert str(run.error).startswith("shape must be one of")


@pytest.mark.slow
def test_a_job_is_shared_and_stops_once_each_run_is_cancelled_or_forgotten():
    cancelled = start(Call(for_ever))
    forgotten = start(Call(for_ever))
    job = cancelled.job
    assert forgotten.job is job

    cancelled.cancel()
    wait_until(lambda: job.done == 0.5)
    assert not job.ended.wait(0.3)
    assert forgotten.is_running and not cancelled.is_running

    del forgotten
    assert job.ended.wait(30)
    assert not job.process.is_alive() and not job.error


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (Call(os._exit, 9), "stopped unexpectedly"),
        (Call(divmod, 1, 0), "ZeroDivision"),
        (Call(id, threading.Lock()), "pickle"),
    ],
)
@pytest.mark.slow
def test_a_job_that_fails_says_why(call, message):
    run = start(call)
    assert run.job.ended.wait(170)
    assert message in str(run.error)


@pytest.mark.parametrize("module", ["gak", "needed_by_the_call"])
@pytest.mark.slow
def test_a_job_that_dies_while_importing_ends_and_frees_its_turn(module, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "needed_by_the_call.py").write_text("def size(values): return len(values)")
    monkeypatch.delitem(sys.modules, "needed_by_the_call", raising=False)
    size = importlib.import_module("needed_by_the_call").size
    (tmp_path / f"{module}.py").write_text("import os; os._exit(3)")
    monkeypatch.setitem(jobs._TURNS, "pages", threading.Semaphore(1))

    run = start(Call(size, Call(np.zeros, 10**6)))
    assert run.job.ended.wait(170)
    assert "stopped unexpectedly" in str(run.error)
    assert jobs._TURNS["pages"].acquire(blocking=False)


def test_results_that_no_one_asks_for_are_forgotten():
    cache.get_or_compute("idle", lambda: 1)
    cache.forget_unused(3600)
    assert cache.peek("idle") == 1
    cache.forget_unused(-1)
    assert cache.peek("idle") is MISSING


def test_a_visitor_is_forgotten_only_an_hour_after_leaving():
    there, just_left, long_gone = (visitors.arrive("", "a tab") for _ in range(3))
    for visitor in (there, just_left, long_gone):
        visitors.keep(visitor)
    there.last_seen -= 3601
    long_gone.last_seen -= 3601
    just_left.presence.session_ids = long_gone.presence.session_ids = ()
    visitors.forget_the_absent()
    assert visitors.arrive(there.secret, "") is there
    assert visitors.arrive(just_left.secret, "") is just_left
    assert visitors.arrive(long_gone.secret, "") is not long_gone


@pytest.mark.slow
def test_a_job_stops_when_none_of_its_visitors_has_a_tab_open(monkeypatch):
    monkeypatch.setattr(jobs, "UNWATCHED_SECONDS", 0)
    presence = visitors.Presence(("a tab",))
    run = start(Call(for_ever), is_watched=presence.is_there)
    wait_until(lambda: run.job.done == 0.5)
    presence.session_ids = ()
    assert run.job.ended.wait(30)
    assert not run.job.process.is_alive()
    assert "nobody was watching" in str(run.error)


def test_what_is_reached_twice_is_counted_once():
    block = np.zeros(10**5)
    assert block.nbytes < size_of([block, {"again": block}, Call(id, block)]) < 1.1 * block.nbytes
    assert size_of([np.zeros(1000) for _ in range(5000)]) == pytest.approx(5000 * 8000, rel=0.05)
