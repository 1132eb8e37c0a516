"""Series of one shape take their own way through the engine."""

import numpy as np
import pytest

import gak
from gak.engine.stacks import Stack, log_gram_of_stacks
from tests import oracle

KERNELS = [
    gak.GA(3.0),
    gak.GA(3.0, lam=2.5),
    gak.GA(1e-4),
    gak.GA(2.0, local="laplace"),
    gak.GA(2.0, T=2, local="laplace"),
    gak.DTW(),
]


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (5, 1), (4, 3)], ids=str)
@pytest.mark.parametrize(("rows", "columns"), [(1, 21), (19, 2), (6, 7), (9, None)])
def test_against_the_oracle(kernel, shape, rows, columns):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, *shape))
    Y = rng.normal(size=(columns, *shape)) if columns else X
    stack = Stack(kernel._spec, X)
    found = log_gram_of_stacks(stack, Stack(kernel._spec, Y) if columns else None)
    np.testing.assert_allclose(found, oracle.log_gram(kernel, X, Y), rtol=1e-9, atol=1e-9)
    own = oracle.log_gram(kernel, X, X).diagonal()
    np.testing.assert_allclose(2 * stack.log_norms, own, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("shape", [(1, 8), (30, 2)], ids=str)
@pytest.mark.parametrize("local", ["gaussian", "laplace"])
def test_many_blocks_make_one_matrix(shape, local):
    kernel = gak.GA(2.0, local=local)
    X = np.random.default_rng(0).normal(size=(600, *shape))
    expected = kernel.log(list(X))
    stack = Stack(kernel._spec, X)
    np.testing.assert_allclose(log_gram_of_stacks(stack, None), expected, atol=1e-9)
    for count in (1, 3, 300):
        found = log_gram_of_stacks(Stack(kernel._spec, X[:count]), stack)
        np.testing.assert_allclose(found, expected[:count], atol=1e-9)
