"""Work that would take minutes stops when it is cancelled or interrupted.

A failure here shows as a timeout.
"""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest

import gak
from gak.context import working
from gak.engine.tasks import interruptibly

LONG = list(np.random.default_rng(0).normal(size=(4, 400_000)))
WORKS = {
    "row sweep": lambda **how: gak.GA(1)(LONG, **how),
    "diagonal sweep": lambda **how: gak.DTAK(1)(LONG[:2], **how),
    "gradient": lambda **how: gak.GA(1).gradient(LONG[0], LONG[1:2], **how),
}


def cancel(done):
    assert done == 0
    raise InterruptedError


@pytest.mark.parametrize("work", WORKS)
def test_progress_is_heard_during_one_long_task_and_frees_the_thread(work):
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(InterruptedError):
            WORKS[work](executor=pool, progress=cancel)
        assert pool.submit(int, "7").result(timeout=60) == 7


@contextmanager
def pressing_ctrl_c():
    """Again and again, as Python drops an interrupt that meets a finaliser or a C callback."""
    is_heard = threading.Event()

    def press(thread):
        pause = 0.5
        while not is_heard.wait(pause):
            signal.pthread_kill(thread, signal.SIGINT)
            pause = 10

    # A shell's background job starts with the signal ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press, args=[threading.get_ident()]).start()
    try:
        yield
    finally:
        is_heard.set()
        signal.signal(signal.SIGINT, earlier)


@pytest.mark.parametrize(
    "work", [*WORKS.values(), lambda: gak.theory.alignment(gak.GA(1), *LONG[:2])]
)
def test_ctrl_c_ends_the_work_and_its_threads(work):
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt), pressing_ctrl_c():
        work()
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_a_call_that_cannot_stop_is_left_behind():
    release = threading.Event()
    with pytest.raises(InterruptedError), working(progress=cancel):
        interruptibly(lambda: release.wait(60) or pytest.fail("The caller waited."))
    release.set()
    assert interruptibly(lambda: 7) == 7
