"""The context of a command's long work: a progress bar, and perhaps a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from tqdm import tqdm

from gak.context import working

_BAR = "{desc} {percentage:3.0f}% {bar} {remaining} left"


@contextmanager
def running(task: str, scheduler: str | None = None) -> Iterator[None]:
    with (
        _dask(scheduler) as executor,
        tqdm(total=1.0, desc=task, bar_format=_BAR, disable=None, delay=0.3, leave=False) as bar,
        working(executor, lambda done: bar.update(min(done, 1) - bar.n)),
    ):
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
