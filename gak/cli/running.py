"""The context of a command's long work: a progress bar, and perhaps a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from gak.cli.scheduler import dask_executor
from gak.context import working
from gak.progress_bar import progress_shown


@contextmanager
def running(task: str, scheduler: str | None = None) -> Iterator[None]:
    connection = nullcontext() if scheduler is None else dask_executor(scheduler)
    with connection as executor, working(executor), progress_shown(task):
        yield
