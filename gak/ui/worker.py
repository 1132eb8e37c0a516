"""Compare's work, in a process of its own: a pickled (set, repeats) comes in, and JSON lines go out."""

import json
import os
import pickle
import sys
from collections.abc import Iterator
from typing import Any

from gak.datasets import Dataset
from gak.learn.experiment import METHODS, figure_4_bands, runs, seconds_per_pair


def row_count(data: Dataset, repeats: int) -> int:
    bands = len(figure_4_bands(data))
    return 3 * repeats * (len(METHODS) + bands) + bands


def rows(data: Dataset, repeats: int) -> Iterator[tuple[str, dict[str, Any]]]:
    for row in runs(data, METHODS, None, repeats, 0):
        yield "kernels", row
    for T in figure_4_bands(data):
        yield "times", {"set": data.name, "T": T, "microseconds": 1e6 * seconds_per_pair(data, T)}
        for row in runs(data, ["TGA"], T, repeats, 0):
            yield "bands", row


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(19)  # other visitors' sliders come first
    try:
        for message in rows(*pickle.load(sys.stdin.buffer)):
            print(json.dumps(message), flush=True)
    except ValueError as error:
        print(json.dumps(["error", str(error)]))
