"""Runs of Compare in the background. Visitors who ask for the same run share it."""

import json
import pickle
import subprocess
import sys
import threading
from collections.abc import Hashable
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary, finalize

import pandas as pd

from gak.datasets import Dataset
from gak.ui.worker import row_count

_TURNS = threading.Semaphore(2)
_jobs: "WeakValueDictionary[Hashable, Job]" = WeakValueDictionary()
_guard = threading.Lock()


class _Run:
    def __init__(self, data: Dataset, repeats: int) -> None:
        self.rows: list[tuple[str, dict[str, Any]]] = []
        self.error = ""
        self.process: subprocess.Popen[bytes] | None = None
        self.stopped = self.ended = False
        threading.Thread(target=self._work, args=(data, repeats), daemon=True).start()

    def _work(self, data: Dataset, repeats: int) -> None:
        command = [sys.executable, "-P", "-m", "gak.ui.worker"]  # -P: import nothing from the working folder
        with (
            _TURNS,
            suppress(BrokenPipeError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
        ):
            self.process = process
            assert process.stdin and process.stdout
            if self.stopped:
                process.kill()
            pickle.dump((data, repeats), process.stdin)
            process.stdin.close()
            for part, content in map(json.loads, process.stdout):
                if part == "error":
                    self.error = content
                else:
                    self.rows.append((part, content))
        if process.returncode and not self.stopped:
            self.error = "The run stopped unexpectedly, perhaps for lack of memory."
        self.ended = True

    def stop(self) -> None:
        self.stopped = True
        if self.process:
            self.process.kill()


class Job:
    """A run that goes on for as long as some visitor's session holds this."""

    def __init__(self, data: Dataset, repeats: int) -> None:
        self.run, self.size = _Run(data, repeats), row_count(data, repeats)
        finalize(self, self.run.stop)


class Watch:
    """One visitor's hold on a job. Cancelling lets go of it, and keeps the rows so far."""

    def __init__(self, key: Hashable, data: Dataset, repeats: int) -> None:
        with _guard:
            job = _jobs.get((key, data.name, repeats))
            if job is None or job.run.error:
                job = _jobs[key, data.name, repeats] = Job(data, repeats)
        self._job: Job | None = job
        self.rows, self.size = job.run.rows, job.size

    def cancel(self) -> None:
        self.rows, self._job = self.rows.copy(), None

    @property
    def running(self) -> bool:
        return self._job is not None and not self._job.run.ended

    @property
    def error(self) -> str:
        return self._job.run.error if self._job else ""


def table(watches: list[Watch], part: str) -> pd.DataFrame:
    return pd.DataFrame([row for watch in watches for name, row in watch.rows if name == part])
