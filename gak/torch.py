"""The global alignment kernel in PyTorch, as a function with gradients and as a loss.

See docs/torch.md. Nothing else in the package imports this module, or PyTorch.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gak.engine.batches import Batch, Derivatives, Measure, Wanted, log_kernels, losses
from gak.engine.block import Spec
from gak.kernels import GA

try:
    import torch
    from torch import Tensor
except ModuleNotFoundError as error:
    error.add_note('gak.torch needs PyTorch. In a clone of GAK Lab, run pip install ".[torch]".')
    raise

__all__ = ["GALoss", "log_kernel"]

Lengths = tuple[Tensor | Sequence[int], Tensor | Sequence[int]]

_FEW_POINTS = 3
_REDUCTIONS = {"mean": torch.mean, "sum": torch.sum, "none": lambda each: each}


def log_kernel(
    x: Tensor,
    y: Tensor,
    sigma: float | Tensor,
    *,
    T: int | None = None,
    lengths: Lengths | None = None,
) -> Tensor:
    """log k(x[b], y[b]) for each pair b of a batch, before normalising, as (batch,).

    x, y: (batch, length, channels). Their lengths may differ.
    sigma: a number, or a tensor of one number, which then gets a gradient too.
    lengths: those of x's series and those of y's. What lies beyond them is ignored.
    """
    return _of_tensors(log_kernels, x, y, sigma, T, lengths)


class GALoss(torch.nn.Module):
    """−log of the normalised kernel. It is never negative, and is 0 where x equals y.

    Call it with x, y and perhaps `lengths`, which are those of `log_kernel`. `reduction` is "mean",
    "sum" or "none". If `sigma` is a Parameter, it is learnt with the others.
    """

    def __init__(
        self, sigma: float | Tensor, *, T: int | None = None, reduction: str = "mean"
    ) -> None:
        super().__init__()
        _spec(sigma, T)
        if reduction not in _REDUCTIONS:
            raise ValueError(f'reduction must be "mean", "sum" or "none", not {reduction!r}.')
        self.sigma = sigma
        self.T = T
        self.reduction = reduction

    def forward(self, x: Tensor, y: Tensor, lengths: Lengths | None = None) -> Tensor:
        each = _of_tensors(losses, x, y, self.sigma, self.T, lengths)
        return _REDUCTIONS[self.reduction](each)

    def extra_repr(self) -> str:
        return f"{_number(self.sigma):g}, T={self.T}, reduction={self.reduction!r}"


@torch.compiler.disable  # or torch.compile would try to trace numba
def _of_tensors(
    measure: Measure,
    x: Tensor,
    y: Tensor,
    sigma: float | Tensor,
    T: int | None,
    lengths: Lengths | None,
) -> Tensor:
    spec = _spec(sigma, T)
    _check_shapes(x, y, has_lengths=lengths is not None)
    if lengths is not None and not (isinstance(lengths, tuple | list) and len(lengths) == 2):
        raise ValueError("lengths must be a pair: the lengths of x's series, and those of y's.")
    x_lengths, y_lengths = lengths or (None, None)
    xs = Batch("x", _as_array(x), None if x_lengths is None else _as_array(x_lengths))
    ys = Batch("y", _as_array(y), None if y_lengths is None else _as_array(y_lengths))
    wanted = Wanted(*map(_is_learnt, (x, y, sigma)))
    return _Recorded.apply(x, y, sigma, measure(spec, xs, ys, wanted))


class _Recorded(torch.autograd.Function):
    """Hands the engine's results to autograd, which so keeps only the derivatives.

    The sums are NumPy's, as PyTorch's threads would spin for a while after, in the engine's way.
    """

    @staticmethod
    def forward(context: Any, x: Tensor, y: Tensor, sigma: Any, found: Derivatives) -> Tensor:
        values, *derivatives = found
        context.save_for_backward(*(torch.from_numpy(np.asarray(each)) for each in derivatives))
        context.kinds = [_Kind.of(each) for each in (x, y, torch.as_tensor(sigma))]
        # A sum over a whole series would overflow 16 bits.
        dtype = torch.float64 if torch.float64 in (x.dtype, y.dtype) else torch.float32
        return _Kind(values.shape, dtype, x.device).tensor(values)

    @staticmethod
    def backward(context: Any, by_values: Tensor) -> tuple[Tensor | None, ...]:
        if torch.is_grad_enabled():
            raise NotImplementedError("gak.torch has no second derivatives, so no create_graph.")
        weights = _as_array(by_values)
        by_x, by_y, by_sigma = map(_as_array, context.saved_tensors)
        like_x, like_y, like_sigma = context.kinds
        wanted = Wanted(*context.needs_input_grad[:3])
        return (
            like_x.tensor(_weighted(by_x, weights, like_x.shape)) if wanted.x else None,
            like_y.tensor(_weighted(by_y, weights, like_y.shape)) if wanted.y else None,
            like_sigma.tensor(weights @ by_sigma) if wanted.sigma else None,
            None,
        )


class _Kind(NamedTuple):
    shape: tuple[int, ...]
    dtype: torch.dtype
    device: torch.device

    @classmethod
    def of(cls, tensor: Tensor) -> "_Kind":
        return cls(tensor.shape, tensor.dtype, tensor.device)

    def tensor(self, values: np.ndarray) -> Tensor:
        array = np.array(values, np.float32 if self.dtype == torch.float32 else float)
        return torch.from_numpy(array.reshape(self.shape)).to(self.dtype).to(self.device)


def _weighted(gradients: np.ndarray, weights: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    padded = np.zeros(shape)
    padded[:, : gradients.shape[1]] = gradients * weights[:, None, None]
    return padded


def _as_array(values: Any) -> np.ndarray:
    tensor = torch.as_tensor(values).detach().cpu()
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy()


def _is_learnt(value: float | Tensor) -> bool:
    return isinstance(value, Tensor) and value.requires_grad and torch.is_grad_enabled()


def _spec(sigma: float | Tensor, T: int | None) -> Spec:
    if isinstance(sigma, Tensor) and sigma.numel() != 1:
        raise ValueError(
            f"sigma must be one number, not {sigma.numel()}. "
            "To weigh the channels, multiply x and y by the weights."
        )
    return GA(_number(sigma), T=_number(T))._spec


def _number(value: Any) -> Any:
    return value.item() if isinstance(value, Tensor) and value.numel() == 1 else value


def _check_shapes(x: Tensor, y: Tensor, has_lengths: bool) -> None:
    for name, tensor in (("x", x), ("y", y)):
        if not isinstance(tensor, Tensor) or tensor.is_complex():
            raise ValueError(f"{name} must be a tensor of real numbers.")
        shape = tuple(tensor.shape)
        if len(shape) != 3:
            raise ValueError(
                f"{name} has shape {shape}, not (batch, length, channels). "
                f"If it lacks the channels, pass {name}[..., None], and if the batch, {name}[None]."
            )
        if 0 in shape:
            raise ValueError(f"{name} is empty: it has shape {shape}.")
    shapes = f"x has shape {tuple(x.shape)} and y has shape {tuple(y.shape)}"
    length = max(x.shape[1], y.shape[1])
    if length <= _FEW_POINTS and x.shape[2] >= 10 * length and not has_lengths:
        raise ValueError(
            f"{shapes}, which leaves next to nothing to align. If their channels come before time, "
            "as in a Conv1d, pass x.transpose(1, 2) and y.transpose(1, 2). If the series are "
            f"that short, give lengths=([{x.shape[1]}] * {len(x)}, [{y.shape[1]}] * {len(y)})."
        )
    if len(x) != len(y) or x.shape[2] != y.shape[2]:
        raise ValueError(f"{shapes}, but of (batch, length, channels) only the length may differ.")
