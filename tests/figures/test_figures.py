"""The figures put the right numbers in the right places. No Streamlit is involved."""

import math
from decimal import Decimal

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import gak
from gak import theory
from gak.figures import lemmas, pair, results, sets
from gak.figures.curves import Curve
from gak.formulas import from_log, rounded
from gak.theory.definiteness import compositions

X = np.array([[1.0], [2], [3], [2]])
Y = np.array([[1.0], [3], [3], [1], [0]])
CURVES = [Curve.by_point(X), Curve.by_point(Y)]


def checked(figure):
    """Figures are built without Plotly's validation, so it is done here."""
    go.Figure(figure.to_dict())
    return figure


@pytest.mark.parametrize("matrix", ["weights", "local", "cumulative"])
def test_alignment_matrix_has_x_across_and_leaves_the_outside_of_the_band_blank(matrix):
    found = theory.alignment(gak.GA(1, T=2), X, Y)
    cells, path, x, y = checked(pair.alignment_matrix(X, Y, found, matrix)).data
    matrices = {
        "weights": found.weights,
        "local": np.exp(found.log_local),
        "cumulative": found.log_cumulative,
    }
    inside = np.abs(np.arange(4)[:, None] - np.arange(5)) < 2
    np.testing.assert_allclose(cells.z.T, np.where(inside, matrices[matrix], np.nan), rtol=1e-6)
    assert (cells.x0, cells.y0) == (1, 1)
    assert (path.x[-1], path.y[-1]) == (4, 5)
    assert x.y[:-1].tolist() == X[:, 0].tolist()
    assert y.x[:-1].tolist() == Y[:, 0].tolist()


def test_a_reduced_matrix_still_spans_the_series():
    x = np.sin(np.arange(100.0))[:, None]
    found = theory.alignment(gak.GA(1), x, x, resolution=10)
    cells = checked(pair.alignment_matrix(x, x, found, "weights")).data[0]
    assert cells.z.shape == (10, 10)
    assert (cells.x0, cells.dx) == (5.5, 10)


def test_matched_points_join_the_cells_of_the_path():
    path = theory.alignment(gak.GA(1), X, Y).path
    links, top, bottom = checked(pair.matched_points(*CURVES, path)).data
    # Each link is two ends and a gap.
    points = links.x.reshape(-1, 3)[:, :2]
    heights = links.y.reshape(-1, 3)[:, :2]
    np.testing.assert_array_equal(points, path + 1)
    np.testing.assert_array_equal(heights[:, 0], top.y[path[:, 0]])
    np.testing.assert_array_equal(heights[:, 1], bottom.y[path[:, 1]])
    assert np.nanmin(top.y) > np.nanmax(bottom.y)


@pytest.mark.parametrize(("i", "j", "arrows"), [(1, 1, 0), (1, 3, 1), (3, 3, 3)])
def test_a_step_has_an_arrow_from_each_cell_that_feeds_it(i, j, arrows):
    figure = checked(pair.recurrence_step(X, Y, theory.alignment(gak.GA(1), X, Y), i, j))
    assert len(figure.layout.annotations) == arrows
    assert figure.data[0].text[-1][-1] == f"{math.exp(-1.98687987408089):.3g}"


@pytest.mark.parametrize("log", [-30000.98, -701, -3, 0, 699, 5281.918, math.log(10) * 1000 - 1e-6])
def test_numbers_beyond_a_double_are_written_out(log):
    assert Decimal(from_log(log)) == Decimal(f"{Decimal(log).exp():.2e}")
    assert not from_log(log).startswith("10e")


def test_the_gram_matrix_is_drawn_by_class():
    gram = np.random.default_rng(0).random((5, 5))
    figure, order = sets.gram_by_class(gram, np.array(list("babab")))
    assert order.tolist() == [0, 2, 4, 1, 3]
    np.testing.assert_allclose(checked(figure).data[0].z, gram[order][:, order], rtol=1e-6)
    assert figure.layout.yaxis.ticktext == ("b", "a")
    assert figure.layout.yaxis.tickvals.tolist() == [1, 3.5]


def test_a_large_gram_matrix_is_drawn_as_means_of_blocks():
    size = sets.MAX_PIXELS + 1
    gram = np.random.default_rng(0).random((size, size))
    figure, _ = sets.gram_by_class(gram, None)
    drawn = figure.data[0].z
    np.testing.assert_allclose(drawn[1, 0], gram[2:4, :2].mean(), rtol=1e-6)
    np.testing.assert_allclose(drawn[-1, 0], gram[-1, :2].mean(), rtol=1e-6)


def test_only_truly_negative_eigenvalues_are_crossed():
    figure = checked(sets.eigenvalues(pd.DataFrame({"k": [1, 1e-3, -1e-14, -1e-3]})))
    ticks = dict(zip(figure.layout.yaxis.ticktext, figure.layout.yaxis.tickvals, strict=True))
    heights = [ticks[text] for text in ("1", "10<sup>-3</sup>", "0", "−10<sup>-3</sup>")]
    np.testing.assert_allclose(figure.data[0].y, heights)
    assert figure.data[1].x.tolist() == [4]


def test_the_lemmas_failures_are_marked():
    _, _, failures = checked(lemmas.lemma_1_curves(theory.lemma_1(10))).data
    assert failures.x.tolist() == [1, 2]
    repeated = checked(pair.composition(compositions(3)[0])).data[1::2]
    assert [len(marks.x) for marks in repeated] == [0, 0, 2]


def test_confusion_shows_counts_on_shares_of_the_true_class():
    counts = pd.DataFrame([[3, 1], [0, 0]], index=["a", "b"], columns=["a", "b"])
    right, wrong = checked(results.confusion(counts)).data
    np.testing.assert_array_equal(right.z[0], [0.75, np.nan])
    np.testing.assert_array_equal(wrong.z[0], [np.nan, 0.25])
    np.testing.assert_array_equal(right.text, [["3", ""], ["", ""]])
    np.testing.assert_array_equal(wrong.text, [["", "1"], ["", ""]])


def test_labels_are_not_read_as_html():
    labels = np.array(["<b>a</b>", "b"])
    summary = pd.DataFrame({"set": labels, "kernel": "GA", "error %": 1.0, "± SD": np.nan, "T": 1})
    for figure in (
        sets.series_by_class(CURVES, labels, 0, list(labels)),
        sets.gram_by_class(np.eye(2), labels)[0],
        sets.principal_plane(np.eye(2), labels),
        sets.among_classes(CURVES[0], labels[0], {labels[0]: CURVES, "b": CURVES}, 0, labels[0]),
        results.confusion(pd.DataFrame(np.eye(2, dtype=int), labels, labels)),
        results.errors_by_kernel(summary),
        results.against_band(summary, "error %", "error"),
    ):
        drawn = str(checked(figure).to_dict())
        assert "&lt;b&gt;a" in drawn
        assert "<b>a" not in drawn


def test_everyday_numbers_are_written_without_an_exponent():
    values = [0, 0.001, 0.15, 1, 2.118, 999.7, 1000, 4629.3]
    assert list(map(rounded, values)) == ["0", "0.001", "0.15", "1", "2.12", "1000", "1000", "4629"]
