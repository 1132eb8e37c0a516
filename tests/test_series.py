"""Arrays that are given straight to a kernel or an estimator."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest

import gak
from gak.series import as_collection

X = np.sin(np.arange(40) / 4 + np.random.default_rng(0).uniform(0, 6, (12, 1)))
LONG = pd.DataFrame({"id": np.repeat([0, 1], 6), "time": [*range(6)] * 2, "x": X[0, :12]})
MODEL = gak.KernelSVC().fit(X, ["a", "b"] * 6)


@pytest.mark.filterwarnings("ignore:.*(identity|unlike)")
@pytest.mark.parametrize(
    "use", [gak.GA(1), gak.heuristic_sigma, MODEL.predict, gak.KernelTransformer().fit]
)
@pytest.mark.parametrize(
    ("given", "cure"),
    [
        (np.stack([X, X], axis=1), "transpose"),
        (X[0], "in a list"),
        (X[0][:, None], "in a list"),
        (LONG, "gak.load"),
        (pd.DataFrame(X.T), r"X\.T"),
    ],
)
def test_a_likely_slip_names_its_cure(use, given, cure):
    """The cure comes in an error, or in a warning where scikit-learn demands a result."""
    messages = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            use(given)
        except ValueError as error:
            messages.append(str(error))
    messages += [str(warning.message) for warning in caught]
    assert any(re.search(cure, message) for message in messages)


def test_two_series_for_two_lists():
    with pytest.raises(ValueError, match="in a list"):
        gak.GA(1)(X[0], X[1])
    with pytest.raises(ValueError, match="in a list"):
        gak.GA(1)(X[:2].T, X[2:4].T)


def test_aeons_axis_order_is_taken_where_it_is_plain():
    ragged = [x[: 30 + at] for at, x in enumerate(X)]
    assert np.array_equal(gak.GA(1)(X[:, None, :]), gak.GA(1)(X))
    assert np.array_equal(gak.GA(1)([x[None, :] for x in ragged]), gak.GA(1)(ragged))
    assert np.array_equal(MODEL.predict(X[:, None, :]), MODEL.predict(X))
    assert np.array_equal(MODEL.predict(list(X[:, None, :])), MODEL.predict(X))
    assert np.array_equal(gak.Dataset(X[:, None, :]).series, X[:, :, None])


def test_a_list_of_single_points_is_taken_as_it_is():
    with pytest.warns(UserWarning, match=r"x\.T for x"):
        found = gak.GA(9)(list(X[:, None, :]))
    assert np.array_equal(found, gak.GA(9)(X[:, None, :].tolist()))


@pytest.mark.parametrize("use", [gak.GA(1), gak.Dataset, gak.KernelTransformer().fit])
def test_where_it_is_not_plain_both_ways_on_work(use):
    block = np.stack([X, -X], axis=1)
    with pytest.raises(ValueError, match=r"X\.transpose\(0, 2, 1\).*list\(np\.asarray\(X\)\)"):
        use(block)
    assert use(block.transpose(0, 2, 1)) is not None
    assert use(list(np.asarray(block))) is not None


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", gak.datasets.BUNDLED)
def test_real_sets_raise_no_doubt(name):
    series = gak.load(name).series
    assert gak.heuristic_sigma(series) > 0
    if len({x.shape for x in series}) == 1:
        assert gak.heuristic_sigma(np.squeeze(series)) > 0


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_na_is_padding_and_a_matrix_is_an_array():
    frame = pd.DataFrame([[1, 2, 3, 4], [5, 6, pd.NA, pd.NA]], dtype="Int64")
    assert np.array_equal(gak.GA(1)(frame), gak.GA(1)([[1, 2, 3, 4], [5, 6]]))
    assert np.array_equal(gak.GA(1)(np.matrix(X)), gak.GA(1)(X))


@pytest.mark.parametrize(("last", "cause"), [([[np.inf]], "infinity"), ([[1.0, 2.0]], "channels")])
def test_the_last_of_many_series_is_checked(last, cause):
    with pytest.raises(ValueError, match=f"Series 1500 .*{cause}"):
        as_collection([np.ones((3, 1))] * 1500 + [np.array(last)])
