"""Long calls, computed in a process of their own.

A visitor starts a `Run`. Runs of the same calls share one `Job`, which stops once each of them is
cancelled or forgotten.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from weakref import WeakSet, WeakValueDictionary

import cloudpickle
from loky.backend import get_context

import gak
from gak.context import working
from gak.datasets import DataError
from gak.errors import ParameterError
from gak.ui.calls import cache
from gak.ui.calls.call import MISSING, Call, Computation

UNWATCHED_SECONDS = 30  # long enough for a reload

# Where gak is not installed, Streamlit has it on the path only while a page runs. A job's process
# needs it later.
sys.path.append(str(Path(gak.__file__).parents[1]))
# Unlike multiprocessing's own, loky's processes do not run __main__ again, which under Streamlit
# is the page.
_PROCESSES = get_context("loky")
# Compare has turns of its own, so that it and the other pages do not hold each other up.
_TURNS = {"pages": threading.Semaphore(2), "Compare": threading.Semaphore(2)}
_jobs: "WeakValueDictionary[tuple[Hashable, ...], Job]" = WeakValueDictionary()
_guard = threading.Lock()  # of _jobs, and of each job's runs


class Run:
    """One visitor's calls, computed in turn in the background. Making it starts them.

    title: what its progress bar says, in Markdown.
    value_of: gives the values of the calls' arguments, here and now.
    queue: whose turns it waits for, "pages" or "Compare".
    is_watched: whether the visitor is still there.
    """

    def __init__(
        self,
        title: str,
        calls: list[Call],
        value_of: Callable[[Call], Any],
        queue: str = "pages",
        is_watched: Callable[[], bool] = lambda: True,
    ) -> None:
        self.title = title
        self.calls = calls
        self.is_watched = is_watched
        self.is_cancelled = False
        self.awaited_by = ""  # the session that last showed it
        self.job = _join(self, {call.key: call.computation(value_of) for call in calls}, queue)
        self.results = self.job.results  # those so far, by their calls' keys

    @property
    def is_running(self) -> bool:
        return not self.is_cancelled and not self.job.ended.is_set()

    @property
    def error(self) -> ValueError | None:
        return None if self.is_cancelled else self.job.error

    def cancel(self) -> None:
        """Leave the job, and keep the results so far."""
        if self.is_running:
            self.is_cancelled = True
            self.results = self.results.copy()
            with _guard:
                self.job.runs.discard(self)


def _join(run: Run, computations: dict[Hashable, Computation], queue: str) -> "Job":
    """Add the run to the job that makes these computations, which is started if there is none."""
    keys = tuple(computations)
    with _guard:
        job = _jobs.get(keys)
        if job is None or job.is_abandoned or job.error:
            job = _jobs[keys] = Job(keys)
            threading.Thread(target=job.supervise, args=(computations, queue), daemon=True).start()
        job.runs.add(run)
    return job


class Job:
    """A process that makes some computations, and what has come of them so far."""

    def __init__(self, keys: tuple[Hashable, ...]) -> None:
        self.keys = keys
        self.runs: WeakSet[Run] = WeakSet()
        cached = {key: cache.peek(key) for key in keys}
        self.results = {key: value for key, value in cached.items() if value is not MISSING}
        self.error: ValueError | None = None
        self.process: Any = None  # until it has its turn
        self.is_abandoned = False
        self.ended = threading.Event()
        self._part_done = 0.0  # of the computation in hand
        self._last_watched = time.monotonic()

    @property
    def done(self) -> float:
        """The fraction that is done."""
        return min((len(self.results) + self._part_done) / len(self.keys), 1.0)

    def supervise(self, computations: dict[Hashable, Computation], queue: str) -> None:
        """Wait for a turn, and make those of the computations that have no result yet."""
        remaining = {key: each for key, each in computations.items() if key not in self.results}
        try:
            if remaining:
                with _TURNS[queue]:
                    if self._goes_on():
                        self._follow(remaining)
        except (EOFError, OSError):
            self.error = ValueError(f"The run stopped unexpectedly, {self._cause_of_death()}.")
        except Exception as error:  # such as an argument that cannot be pickled
            self.error = ValueError(str(error) or repr(error))
        finally:
            self.ended.set()

    def _cause_of_death(self) -> str:
        is_killed = self.process and self.process.exitcode == -getattr(signal, "SIGKILL", 0)
        return "perhaps for lack of memory" if is_killed else "and the server's log may say why"

    def _goes_on(self) -> bool:
        with _guard:
            self.is_abandoned = not self.runs
            is_watched = any(run.is_watched() for run in self.runs)
        if self.is_abandoned:
            return False
        if is_watched:
            self._last_watched = time.monotonic()
        elif time.monotonic() > self._last_watched + UNWATCHED_SECONDS:
            self.error = ValueError("The run stopped, as nobody was watching it.")
        return self.error is None

    def _follow(self, computations: dict[Hashable, Computation]) -> None:
        os.environ["PYTHONSAFEPATH"] = "1"  # the process imports nothing from the working folder
        ours, theirs = _PROCESSES.Pipe()
        # Large arguments would block `start` for ever if the process died before it had read them.
        # So it asks for them, once it has imported this module.
        process = _PROCESSES.Process(target=_compute_all, args=(theirs,), daemon=True)
        with theirs:
            process.start()
        self.process = process
        try:
            for key in computations:
                while key not in self.results and self._goes_on():
                    if not ours.poll(0.1):
                        continue
                    kind, content = ours.recv()
                    if kind == "ready":
                        ours.send_bytes(cloudpickle.dumps(list(computations.values())))
                    else:
                        self._receive(key, kind, content)
        finally:
            process.terminate()
            process.join()
            ours.close()

    def _receive(self, key: Hashable, kind: str, content: Any) -> None:
        if kind == "progress":
            self._part_done = content
        elif kind == "result":
            self._part_done = 0.0
            self.results[key] = cache.get_or_compute(key, lambda: content)
        else:
            self.error = content


def _compute_all(server: Connection) -> None:
    """What a job's process does. Each message is a kind and its content."""

    def report(done: float) -> None:
        server.send(("progress", done))

    if hasattr(os, "nice"):
        os.nice(19)  # other visitors' sliders come first
    with suppress(ConnectionError, KeyboardInterrupt):  # the server has ended
        try:
            server.send(("ready", None))
            for computation in server.recv():
                with working(progress=report):
                    server.send(("result", computation()))
        except Exception as error:
            server.send(("error", _as_sent(error)))


def _as_sent(error: Exception) -> ValueError:
    """An error that is sure to unpickle. The library's own keep the remedy that they carry."""
    if isinstance(error, ParameterError | DataError):
        return error
    if isinstance(error, ValueError):  # a word on bad input
        return ValueError(str(error))
    return ValueError(f"The run failed: {error!r}")
