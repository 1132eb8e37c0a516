"""A command's connection to a Dask cluster, which may lose its workers or its scheduler."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from typing import Any

from gak.cli.terminal import complain

PATIENCE_SECONDS = 30  # for a cluster with no workers
_CONNECTING_SECONDS = 10


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError(
            "--scheduler needs Dask. In the clone, run: pip install '.[dask]'"
        ) from None
    for name in ("distributed", "distributed.client"):  # they would print tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)

    with Client(address, timeout=_CONNECTING_SECONDS) as client:
        watch = _Watch(client, address)
        watch.start()
        try:
            yield client.get_executor(pure=False)
        except Exception as error:  # what Dask raises depends on when the cluster failed
            if client.status == "running":
                raise
            raise ValueError(watch.cause) from error
        finally:
            watch.is_over.set()


class _Watch(threading.Thread):
    """Closes the client if it is long without workers, which ends the wait for its tasks."""

    def __init__(self, client: Any, address: str) -> None:
        super().__init__(daemon=True)
        self.client = client
        self.address = address
        self.cause = f"The connection to the scheduler at {address} was lost."
        self.is_over = threading.Event()

    def run(self) -> None:
        with suppress(Exception):  # the scheduler is lost, which the tasks will tell
            while not self.is_over.wait(1):
                if not self.client.nthreads():
                    self._wait_for_a_worker()

    def _wait_for_a_worker(self) -> None:
        lack = f"The scheduler at {self.address} has no workers."
        complain(f"{lack} Waiting {PATIENCE_SECONDS} seconds for one.")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.is_over.wait(0.5) and not self.client.nthreads():
            if time.monotonic() > deadline:
                self.cause = f"{lack} Start one with: dask worker {self.address}"
                self.client.close()
                return
