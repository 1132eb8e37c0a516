"""The public sets that are fetched by name, and their cache."""

import os
import re
import tempfile
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from platformdirs import user_cache_dir
from tqdm import tqdm

from gak.datasets import limits, writing
from gak.datasets.catalogue import DOWNLOADABLE, RECORDS
from gak.datasets.errors import DataError, located
from gak.datasets.readers.archives import read_auslan
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Report, open_source
from gak.datasets.readers.ts import read_ts
from gak.progress import Progress, part_of

ZENODO_URL = "https://zenodo.org/records"
AUSLAN_URL = "https://archive.ics.uci.edu/ml/machine-learning-databases/auslan2-mld/tctodd.tar.gz"
_AGENT = "gak-lab"  # Zenodo refuses requests' own
_START_OF_DATA = re.compile(rb"[-@#%?\d\x1f]")  # of a .ts file, or of gzip
_CHUNK_BYTES = 2**18
_TIMEOUT_SECONDS = 30


def cache_path(name: str) -> Path:
    return (
        Path(os.environ.get("GAK_CACHE") or user_cache_dir("gak-lab")).expanduser() / f"{name}.npz"
    )


def downloaded() -> list[str]:
    """The names of the sets in the cache."""
    present = {path.name for path in cache_path("AUSLAN").parent.glob("*.npz")}
    return [name for name in DOWNLOADABLE if f"{name}.npz" in present]


def is_downloaded(name: str) -> bool:
    return name in downloaded()


def download(name: str, progress: Progress | None) -> RawSet:
    """Fetch a listed set. It enters the cache only once all of it has been read, with any gaps left open."""
    with tempfile.TemporaryDirectory() as folder:
        if name == "AUSLAN":
            with open_source(
                _fetch(AUSLAN_URL, Path(folder), progress), Options(), None, Report()
            ) as file:
                raw = read_auslan(file)
        else:
            raw = RawSet()
            for start, file_name in ((0.0, f"{name}_TRAIN.ts"), (0.5, f"{name}_TEST.ts")):
                url = f"{ZENODO_URL}/{RECORDS[name]}/files/{file_name}"
                path = _fetch(url, Path(folder), part_of(progress, start, start + 0.35))
                with (
                    located(file_name),
                    open_source(
                        path, Options(), part_of(progress, start + 0.35, start + 0.5), Report()
                    ) as file,
                ):
                    part = read_ts(file)
                raw.n_train = len(raw.series) or None
                raw.extend(part, file_name)
    labels = raw.texts["labels"]
    if not all(labels):
        raise DataError("The download is incomplete, as a series has no label. Try again.")
    content = writing.npz_bytes(
        raw.series, labels=np.array(labels), n_train=raw.n_train, compress=False
    )
    target = cache_path(name)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        writing.write_whole(target, content)
    except OSError as error:
        raise DataError(
            f"The cache cannot be written ({error.strerror}). Set GAK_CACHE to a folder."
        ) from error
    return raw


def _fetch(url: str, folder: Path, progress: Progress | None) -> Path:
    import requests

    path = folder / url.rpartition("/")[2]
    try:
        with requests.get(
            url, headers={"User-Agent": _AGENT}, stream=True, timeout=_TIMEOUT_SECONDS
        ) as response:
            response.raise_for_status()
            size = response.headers.get("Content-Length", "")
            _write(
                response.iter_content(_CHUNK_BYTES),
                int(size) if size.isdecimal() else 0,
                path,
                progress,
            )
    except requests.HTTPError as error:
        raise DataError(f"The server refused the download ({error}). Try again later.") from error
    except requests.exceptions.ProxyError as error:
        raise DataError(
            f"The proxy did not pass on the request for {url}. Check HTTPS_PROXY."
        ) from error
    except requests.exceptions.SSLError as error:
        raise DataError(
            f"The certificate of {url} could not be verified. If your network has its own, set REQUESTS_CA_BUNDLE."
        ) from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise DataError(f"The transfer of {url} broke off. Try again.") from error
    except requests.RequestException as error:
        raise DataError(f"There is no answer from {url}. Check the network connection.") from error
    with path.open("rb") as stream:
        if (start := stream.read(100).removeprefix(BOM_UTF8).lstrip()) and not _START_OF_DATA.match(
            start
        ):
            raise DataError(
                f"The server sent a web page or a message, not data, for {url}. Try again later."
            )
    return path


def _write(chunks: Iterator[bytes], size: int, path: Path, progress: Progress | None) -> None:
    """`size` is 0 where the server does not say. With no `progress` to tell, a bar is drawn."""
    with (
        path.open("wb") as file,
        tqdm(total=size or None, unit="B", unit_scale=True, disable=bool(progress)) as bar,
    ):
        for chunk in chunks:
            bar.update(file.write(chunk))
            limits.check_bytes(max(file.tell(), size), limits.MAX_FILE_BYTES, "The download")
            if progress:
                progress(min(file.tell() / size, 1.0) if size else 0.0)
