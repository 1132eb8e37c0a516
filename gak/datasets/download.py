"""The public sets that are fetched by name, and their cache."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gak.datasets import limits, writing
from gak.datasets.catalogue import DOWNLOADABLE, RECORDS
from gak.datasets.errors import DataError, located
from gak.datasets.readers.archives import read_auslan
from gak.datasets.readers.draft import Draft
from gak.datasets.readers.options import Options
from gak.datasets.readers.source import Report, open_source
from gak.datasets.readers.ts import read_ts
from gak.progress import Progress, part_of

ZENODO_URL = "https://zenodo.org/records"
AUSLAN_URL = "https://archive.ics.uci.edu/ml/machine-learning-databases/auslan2-mld/tctodd.tar.gz"
_CHUNK_BYTES = 2**18
_TIMEOUT_SECONDS = 30


def cache_path(name: str) -> Path:
    import pooch

    return Path(os.environ.get("GAK_CACHE") or pooch.os_cache("gak-lab")).expanduser() / f"{name}.npz"


def downloaded() -> list[str]:
    """The names of the sets in the cache."""
    present = {path.name for path in cache_path("AUSLAN").parent.glob("*.npz")}
    return [name for name in DOWNLOADABLE if f"{name}.npz" in present]


def is_downloaded(name: str) -> bool:
    return name in downloaded()


def download(name: str, progress: Progress | None) -> Draft:
    """Fetch a listed set. It enters the cache only once all of it has been read, with any gaps left open."""
    with tempfile.TemporaryDirectory() as folder:
        if name == "AUSLAN":
            with open_source(_fetch(AUSLAN_URL, Path(folder), progress), Options(), None, Report()) as file:
                draft = read_auslan(file)
        else:
            draft = Draft()
            for start, file_name in ((0.0, f"{name}_TRAIN.ts"), (0.5, f"{name}_TEST.ts")):
                url = f"{ZENODO_URL}/{RECORDS[name]}/files/{file_name}"
                path = _fetch(url, Path(folder), part_of(progress, start, start + 0.35))
                with (
                    located(file_name),
                    open_source(path, Options(), part_of(progress, start + 0.35, start + 0.5), Report()) as file,
                ):
                    part = read_ts(file)
                draft.n_train = len(draft.series) or None
                draft.extend(part, file_name)
    labels = draft.texts["labels"]
    if not all(labels):
        raise DataError("The download is incomplete, as a series has no label. Try again.")
    content = writing.npz_bytes(draft.series, labels=np.array(labels), n_train=draft.n_train, compress=False)
    target = cache_path(name)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        writing.write_whole(target, content)
    except OSError as error:
        raise DataError(f"The cache cannot be written ({error.strerror}). Set GAK_CACHE to a folder.") from error
    return draft


def _fetch(url: str, folder: Path, progress: Progress | None) -> Path:
    import pooch
    import requests

    path = folder / url.rpartition("/")[2]
    # With no callback to tell, pooch draws its own bar.
    bar = _Bar(progress) if progress else True
    try:
        pooch.HTTPDownloader(bar, chunk_size=_CHUNK_BYTES, timeout=_TIMEOUT_SECONDS)(url, path, None)
    except requests.HTTPError as error:
        raise DataError(f"The server refused the download ({error}). Try again later.") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise DataError(f"The transfer of {url} broke off. Try again.") from error
    except requests.RequestException as error:
        raise DataError(f"There is no answer from {url}. Check the network connection.") from error
    with path.open("rb") as stream:
        if stream.read(100).lstrip().startswith(b"<"):
            raise DataError(f"The server sent a web page, not data, for {url}. Try again later.")
    return path


@dataclass
class _Bar:
    """What pooch expects of a progress bar."""

    progress: Progress
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        limits.check_bytes(max(self.done, self.total), limits.MAX_FILE_BYTES, "The download")
        self.progress(min(self.done / self.total, 1.0) if self.total else 0.0)

    def reset(self) -> None:
        self.done = 0

    close = reset
