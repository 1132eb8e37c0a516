"""The paper's experiment on JapaneseVowels beside two of tslearn's Gram matrices, on two cores."""

import gak
from benchmarks import peers
from benchmarks.timing import cores, row, table, timed
from gak.engine.warm_up import compile_all


def main() -> None:
    data = gak.load("JapaneseVowels")
    compile_all()
    with cores(2):
        ours, _ = timed(lambda: gak.compare(data))
        result = peers.tslearn(gak.GA(gak.heuristic_sigma(data.series)), data.series)
    table("The 3 × 3 experiment, five kernels", "Two Gram matrices by tslearn", "Ratio")
    if result is None:
        row(f"{ours:.1f} s", "missing", "")
        return
    one_matrix, _ = result
    theirs = 2 * one_matrix
    row(f"{ours:.1f} s", f"{theirs:.1f} s", f"{ours / theirs:.2f}")


if __name__ == "__main__":
    main()
