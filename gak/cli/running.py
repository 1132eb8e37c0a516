"""The context of a command's long work: a progress bar, and perhaps a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from gak.context import working
from gak.progress_bar import progress_shown


@contextmanager
def running(task: str, scheduler: str | None = None) -> Iterator[None]:
    with _dask(scheduler) as executor, working(executor), progress_shown(task):
        yield


@contextmanager
def _dask(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError(
            "--scheduler needs Dask. In the clone, run: pip install '.[dask]'"
        ) from None
    with Client(address, timeout=10) as client:
        yield client.get_executor(pure=False)
