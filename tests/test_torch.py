"""The PyTorch loss, beside finite differences and the oracle."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from gak import GA
from gak.engine import pairs
from tests import oracle

torch = pytest.importorskip("torch")

from gak.torch import GALoss, log_kernel  # noqa: E402


def loss(x, y, sigma, T=None, lengths=None):
    return GALoss(sigma, T=T, reduction="none")(x, y, lengths)


both = pytest.mark.parametrize("function", [log_kernel, loss])


def noise(*shape, seed=0):
    return torch.from_numpy(np.random.default_rng(seed).normal(size=shape)).requires_grad_()


def ragged(seed):
    """x, y, σ and the keywords for a batch that is padded with NaN."""
    rng = np.random.default_rng(seed)
    count, channels = rng.choice([1, 3, 21]), rng.choice([1, 2, 5])
    lengths = rng.integers(1, rng.choice([3, 30]), (2, count))
    padded = rng.normal(size=(2, count, 30, channels)) + rng.choice([0, 1000])
    padded[np.arange(30) >= lengths[..., None]] = np.nan
    x, y = (torch.tensor(each, requires_grad=True) for each in padded)
    sigma = torch.tensor(10 ** rng.uniform(-3, 2), dtype=torch.float64, requires_grad=True)
    T = rng.choice([None, np.abs(lengths[0] - lengths[1]).max() + rng.choice([1, 4])])
    return x, y, sigma, {"T": T, "lengths": tuple(lengths)}


def test_a_worked_example():
    x = torch.tensor([[[1.0], [2], [3]]], dtype=torch.float64, requires_grad=True)
    log_sigma = torch.zeros((), dtype=torch.float64, requires_grad=True)
    log_k = log_kernel(x, torch.tensor([[[1], [3]]]), log_sigma.exp())
    log_k.backward()
    assert log_k.item() == pytest.approx(0.116157302364, abs=1e-11)
    assert x.grad.ravel().tolist() == pytest.approx([0.06033626, 0, -0.06033626], abs=1e-8)
    assert log_sigma.grad.item() == pytest.approx(1.918712751440, abs=1e-11)


@both
@pytest.mark.parametrize("sigma", [0.002, 0.05, 1, 20])
@pytest.mark.parametrize("T", [None, 3])
def test_gradcheck(function, sigma, T):
    inputs = noise(3, 5, 2), noise(3, 6, 2, seed=1), torch.tensor(0.0).double().requires_grad_()

    def of_inputs(x, y, change):
        return function(x, y, sigma * change.exp(), T=T, lengths=([5, 1, 3], [6, 3, 1])) * sigma**2

    assert torch.autograd.gradcheck(of_inputs, inputs, atol=1e-7, rtol=1e-5)


@both
@pytest.mark.parametrize("learnt", range(3))
def test_one_input_alone_gets_the_gradient_that_it_gets_among_all(function, learnt):
    inputs = [noise(4, 7, 2), noise(4, 9, 2, seed=1), torch.tensor([0.7], requires_grad=True)]
    among_all = torch.autograd.grad(function(*inputs).sum(), inputs)[learnt]
    inputs = [each if at == learnt else each.detach() for at, each in enumerate(inputs)]
    torch.testing.assert_close(
        torch.autograd.grad(function(*inputs).sum(), inputs[learnt])[0], among_all
    )


@both
def test_one_tensor_on_both_sides(function):
    assert torch.autograd.gradcheck(lambda x: function(x, x, 1.0), [noise(2, 4, 2)])


@pytest.mark.parametrize("seed", range(40))
def test_ragged_batches_beside_the_oracle(seed, monkeypatch):
    monkeypatch.setattr(pairs, "_MAX_BLOCK_PAIRS", 9)
    if seed % 4 == 0:
        monkeypatch.setattr("gak.engine.weights.MAX_NOTED_CELLS", 100)
    x, y, sigma, keywords = ragged(seed)
    kernel = GA(sigma.item(), T=keywords["T"])
    logs = log_kernel(x, y, sigma, **keywords)
    by_x, by_y = torch.autograd.grad(logs.sum(), [x, y])
    losses = loss(x, y, sigma, **keywords)
    with torch.no_grad():
        oracle.assert_exact(log_kernel(x, y, sigma, **keywords).numpy(), logs.numpy())

    for at, (n, m) in enumerate(zip(*keywords["lengths"], strict=True)):
        a, b = x[at, :n].detach().numpy(), y[at, :m].detach().numpy()
        expected = oracle.log_gram(kernel, [a, b], [a, b])
        oracle.assert_exact(logs[at].item(), expected[0, 1])
        oracle.assert_exact(losses[at].item(), expected.trace() / 2 - expected[0, 1])
        for found, alone in (
            (by_x[at], kernel.gradient(a, [b])),
            (by_y[at], kernel.gradient(b, [a])),
        ):
            length = alone.shape[1]
            np.testing.assert_allclose(found[:length], alone[0], atol=1e-9 * np.abs(alone).max())
            assert not found[length:].any()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("sigma", [1e-4, 0.5, 30, 1e9])
def test_the_loss_is_zero_at_the_target_and_never_negative(dtype, sigma):
    y = noise(40, 60, 2).detach().to(dtype)
    nudges = torch.logspace(-12, 0, 40)[:, None, None] * noise(40, 60, 2, seed=1)
    assert loss((y + nudges).to(dtype), y, sigma).min() >= 0

    x = y.clone().requires_grad_()
    at_target = GALoss(sigma)(x, y)
    at_target.backward()
    assert at_target == 0
    assert not x.grad.any()


@both
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_a_shorter_type_gives_the_result_of_doubles_rounded(function, dtype):
    short = [each.detach().to(dtype) for each in (noise(3, 9, 2), noise(3, 8, 2, seed=1))]
    short.append(torch.tensor(1.5, dtype=dtype))
    results = []
    for inputs in short, [each.double() for each in short]:
        values = function(*(each.requires_grad_() for each in inputs))
        results.append([values, *torch.autograd.grad(values.sum(), inputs)])
    assert [each.dtype for each in results[0]] == [torch.float32, dtype, dtype, dtype]
    for found, of_doubles in zip(*results, strict=True):
        torch.testing.assert_close(found, of_doubles.to(found.dtype))


@pytest.fixture(scope="module")
def other_device():
    """A GPU, or else PyTorch's stand-in for one, whose tensors NumPy cannot read either."""
    if torch.cuda.is_available():
        return "cuda"
    pytest.importorskip("torch._lazy.ts_backend").init()
    return "lazy"


@both
def test_tensors_on_another_device_are_copied_there_and_back(function, other_device):
    here = [noise(3, 5, 2).float(), noise(3, 6, 2, seed=1).float(), torch.tensor(0.7)]
    results = []
    for device in "cpu", other_device:
        inputs = [each.detach().to(device).requires_grad_() for each in here]
        lengths = torch.tensor([5, 2, 4]).to(device)
        values = function(*inputs, lengths=(lengths, lengths))
        results.append([values, *torch.autograd.grad(values.sum(), inputs)])
    for expected, found in zip(*results, strict=True):
        assert found.device.type == other_device
        assert torch.equal(found.cpu(), expected)


def test_reductions_and_a_learnt_sigma():
    x, y = noise(5, 8, 1), noise(5, 8, 1, seed=1)
    each = loss(x, y, 2.0)
    assert GALoss(2.0)(x, y) == each.mean()
    module = GALoss(torch.nn.Parameter(torch.tensor(2.0)), reduction="sum")
    module(x, y).backward()
    assert module(x, y) == each.sum()
    assert [name for name, _ in module.named_parameters()] == ["sigma"]
    assert module.sigma.grad < 0
    assert repr(module) == "GALoss(2, T=None, reduction='sum')"


def test_backward_may_run_twice_and_is_untouched_by_later_changes():
    x, y = noise(2, 5, 1), noise(2, 5, 1, seed=1).detach()
    values = log_kernel(x, y, 1)
    (first,) = torch.autograd.grad(values.sum(), x, retain_graph=True)
    expected = first.clone()
    for tensor in first, y, values.detach():
        tensor.zero_()
    assert torch.equal(torch.autograd.grad(values.sum(), x)[0], expected)


def test_second_derivatives_are_refused():
    x = noise(1, 3, 1)
    with pytest.raises(NotImplementedError, match="no second derivatives"):
        torch.autograd.grad(GALoss(1)(x, x.detach() + 1), x, create_graph=True)


def test_memory_grows_with_the_band_and_not_with_the_batch(monkeypatch):
    monkeypatch.setattr("gak.engine.tasks.cpu_count", lambda: 1)

    def peak(count, T):
        x, y = noise(count, 400, 1), noise(count, 400, 1, seed=1)
        tracemalloc.start()
        GALoss(1, T=T)(x, y).backward()
        _, size = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size

    peak(2, None)  # so that no compilation is traced
    few = peak(4, None)
    assert peak(64, None) < 1.5 * few
    assert peak(4, 2) < peak(4, 10) < few / 2


ONES = torch.ones(2, 5, 1)


@both
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"T": 2, "lengths": ([5, 5], [5, 3])},
            "no alignment of pair 1, whose lengths are 5 and 3",
        ),
        ({"T": 1, "y": ONES[:, :2]}, "T must be more than 3"),
        ({"T": 0}, "T must be a whole number"),
        ({"x": ONES * torch.tensor([1, torch.nan])[:, None, None]}, r"x\[1\] has a NaN"),
        ({"y": ONES / 0}, r"y\[0\] has a NaN or an infinity at point 0"),
        ({"x": ONES.numpy()}, "x must be a tensor"),
        ({"x": ONES * 1j}, "real numbers"),
        ({"x": ONES[..., 0]}, r"pass x\[..., None\]"),
        ({"y": ONES[:, :0]}, "y is empty"),
        ({"y": ONES[:1]}, "only the length may differ"),
        ({"y": torch.ones(2, 5, 2)}, "only the length may differ"),
        ({"x": torch.ones(2, 3, 50), "y": torch.ones(2, 3, 50)}, r"x.transpose\(1, 2\)"),
        ({"lengths": torch.tensor([5, 5])}, "lengths must be a pair"),
        ({"lengths": (5, 5)}, "lengths of x must be 2 integers from 1 to 5"),
        ({"lengths": ([5, 5], [5, 6])}, "lengths of y must be"),
        ({"lengths": ([5, 0], [5, 5])}, "lengths of x must be"),
        ({"lengths": ([5, 2.5], [5, 5])}, "lengths of x must be"),
        ({"sigma": torch.tensor(-1.0)}, "sigma must be a number above 0"),
        ({"sigma": torch.ones(3)}, "multiply x and y by the weights"),
        ({"sigma": 1e-200}, "too large for sigma"),
    ],
)
def test_bad_input(function, changes, message):
    with pytest.raises(ValueError, match=message):
        function(**{"x": ONES, "y": ONES, "sigma": 1} | changes)


def test_a_forecast_of_many_channels_and_a_band_that_is_a_tensor():
    x, y = noise(2, 2, 12, 300)
    assert torch.equal(log_kernel(x, y, 9, T=torch.tensor(3)), log_kernel(x, y, 9, T=3))


def test_short_pairs_are_not_padded_to_a_long_one():
    n = np.array([3000, 10, 3000, *[10] * 20])
    m = np.array([3000, 3000, 10, *[12] * 20])
    blocks = pairs._blocks(GA(1)._spec, n, m, 1)
    assert sorted(block.pairs.tolist() for block in blocks) == [[0], [1], [2], [*range(3, 23)]]


COMPILED = """
import torch, gak.torch
x, y = torch.randn(2, 4, 20, 2, requires_grad=True)
loss = gak.torch.GALoss(1)
values = [each(x, y) for each in (torch.compile(loss, backend="eager"), loss)]
gradients = [torch.autograd.grad(each, x)[0] for each in values]
print(torch.equal(*values), torch.equal(*gradients))
"""


@pytest.mark.slow
def test_under_torch_compile_from_the_first_call():
    result = subprocess.run([sys.executable, "-c", COMPILED], capture_output=True, text=True)
    assert result.stdout == "True True\n", result.stderr


def test_an_unknown_reduction():
    with pytest.raises(ValueError, match="reduction must be"):
        GALoss(1, reduction="average")


def test_short_series_of_many_channels_are_taken_with_their_lengths():
    x = torch.zeros(2, 3, 50)
    assert log_kernel(x, x, 1, lengths=([3, 3], [3, 3])).exp().tolist() == pytest.approx([13, 13])


def test_without_pytorch_the_error_says_what_to_install():
    code = "import sys; sys.modules['torch'] = None; import gak.torch"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[torch]"' in result.stderr
