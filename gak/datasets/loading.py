"""From a name, a path, a DataFrame or an upload to a Dataset."""

from pathlib import Path

from gak.datasets.catalogue import BUNDLED, DATA
from gak.datasets.dataset import Dataset
from gak.datasets.readers.arrays import read_npz
from gak.datasets.readers.source import Options, Source


def load(source: str | Path) -> Dataset:
    """Load a bundled set by name, or a ragged .npz file."""
    path = DATA / f"{source}.npz" if source in BUNDLED else Path(source)
    with path.open("rb") as stream:
        file = Source(path.name, stream, path.stat().st_size, Options(), lambda done: None)
        return read_npz(file).finish(path.stem, interpolate=False)
