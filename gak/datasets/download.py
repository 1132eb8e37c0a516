"""The public sets that are fetched by name, and their cache."""

import os
import re
import tempfile
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_dir
from tqdm import tqdm

from gak.context import in_turn, is_watched, part, report
from gak.datasets import limits, saving, writing
from gak.datasets.catalogue import DOWNLOADABLE, RECORDS
from gak.datasets.errors import DataError, located
from gak.datasets.readers.auslan import read_auslan
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import open_source
from gak.datasets.readers.ts import read_ts

ZENODO_URL = "https://zenodo.org/records"
AUSLAN_URL = "https://archive.ics.uci.edu/ml/machine-learning-databases/auslan2-mld/tctodd.tar.gz"
_AGENT = "gak-lab (global alignment kernels)"  # Zenodo refuses requests' own
_START_OF_DATA = re.compile(rb"[-@#%?\d\x1f]")  # of a .ts file, or of gzip
_CHUNK_BYTES = 2**18
_TIMEOUT_SECONDS = (15, 120)  # to connect, and between bytes: Zenodo can be slow to begin
_RETRIES = 4
_BACKOFF_SECONDS = 1.0  # which doubles with each retry
_BUSY = (429, 500, 502, 503, 504)


def cache_path(name: str) -> Path:
    folder = os.environ.get("GAK_CACHE") or user_cache_dir("gak-lab")
    return Path(folder).expanduser() / f"{name}.npz"


def downloaded() -> list[str]:
    """The names of the sets in the cache."""
    present = {path.name for path in cache_path("AUSLAN").parent.glob("*.npz")}
    return [name for name in DOWNLOADABLE if f"{name}.npz" in present]


def is_downloaded(name: str) -> bool:
    return name in downloaded()


def download(name: str) -> RawSet:
    """Fetch a listed set. It enters the cache only once all of it has been read, gaps and all."""
    with tempfile.TemporaryDirectory() as folder:
        if name == "AUSLAN":
            raw = _download_auslan(Path(folder))
        else:
            raw = _download_splits(name, Path(folder))
    if not all(raw.texts["labels"]):
        raise DataError("The download is incomplete, as a series has no label. Try again.")
    _store(raw, cache_path(name))
    return raw


def _download_auslan(folder: Path) -> RawSet:
    with open_source(_fetch(AUSLAN_URL, folder), Options()) as source:
        return read_auslan(source)


def _download_splits(name: str, folder: Path) -> RawSet:
    raw = RawSet()
    for file_name in in_turn([f"{name}_TRAIN.ts", f"{name}_TEST.ts"]):
        with part(0, 0.7):
            path = _fetch(f"{ZENODO_URL}/{RECORDS[name]}/files/{file_name}", folder)
        with part(0.7, 1), located(file_name), open_source(path, Options()) as source:
            split = read_ts(source)
        raw.n_train = len(raw.series) or None
        raw.extend(split.within(file_name), file_name)
    return raw


def _store(raw: RawSet, path: Path) -> None:
    labels = np.array(raw.texts["labels"])
    content = saving.npz_bytes(raw.series, labels=labels, n_train=raw.n_train, compress=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        writing.write_whole(path, content)
    except OSError as error:
        raise DataError(
            f"The cache cannot be written ({error.strerror}). Set GAK_CACHE to a folder."
        ) from error


def _session() -> Any:
    """One that asks a busy or silent server again."""
    import requests
    from urllib3 import Retry

    retry = Retry(
        _RETRIES,
        connect=1,  # without a network, say so soon
        other=0,
        status_forcelist=_BUSY,
        backoff_factor=_BACKOFF_SECONDS,
        raise_on_status=False,
        retry_after_max=60,
    )
    session = requests.Session()
    session.headers["User-Agent"] = _AGENT
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return session


def _fetch(url: str, folder: Path) -> Path:
    """Download a file into the folder, and check that it starts as data does."""
    import requests

    path = folder / url.rpartition("/")[2]
    try:
        with (
            _session() as session,
            session.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response,
        ):
            response.raise_for_status()
            length = response.headers.get("Content-Length", "")
            size = int(length) if length.isdecimal() else 0
            _write(response.iter_content(_CHUNK_BYTES), size, path)
    except requests.HTTPError as error:
        raise DataError(f"The server refused the download ({error}). Try again later.") from error
    except requests.exceptions.ProxyError as error:
        raise DataError(
            f"The proxy did not pass on the request for {url}. Check HTTPS_PROXY."
        ) from error
    except requests.exceptions.SSLError as error:
        raise DataError(
            f"The certificate of {url} could not be verified. "
            "If your network has its own, set REQUESTS_CA_BUNDLE."
        ) from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise DataError(f"The transfer of {url} broke off. Try again.") from error
    except requests.RequestException as error:
        raise DataError(f"There is no answer from {url}. Check the network connection.") from error

    with path.open("rb") as stream:
        start = stream.read(100).removeprefix(BOM_UTF8).lstrip()
    if start and not _START_OF_DATA.match(start):
        raise DataError(
            f"The server sent a web page or a message, not data, for {url}. Try again later."
        )
    return path


def _write(chunks: Iterator[bytes], size: int, path: Path) -> None:
    """`size` is 0 where the server does not say. If no one watches the progress, a bar is drawn."""
    bar = tqdm(total=size or None, unit="B", unit_scale=True, disable=is_watched())
    with bar, path.open("wb") as file:
        for chunk in chunks:
            bar.update(file.write(chunk))
            limits.check_bytes(max(file.tell(), size), limits.MAX_FILE_BYTES, "The download")
            report(file.tell() / size if size else 0.0)
