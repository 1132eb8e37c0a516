"""The PyTorch loss beside soft-DTW's, forward and backward: python -m benchmarks.loss"""

import statistics
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context

import numpy as np
import torch
from loky import cpu_count

from benchmarks.timing import cores, megabytes, reset_peak_memory, row, table, timed
from gak.engine.warm_up import compile_all
from gak.torch import GALoss

Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]

SHAPES = (32, 50, 1), (64, 200, 3), (16, 500, 16)
GAMMA = 1.0  # the peers' default
SIGMA = (GAMMA / 2) ** 0.5  # as much smoothing


def ours(sigma: float = SIGMA, T: int | None = None) -> Loss:
    return GALoss(sigma, T=T)


def tslearn() -> Loss:
    from tslearn.metrics import SoftDTWLossPyTorch

    return SoftDTWLossPyTorch(GAMMA, normalize=True)


def pysdtw() -> Loss:
    from pysdtw import SoftDTW

    soft_dtw = SoftDTW(GAMMA, use_cuda=False)
    return lambda x, y: soft_dtw(x, y) - (soft_dtw(x, x) + soft_dtw(y, y)) / 2


def step(loss: Loss, shape: tuple[int, ...]) -> Callable[[], object]:
    """As in training: the prediction has a gradient, and the target has none."""
    x, y = torch.randn(2, *shape, generator=torch.Generator().manual_seed(0))
    x.requires_grad_()
    return lambda: torch.autograd.grad(loss(x, y).mean(), x)


def seconds(losses: list[Loss], shape: tuple[int, ...]) -> np.ndarray:
    """For each loss. They take turns, so that a busy moment falls on all."""
    steps = [step(loss, shape) for loss in losses]
    for work in steps:
        work()
    return np.median([[timed(work, 0.5)[0] for work in steps] for _ in range(5)], axis=0)


def peak_megabytes(make_loss: Callable[[], Loss], shape: tuple[int, ...], core_count: int) -> float:
    """Peak resident memory above the warm process."""
    with cores(core_count):
        loss = make_loss()
        compile_all()
        step(loss, (2, 10, 3))()
        work = step(loss, shape)
        reset_peak_memory()
        warm = megabytes("VmRSS")
        work()
        return megabytes("VmHWM") - warm


def in_words(shape: tuple[int, ...]) -> str:
    return " × ".join(f"{size:,}" for size in shape)


def print_speed(peers: list[Callable[[], Loss]]) -> None:
    table(f"On {cpu_count()} cores", *map(in_words, SHAPES), "Geometric mean")
    losses = [make_loss() for make_loss in (ours, *peers)]
    our_times, *peers_times = np.transpose([seconds(losses, shape) for shape in SHAPES])
    row("GALoss, ms", *(f"{1e3 * each:.1f}" for each in our_times), "")
    for peer, their_times in zip(peers, peers_times, strict=True):
        ratios = [*(their_times / our_times)]
        ratios.append(statistics.geometric_mean(ratios))
        row(f"Times the speed of {peer.__name__}", *(f"{ratio:.1f}×" for ratio in ratios))


def print_memory(peers: list[Callable[[], Loss]]) -> None:
    cases = [
        ("GALoss", ours, (16, 500, 3), 2),
        ("GALoss", ours, (256, 500, 3), 2),
        ("GALoss", ours, (16, 500, 3), 1),
        ("GALoss, T = 20", partial(ours, T=20), (16, 500, 3), 2),
        ("GALoss", ours, (2, 10_000, 3), 2),
        *((peer.__name__, peer, (batch, 500, 3), 2) for peer in peers for batch in (16, 256)),
    ]
    table("Loss", "Batch", "Cores", "Peak MB")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, make_loss, shape, core_count in cases:
            peak = pool.submit(peak_megabytes, make_loss, shape, core_count).result()
            row(name, in_words(shape), core_count, f"{peak:,.0f}")


def main() -> None:
    peers = [peer for peer in (tslearn, pysdtw) if find_spec(peer.__name__)]
    print_speed(peers)
    print_memory(peers)


warnings.filterwarnings("ignore", module="tslearn")

if __name__ == "__main__":
    main()
