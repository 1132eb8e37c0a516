import pickle
import tracemalloc

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_classifiers_train, parametrize_with_checks

import gak
from gak.engine import gram
from gak.learn.svm import add_ridge

DATA = gak.generate("warped", n=36, length=24)
ARRAY, Y = np.array(DATA.series), DATA.labels
RAGGED = [x[: 20 + index % 5] for index, x in enumerate(DATA.series)]

FIXED_WIDTH = "Series may have any length, so there is no number of features."
NOT_APPLICABLE = {
    "check_n_features_in": FIXED_WIDTH,
    "check_n_features_in_after_fitting": FIXED_WIDTH,
    "check_classifiers_train": FIXED_WIDTH,
    "check_transformer_general": FIXED_WIDTH,
    "check_dtype_object": "A value that is no number gets our ValueError, not a TypeError.",
    "check_estimators_empty_data_messages": "Our message speaks of an empty series, not of features.",
}


@parametrize_with_checks(
    [gak.KernelSVC(), gak.TunedSVC("GA", cv=2), gak.KernelTransformer()],
    expected_failed_checks=lambda _: NOT_APPLICABLE,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [gak.KernelSVC(), gak.TunedSVC("GA", cv=2)])
def test_the_training_check_less_its_part_on_width(estimator, monkeypatch):
    tags = estimator.__sklearn_tags__()
    tags.no_validation = True
    monkeypatch.setattr(type(estimator), "__sklearn_tags__", lambda self: tags)
    check_classifiers_train(type(estimator).__name__, estimator)


@pytest.mark.parametrize("X", [RAGGED, ARRAY, ARRAY[:, :, 0]], ids=["ragged", "3-d", "2-d"])
@pytest.mark.parametrize(
    "model",
    [
        gak.KernelSVC(n_jobs=1),
        make_pipeline(gak.TunedSVC("GA")),
        make_pipeline(gak.KernelTransformer(n_jobs=2), KernelPCA(5, kernel="precomputed"), SVC()),
        GridSearchCV(gak.KernelSVC(), {"kernel": [gak.GA(1e-3), gak.GA(2), gak.DTW(temperature=5)]}, cv=2),
    ],
    ids=["KernelSVC", "TunedSVC", "KernelTransformer", "GridSearchCV"],
)
def test_the_ecosystem(model, X):
    assert cross_val_score(model, X, Y, cv=2).mean() > 0.85
    fitted = clone(model).fit(X, Y)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).predict(X), fitted.predict(X))


@pytest.mark.parametrize("kernel", [gak.GA(3), gak.DTW(temperature=30)], ids=repr)
def test_it_is_libsvm_on_the_gram_matrix_with_the_ridge(kernel):
    model, matrix = gak.KernelSVC(kernel, C=10).fit(RAGGED, Y), kernel(RAGGED)
    least = np.linalg.eigvalsh(matrix)[0]
    assert model.ridge_ == pytest.approx(max(0, -1.001 * least))
    assert (model.ridge_ > 0) == isinstance(kernel, gak.DTW)
    expected = SVC(kernel="precomputed", C=10).fit(matrix + model.ridge_ * np.eye(36), Y)
    np.testing.assert_allclose(
        model.decision_function(ARRAY), expected.decision_function(kernel(ARRAY, RAGGED)), atol=1e-6
    )


def test_japanese_vowels_at_the_heuristic():
    data = gak.load("JapaneseVowels")
    model = gak.KernelSVC().fit(data.series[:270], data.labels[:270])
    assert model.score(data.series[270:], data.labels[270:]) > 0.95


def test_a_model_keeps_only_its_support_vectors():
    data = gak.generate("noisy", n=300, length=40)
    model = gak.KernelSVC().fit(data.series, data.labels)
    assert len(pickle.dumps(model)) < 0.3 * np.array(data.series).nbytes


def test_predicting_many_series_takes_bounded_memory():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 3))
    model = gak.KernelSVC().fit(X[:400], X[:400, 0] > 0)
    model.predict(X[:9])
    tracemalloc.start()
    predicted = model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.mean(predicted == (X[:, 0] > 0)) > 0.95
    assert peak < 100_000 * 400 * 8 / 4


@pytest.mark.parametrize(("family", "count"), [("DTW", 5), ("SC", 10), ("DTAK", 20), ("GA", 5), ("TGA", 10)])
def test_the_search_is_a_plain_grid_search_that_takes_the_first_tie(family, count):
    data, folds = gak.generate("cbf", n=24, length=18, noise=0.5), StratifiedKFold(3)
    model = gak.TunedSVC(family, cv=folds).fit(data.series, data.labels)
    assert len(model.cv_results_) == 3 * count
    errors = []
    for kernel, C, _ in model.cv_results_.itertuples(index=False):
        add_ridge(matrix := kernel(data.series))
        errors.append(1 - cross_val_score(SVC(kernel="precomputed", C=C), matrix, data.labels, cv=folds).mean())
    np.testing.assert_allclose(model.cv_results_["error"], errors, atol=1e-12)
    first = model.cv_results_.iloc[np.round(errors, 9).argmin()]
    assert (model.kernel_, model.C_) == (first["kernel"], first["C"])


def test_the_grids_are_table_2s():
    sigma, F = gak.heuristic_sigma(RAGGED), (0.2, 0.5, 1, 2, 5)

    def grid(family):
        return gak.TunedSVC(family, cv=2).fit(RAGGED, Y).cv_results_["kernel"].tolist()[::3]

    assert grid("TGA") == [gak.GA(f * sigma, T=T) for f in F for T in (6, 11)]
    medians = {T: gak.heuristic_temperature(gak.DTW(T=T), RAGGED) for T in (6, 11)}
    assert grid("SC") == [gak.DTW(T=T, temperature=f * medians[T]) for T in (6, 11) for f in F]
    assert [k.sigma for k in grid("DTAK")[::5]] == pytest.approx([f * sigma / 22**0.5 for f in (0.2, 0.5, 1, 2)])


def test_no_kernel_value_is_computed_twice(monkeypatch):
    specs, real = [], gram.log_block
    monkeypatch.setattr(gram, "log_block", lambda spec, *rest: (specs.append(spec), real(spec, *rest))[1])
    gak.TunedSVC().fit(RAGGED, Y)
    assert len(specs) == len(set(specs)) == 7


@pytest.mark.parametrize("model", [gak.KernelSVC(), gak.TunedSVC()], ids=repr)
class TestAwkwardLabels:
    def test_single_members(self, model):
        assert model.fit([[0, 0], [5, 5]], ["low", "high"]).predict([[1], [4, 4]]).tolist() == ["low", "high"]
        assert model.fit([*RAGGED, np.full(22, 9.0)], [*Y, "alone"]).score(RAGGED, Y) > 0.9

    @pytest.mark.parametrize(
        ("y", "message"), [(None, "Give each series a label"), (["a"] * 36, "second class"), (Y[1:], "35 labels")]
    )
    def test_messages(self, model, y, message):
        with pytest.raises(ValueError, match=message):
            model.fit(RAGGED, y)
