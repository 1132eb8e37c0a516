"""Test errors of the classifiers on the bundled sets: python -m benchmarks.accuracy"""

import numpy as np

import gak
from benchmarks.timing import row, table
from gak.datasets import BUNDLED
from gak.learn.experiment import NEAREST, split, tune_and_test

if __name__ == "__main__":
    table("Test error, %", NEAREST, "GA, Table 2's grid", "`TunedSVC()`")
    errors = []
    for name in BUNDLED:
        data = gak.load(name)
        errors.append([100 * tune_and_test(method, *split(data))["error"] for method in (NEAREST, "GA", "tempered")])
        row(name, *(f"{error:.1f}" for error in errors[-1]))
    row("Mean", *(f"{error:.1f}" for error in np.mean(errors, axis=0)))
