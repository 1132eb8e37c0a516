"""GA with many channels beside release 1.0, in turns on one core: python -m benchmarks.release"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import cores, row, table

RELEASE = "db94766"
ROOT = Path(__file__).parents[1]
# Run in a folder, it imports that folder's gak. It times a Gram matrix for each number of channels
# that it reads.
TIMER = """
import sys, time, numpy, gak
for line in sys.stdin:
    X = numpy.random.default_rng(0).normal(size=(160, 50, int(line))).cumsum(axis=1)
    kernel = gak.GA(gak.heuristic_sigma(X))
    start = time.perf_counter()
    kernel(X)
    print(time.perf_counter() - start, flush=True)
"""


def seconds(timer: subprocess.Popen[str], channels: int) -> float:
    assert timer.stdin
    assert timer.stdout
    print(channels, file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


def unpack_release(folder: str) -> None:
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)


def start_timer(folder: str | Path) -> subprocess.Popen[str]:
    command = [sys.executable, "-c", TIMER]
    return subprocess.Popen(
        command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def main() -> None:
    with cores(1), tempfile.TemporaryDirectory() as folder:
        unpack_release(folder)
        with start_timer(folder) as old, start_timer(ROOT) as new:
            table("Channels (160 series of 50 points)", "Times the release, the median of 41 turns")
            for channels in (8, 16, 32, 64):
                ratios = [seconds(old, channels) / seconds(new, channels) for _ in range(41)]
                row(channels, f"{statistics.median(ratios):.2f}×")


if __name__ == "__main__":
    main()
