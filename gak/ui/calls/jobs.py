"""Long calls, run in a process of their own. Visitors who ask for the same calls share one job."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary, finalize

from loky.backend.context import get_context

import gak
from gak.ui import visitors
from gak.ui.calls import cache
from gak.ui.calls.call import MISSING, Call, Work

UNWATCHED_SECONDS = 30  # long enough for a reload

# Where gak is not installed, Streamlit has it on the path only while a page runs. A job's process needs it later.
sys.path.append(str(Path(gak.__file__).parents[1]))
# Unlike multiprocessing's own, loky's processes do not run __main__ again, which under Streamlit is the page.
_PROCESSES = get_context("loky")
_TURNS = {
    "views": threading.Semaphore(2),
    "Compare": threading.Semaphore(2),
}  # so that neither holds up the other
_handles: "WeakValueDictionary[Hashable, Handle]" = WeakValueDictionary()
_guard = threading.Lock()


class Job:
    """The results so far, by key, and how far the call in hand has come."""

    def __init__(self, works: dict[Hashable, Work], queue: str) -> None:
        self.results = {key: value for key in works if (value := cache.peek(key)) is not MISSING}
        self.keys, self.part_done, self.error = tuple(works), 0.0, ""
        self.process: Any = None
        self.stopped, self.ended = False, threading.Event()
        self.last_watched = time.monotonic()
        self.audience = frozenset[visitors.Tabs]()
        remaining = {key: work for key, work in works.items() if key not in self.results}
        threading.Thread(target=self._supervise, args=(remaining, queue), daemon=True).start()

    @property
    def done(self) -> float:
        return min((len(self.results) + self.part_done) / len(self.keys), 1.0)

    def _is_wanted(self) -> bool:
        if not self.audience or any(tabs.open for tabs in self.audience):
            self.last_watched = time.monotonic()
        elif time.monotonic() > self.last_watched + UNWATCHED_SECONDS:
            self.error = "The run stopped, as nobody was watching it."
        return not (self.stopped or self.error)

    def _supervise(self, works: dict[Hashable, Work], queue: str) -> None:
        try:
            with _TURNS[queue] if works else nullcontext():
                if works and self._is_wanted():
                    self._follow(works)
        except (EOFError, OSError):
            is_killed = self.process and self.process.exitcode == -getattr(signal, "SIGKILL", 0)
            cause = (
                "perhaps for lack of memory" if is_killed else "and the server's log may say why"
            )
            self.error = f"The run stopped unexpectedly, {cause}."
        except Exception as error:
            self.error = str(error) or repr(error)
        finally:
            self.ended.set()

    def _follow(self, works: dict[Hashable, Work]) -> None:
        inbox, outbox = _PROCESSES.Pipe(duplex=False)
        os.environ["PYTHONSAFEPATH"] = (
            "1"  # so that new processes import nothing from the working folder
        )
        process = _PROCESSES.Process(target=_work, args=(list(works.values()), outbox), daemon=True)
        with outbox:
            process.start()
        self.process = process
        try:
            for key in works:
                while self._is_wanted() and key not in self.results:
                    if inbox.poll(0.1):
                        self._note(key, *inbox.recv())
        finally:
            process.terminate()
            process.join()
            inbox.close()

    def _note(self, key: Hashable, kind: str, content: Any) -> None:
        if kind == "error":
            raise RuntimeError(content)
        self.part_done = content if kind == "progress" else 0.0
        if kind == "result":
            self.results[key] = cache.get_or_compute(key, lambda _: content, None)


def _work(works: list[Work], outbox: Any) -> None:
    if hasattr(os, "nice"):
        os.nice(19)  # other visitors' sliders come first
    with suppress(BrokenPipeError, KeyboardInterrupt):  # the server has ended
        try:
            for work in works:
                outbox.send(("result", work(lambda done: outbox.send(("progress", done)))))
        except Exception as error:  # a ValueError is the library's word on bad input
            outbox.send(
                (
                    "error",
                    str(error) if isinstance(error, ValueError) else f"The run failed: {error!r}",
                )
            )


class Handle:
    """What a visitor's session keeps of a job. The job stops when no session keeps its handle any more."""

    def __init__(self, job: Job) -> None:
        self.job = job
        finalize(self, setattr, job, "stopped", True)


def start(calls: list[Call], value_of: Callable[[Call], Any], queue: str = "views") -> Handle:
    """Run the calls in turn. `value_of` gives the values of their arguments, here and now."""
    works = {call.key: call.as_work(value_of) for call in calls}
    with _guard:
        handle = _handles.get(tuple(works))
        if handle is None or handle.job.error:
            handle = _handles[tuple(works)] = Handle(Job(works, queue))
        if visitor := visitors.current():
            handle.job.audience |= {visitor.tabs}
        return handle
