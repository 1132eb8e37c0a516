"""The paper's whole experiment on JapaneseVowels, beside two of tslearn's Gram matrices, on two cores."""

import gak
from benchmarks import peers
from benchmarks.timing import cores, row, table, timed
from gak.engine.warm_up import compile_all

if __name__ == "__main__":
    data = gak.load("JapaneseVowels")
    compile_all()
    with cores(2):
        ours = timed(lambda: gak.compare(data))[0]
        theirs = peers.tslearn(gak.GA(gak.heuristic_sigma(data.series)), data.series)
    table("The 3 × 3 experiment, five kernels", "Two Gram matrices by tslearn", "Ratio")
    row(
        f"{ours:.1f} s",
        *([f"{2 * theirs[0]:.1f} s", f"{ours / 2 / theirs[0]:.2f}"] if theirs else ["missing", ""]),
    )
