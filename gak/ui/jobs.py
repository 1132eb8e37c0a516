"""Long calls, run in a process of their own. Visitors who ask for the same calls share one job."""

import os
import threading
from collections.abc import Callable, Hashable
from contextlib import nullcontext, suppress
from typing import Any
from weakref import WeakValueDictionary, finalize

from loky.backend.context import get_context

from gak.ui import cache
from gak.ui.call import MISSING, Call, Work

# Unlike multiprocessing's own, loky's processes do not run __main__ again, which under Streamlit is the page.
_PROCESSES = get_context("loky")
_TURNS = threading.Semaphore(3)
_jobs: "WeakValueDictionary[Hashable, Job]" = WeakValueDictionary()
_guard = threading.Lock()


class Run:
    """The results so far, by key, and how far the call in hand has come."""

    def __init__(self, works: dict[Hashable, Work]) -> None:
        self.results = {key: value for key in works if (value := cache.peek(key)) is not MISSING}
        self.size, self.part_done, self.error = len(works), 0.0, ""
        self.process: Any = None
        self.stopped, self.ended = False, threading.Event()
        remaining = {key: work for key, work in works.items() if key not in self.results}
        threading.Thread(target=self._supervise, args=(remaining,), daemon=True).start()

    @property
    def done(self) -> float:
        return min((len(self.results) + self.part_done) / self.size, 1.0)

    def _supervise(self, works: dict[Hashable, Work]) -> None:
        try:
            with _TURNS if works else nullcontext():
                if works and not self.stopped:
                    self._follow(works)
        except ValueError as error:  # the library's word on bad input
            self.error = str(error)
        except (EOFError, OSError):
            self.error = "The run stopped unexpectedly, perhaps for lack of memory."
        finally:
            self.ended.set()

    def _follow(self, works: dict[Hashable, Work]) -> None:
        inbox, outbox = _PROCESSES.Pipe(duplex=False)
        os.environ["PYTHONSAFEPATH"] = "1"  # so that new processes import nothing from the working folder
        process = _PROCESSES.Process(target=_work, args=(list(works.values()), outbox), daemon=True)
        with outbox:
            process.start()
        self.process = process
        try:
            for key in works:
                while not self.stopped and key not in self.results:
                    if inbox.poll(0.1):
                        self._note(key, *inbox.recv())
        finally:
            process.terminate()
            process.join()
            inbox.close()

    def _note(self, key: Hashable, kind: str, content: Any) -> None:
        if kind == "error":
            raise ValueError(content)
        self.part_done = content if kind == "progress" else 0.0
        if kind == "result":
            self.results[key] = cache.once(key, lambda _: content, None)


def _work(works: list[Work], outbox: Any) -> None:
    if hasattr(os, "nice"):
        os.nice(19)  # other visitors' sliders come first
    with suppress(BrokenPipeError, KeyboardInterrupt):  # the server has ended
        try:
            for work in works:
                outbox.send(("result", work(lambda done: outbox.send(("progress", done)))))
        except ValueError as error:
            outbox.send(("error", str(error)))


class Job:
    """A hold on a run, for a visitor's session to keep. The run stops when the last session lets go of it."""

    def __init__(self, works: dict[Hashable, Work]) -> None:
        self.run = Run(works)
        finalize(self, setattr, self.run, "stopped", True)


def start(calls: list[Call], value_of: Callable[[Call], Any]) -> Job:
    """Run the calls in turn. `value_of` gives the values of their arguments, here and now."""
    works = {call.key: call.bound(value_of) for call in calls}
    with _guard:
        job = _jobs.get(tuple(works))
        if job is None or job.run.error:
            job = _jobs[tuple(works)] = Job(works)
        return job
