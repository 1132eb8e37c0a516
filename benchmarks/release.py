"""GA with many channels beside release 1.0, in turns on one core: python -m benchmarks.release"""

import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.timing import cores, row, table

RELEASE, ROOT = "db94766", Path(__file__).parents[1]
# Run in a folder, it imports that folder's gak, and times a Gram matrix for each number of channels that it reads.
TIMER = """
import sys, time, numpy, gak
for line in sys.stdin:
    X = numpy.random.default_rng(0).normal(size=(160, 50, int(line))).cumsum(axis=1)
    kernel, start = gak.GA(gak.heuristic_sigma(X)), time.perf_counter()
    kernel(X)
    print(time.perf_counter() - start, flush=True)
"""


def seconds(timer: subprocess.Popen[str], channels: int) -> float:
    assert timer.stdin and timer.stdout
    print(channels, file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


if __name__ == "__main__":
    with cores(1), ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        subprocess.run(
            ["tar", "-x"],
            input=subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT),
            cwd=folder,
            check=True,
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        old, new = (
            stack.enter_context(subprocess.Popen([sys.executable, "-c", TIMER], cwd=each, **pipes))
            for each in (folder, ROOT)
        )
        table("Channels (160 series of 50 points)", "Times the release, the median of 41 turns")
        for channels in (8, 16, 32, 64):
            row(
                channels,
                f"{statistics.median(seconds(old, channels) / seconds(new, channels) for _ in range(41)):.2f}×",
            )
