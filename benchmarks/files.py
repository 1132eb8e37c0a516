"""How the time and memory of reading a file grow with its size: python -m benchmarks.files"""

import tempfile
import time
import tracemalloc
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from benchmarks.timing import timed
from gak.datasets import Dataset, load
from gak.datasets.saving import long_frame

PEMS_SHAPE = (440, 144, 963)


def write_ts(path: Path, block: np.ndarray) -> None:
    with path.open("w") as file:
        for i, series in enumerate(block):
            channels = [",".join(map(str, channel)) for channel in series.T.tolist()]
            print(*channels, f"c{i % 7}", sep=":", file=file)


def write_wide(path: Path, block: np.ndarray) -> None:
    with path.open("w") as file:
        for i, row in enumerate(block[:, :, 0].tolist()):
            print(*row, f"c{i % 7}", sep=",", file=file)


def write_arff(path: Path, block: np.ndarray) -> None:
    write_wide(path, block)
    steps = "".join(f"@attribute t{t} numeric\n" for t in range(block.shape[1]))
    path.write_text(f"{steps}@attribute class string\n@data\n{path.read_text()}")


def write_xlsx(path: Path, block: np.ndarray) -> None:
    book = openpyxl.Workbook()
    for i, row in enumerate(block[:, :, 0].tolist()):
        book.active.append([*row, f"c{i % 7}"])
    book.save(path)


def write_zip(path: Path, block: np.ndarray) -> None:
    write_ts(path.with_suffix(".ts"), block)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(path.with_suffix(".ts"), "set.ts")


def save(path: Path, block: np.ndarray) -> None:
    Dataset(list(block)).save(path)


WRITERS: dict[str, Callable[[Path, np.ndarray], None]] = {
    "set.ts": write_ts,
    "set.arff": write_arff,
    "wide.csv": write_wide,
    "long.csv": save,
    "wide.xlsx": write_xlsx,
    "set.npz": save,
    "set.zip": write_zip,
}


def measure(name: str, shape: tuple[int, int, int], repeats: int) -> tuple[float, float, float]:
    """The file's MB, the seconds to load it, and the most MB allocated meanwhile."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        WRITERS[name](path, np.random.default_rng(0).random(shape).round(4))
        seconds = []
        for _ in range(repeats):
            start = time.process_time()
            load(path)
            seconds.append(time.process_time() - start)
        tracemalloc.start()  # in a run of its own, as it slows the readers
        assert np.shape(load(path).series[-1]) == shape[1:]
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return path.stat().st_size / 2**20, min(seconds), peak / 2**20


def frames() -> None:
    block = np.random.default_rng(0).random((10_000, 100, 1))
    labels = (np.arange(len(block)) % 7).astype(str)
    wide = pd.DataFrame(block[:, :, 0]).add_prefix("t").assign(label=labels)
    for name, frame in (("wide", wide), ("long", long_frame(Dataset(block, labels)))):
        ours, theirs = (timed(work)[0] for work in (partial(load, frame), frame.to_numpy))
        print(f"{name} DataFrame {ours:6.2f} s, {ours / theirs:.1f} times its to_numpy", flush=True)


def tiny_files(count: int = 3000) -> None:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"c{i % 5}", f"take{i}.csv") for i in range(count)]
        for path in paths:
            path.parent.mkdir(exist_ok=True)
            take = pd.DataFrame(rng.normal(size=(30, 3)).round(3), columns=list("xyz"))
            take.assign(time=np.arange(30) / 50).to_csv(path, index=False)
        ours = timed(partial(load, Path(folder)))[0]
        theirs = timed(lambda: [pd.read_csv(path) for path in paths])[0]
    print(
        f"{count:,} tiny files {ours:6.2f} s, {ours / theirs:.1f} times read_csv of each",
        flush=True,
    )


def main() -> None:
    print("1,000 and 10,000 series of 100 points")
    for name in WRITERS:
        _, small_seconds, small_peak = measure(name, (1_000, 100, 1), repeats=3)
        size, seconds, peak = measure(name, (10_000, 100, 1), repeats=3)
        print(
            f"{name:10} {size:6.1f} MB {seconds:6.2f} s {peak:6.0f} MB peak   "
            f"time ×{seconds / small_seconds:.1f}   memory ×{peak / small_peak:.1f}",
            flush=True,
        )
    frames()
    tiny_files()
    print(f"Random values in the shape of PEMS, {PEMS_SHAPE}")
    for name in ("set.ts", "set.npz"):
        size, seconds, peak = measure(name, PEMS_SHAPE, repeats=1)
        print(f"{name:10} {size:6.1f} MB {seconds:6.2f} s {peak:6.0f} MB peak", flush=True)


if __name__ == "__main__":
    main()
