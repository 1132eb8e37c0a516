"""The SVMs and the transformer, and what all estimators owe to scikit-learn."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_classifiers_train, parametrize_with_checks

import gak
from gak.engine import gram
from gak.learn.heads import search
from gak.learn.heads.svm import add_ridge

DATA = gak.generate("warped", n=36, length=24)
ARRAY = np.array(DATA.series)
Y = DATA.labels
RAGGED = [x[: 20 + index % 5] for index, x in enumerate(DATA.series)]

FIXED_WIDTH = "Series may have any length, so there is no number of features."
NOT_APPLICABLE = {
    "check_n_features_in": FIXED_WIDTH,
    "check_n_features_in_after_fitting": FIXED_WIDTH,
    "check_classifiers_train": FIXED_WIDTH,
    "check_transformer_general": FIXED_WIDTH,
    "check_sample_weight_equivalence_on_dense_data": (
        "Repeats move the heuristic σ and the folds. Tested below."
    ),
    "check_dtype_object": "A value that is no number gets our ValueError, not a TypeError.",
    "check_estimators_empty_data_messages": "Our message speaks of series, not of features.",
}


@parametrize_with_checks(
    [
        gak.KernelSVC(),
        gak.TunedSVC("GA", cv=2),
        gak.KernelTransformer(),
        gak.AutoClassifier(),
        gak.AutoRegressor(),
        gak.AutoClusterer(),
    ],
    expected_failed_checks=lambda _: NOT_APPLICABLE,
)
@pytest.mark.slow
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
        GridSearchCV(
            gak.KernelSVC(), {"kernel": [gak.GA(1e-3), gak.GA(2), gak.DTW(temperature=5)]}, cv=2
        ),
    ],
    ids=["KernelSVC", "TunedSVC", "KernelTransformer", "GridSearchCV"],
)
def test_the_ecosystem(model, X):
    assert cross_val_score(model, X, Y, cv=2).mean() > 0.85
    fitted = clone(model).fit(X, Y)
    unpickled = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_array_equal(unpickled.predict(X), fitted.predict(X))


@pytest.mark.parametrize("kernel", [gak.GA(3), gak.DTW(temperature=30)], ids=repr)
def test_it_is_libsvm_on_the_gram_matrix_with_the_ridge(kernel):
    model = gak.KernelSVC(kernel, C=10).fit(RAGGED, Y)
    matrix = kernel(RAGGED)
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


@pytest.mark.slow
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


@pytest.mark.parametrize(
    ("family", "count"), [("DTW", 5), ("SC", 10), ("DTAK", 20), ("GA", 5), ("TGA", 10)]
)
def test_the_search_is_a_plain_grid_search_that_takes_the_first_tie(family, count):
    data = gak.generate("cbf", n=24, length=18, noise=0.5)
    folds = StratifiedKFold(3)
    model = gak.TunedSVC(family, cv=folds).fit(data.series, data.labels)
    assert len(model.cv_results_) == 3 * count
    errors = []
    for kernel, C, _ in model.cv_results_.itertuples(index=False):
        matrix = kernel(data.series)
        add_ridge(matrix)
        accuracies = cross_val_score(SVC(kernel="precomputed", C=C), matrix, data.labels, cv=folds)
        errors.append(1 - accuracies.mean())
    np.testing.assert_allclose(model.cv_results_["error"], errors, atol=1e-12)
    first = model.cv_results_.iloc[np.round(errors, 9).argmin()]
    assert (model.kernel_, model.C_) == (first["kernel"], first["C"])


def test_the_grids_are_table_2s():
    def grid(family):
        results = gak.TunedSVC(family, cv=2).fit(RAGGED, Y).cv_results_
        return results["kernel"].tolist()[::3]  # each kernel has a row for each of three Cs

    sigma = gak.heuristic_sigma(RAGGED)
    factors = (0.2, 0.5, 1, 2, 5)
    bands = (6, 11)
    medians = {T: gak.heuristic_temperature(gak.DTW(T=T), RAGGED) for T in bands}
    assert grid("TGA") == [gak.GA(f * sigma, T=T) for f in factors for T in bands]
    assert grid("SC") == [gak.DTW(T=T, temperature=f * medians[T]) for T in bands for f in factors]
    sigmas = [kernel.sigma for kernel in grid("DTAK")[::5]]
    assert sigmas == pytest.approx([f * sigma / 22**0.5 for f in factors[:4]])


def test_no_kernel_value_is_computed_twice(monkeypatch):
    specs = []
    log_block = gram.log_block

    def spy(spec, *rest):
        specs.append(spec)
        return log_block(spec, *rest)

    monkeypatch.setattr(gram, "log_block", spy)
    gak.TunedSVC().fit(RAGGED, Y)
    assert len(specs) == len(set(specs)) == 7


@pytest.mark.parametrize("model", [gak.KernelSVC(), gak.TunedSVC()], ids=repr)
class TestAwkwardLabels:
    def test_single_members(self, model):
        model.fit([[0, 0], [5, 5]], ["low", "high"])
        assert model.predict([[1], [4, 4]]).tolist() == ["low", "high"]
        model.fit([*RAGGED, np.full(22, 9.0)], [*Y, "alone"])
        assert model.score(RAGGED, Y) > 0.9

    @pytest.mark.parametrize(
        ("y", "message"),
        [(None, "Give each series a label"), (["a"] * 36, "second class"), (Y[1:], "35 labels")],
    )
    def test_messages(self, model, y, message):
        with pytest.raises(ValueError, match=message):
            model.fit(RAGGED, y)


NOISY = gak.generate("cbf", n=45, length=12, noise=0.8)


def test_a_grid_search_sets_the_kernels_parameters_on_copies():
    kernel = gak.GA(2.0, lam=0.9)
    grid = {"kernel__sigma": [1e-3, 3], "kernel__T": [None, 6]}
    found = GridSearchCV(gak.KernelSVC(kernel), grid, cv=2).fit(RAGGED, Y)
    whole = [gak.GA(sigma, T=T, lam=0.9) for T in (None, 6) for sigma in (1e-3, 3)]
    expected = GridSearchCV(gak.KernelSVC(), {"kernel": whole}, cv=2).fit(RAGGED, Y)
    np.testing.assert_array_equal(
        found.cv_results_["mean_test_score"], expected.cv_results_["mean_test_score"]
    )
    assert found.best_estimator_.kernel_ == expected.best_estimator_.kernel_
    assert found.estimator.kernel == kernel == gak.GA(2.0, lam=0.9)


def test_parameters_reach_into_composed_kernels_and_pipelines():
    pipeline = make_pipeline(
        gak.KernelTransformer(gak.Viewed(gak.GA(1), gak.views.Resampled(5))), SVC()
    )
    pipeline.set_params(
        kerneltransformer__kernel__kernel__sigma=2, kerneltransformer__kernel__view__length=7
    )
    assert pipeline[0].kernel == gak.Viewed(gak.GA(2), gak.views.Resampled(7))
    assert gak.KernelSVC().set_params(kernel__T=3, kernel=gak.DTW()).kernel == gak.DTW(T=3)
    for kernel, value, message in (
        (None, 1, "None has no"),
        (gak.DTW(), 1, "no parameter sigma"),
        (gak.GA(1), 0, "above"),
    ):
        with pytest.raises(ValueError, match=message):
            gak.KernelSVC(kernel).set_params(kernel__sigma=value)


@pytest.mark.parametrize("class_weight", [None, "balanced", {"bell": 5}], ids=str)
def test_weights_support_and_coefficients_are_libsvms(class_weight):
    X = NOISY.series[:-5]
    y = np.where(NOISY.labels == "bell", "bell", "other")[:-5]
    kernel = gak.GA(3)
    model = gak.KernelSVC(kernel, C=1, class_weight=class_weight).fit(X, y)
    expected = SVC(kernel="precomputed", C=1, class_weight=class_weight).fit(kernel(X), y)
    np.testing.assert_array_equal(model.support_, expected.support_)
    np.testing.assert_allclose(model.dual_coef_, expected.dual_coef_, atol=1e-9)


def test_a_weight_is_a_number_of_copies_and_zero_is_none():
    counts = np.random.default_rng(0).integers(4, size=45)
    weighted = gak.KernelSVC(gak.GA(3), C=1).fit(NOISY, sample_weight=counts)
    repeated = gak.KernelSVC(gak.GA(3), C=1).fit(NOISY.select(np.repeat(np.arange(45), counts)))
    np.testing.assert_allclose(
        weighted.decision_function(NOISY), repeated.decision_function(NOISY), atol=5e-3
    )
    assert counts[weighted.support_].all()
    for index, x in zip(weighted.support_, weighted.support_vectors_, strict=True):
        assert np.array_equal(NOISY.series[index], x)


@pytest.mark.parametrize("cv", [None, StratifiedKFold(3)], ids=["own folds", "given folds"])
def test_tuning_passes_over_series_of_no_weight(cv):
    kept = np.arange(45) % 4 > 0
    weighted = gak.TunedSVC("GA", cv=cv).fit(NOISY, sample_weight=kept)

    folds = None
    if cv is not None:
        position = kept.cumsum() - 1  # of each series among those kept
        folds = [
            (position[train[kept[train]]], position[test[kept[test]]])
            for train, test in cv.split(kept, NOISY.labels)
        ]
    selected = gak.TunedSVC("GA", cv=folds).fit(NOISY.select(kept))
    pd.testing.assert_frame_equal(weighted.cv_results_, selected.cv_results_)


def test_tuning_counts_the_weights_in_each_fit_and_each_error():
    X = NOISY.series
    y = NOISY.labels
    folds = StratifiedKFold(3)
    given = np.random.default_rng(0).uniform(0.05, 1, 45)
    model = gak.TunedSVC("GA", cv=folds, class_weight={"bell": 0.2}).fit(X, y, sample_weight=given)
    weights = given * np.where(y == "bell", 0.2, 1)
    for kernel, C, error in model.cv_results_.itertuples(index=False):
        matrix = kernel(X)
        scores = []
        for train, test in folds.split(X, y):
            svm = SVC(kernel="precomputed", C=C)
            svm.fit(matrix[np.ix_(train, train)], y[train], weights[train])
            scores.append(svm.score(matrix[np.ix_(test, train)], y[test], weights[test]))
        assert error == pytest.approx(1 - np.mean(scores))


@pytest.mark.parametrize("cv", [None, 4, LeaveOneGroupOut()], ids=str)
def test_no_fold_tests_on_a_group_that_it_trains_on(cv, monkeypatch):
    """A group's series are near copies whose label means nothing, so only a leak beats chance."""
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(12), 4)
    X = rng.normal(size=(12, 10))[groups] + rng.normal(0, 0.01, (48, 10))
    data = gak.Dataset(X, groups % 2, groups=groups)
    assert gak.TunedSVC("GA").fit(X, data.labels).cv_results_["error"].min() == 0

    folds = []
    cross_validate = search.cross_validate

    def spy(*arguments):
        folds.extend(arguments[4])
        return cross_validate(*arguments)

    monkeypatch.setattr(search, "cross_validate", spy)
    by_name = gak.TunedSVC("GA", cv=cv).fit(X, data.labels, groups=groups)
    by_set = gak.TunedSVC("GA", cv=cv).fit(data)
    assert folds
    for train, test in folds:
        assert set(groups[train]).isdisjoint(groups[test])
    assert by_name.cv_results_["error"].min() > 0.15
    assert by_name.cv_results_.equals(by_set.cv_results_)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (gak.KernelSVC(), {"sample_weight": [1]}, "sample_weight must be 45"),
        (gak.KernelSVC(), {"sample_weight": NOISY.labels == "bell"}, "Fewer than two classes"),
        (gak.KernelSVC(class_weight={"Bell": 2}), {}, "names 'Bell'"),
        (gak.KernelSVC(class_weight={"bell": -2}), {}, "class_weight must be"),
        (gak.TunedSVC(cv=0), {"groups": np.arange(45)}, "cv must be"),
        (gak.TunedSVC(), {"groups": [1, 2]}, "groups have shape"),
        (gak.TunedSVC(cv=[]), {}, "no fold"),
        (gak.TunedSVC("SVM"), {}, "family must be"),
        (gak.TunedSVC("DTAK", T=3), {}, "no band"),
    ],
)
def test_bad_settings_are_named(model, options, message):
    with pytest.raises(ValueError, match=message):
        model.fit(NOISY, **options)


@pytest.mark.parametrize(
    "model", [gak.KernelSVC(), gak.TunedSVC("GA"), gak.KernelTransformer()], ids=repr
)
def test_a_learner_matches_a_sets_channels_by_name(model):
    series = [np.hstack([x, -x[::-1]]) for x in RAGGED]
    model.fit(gak.Dataset(series, Y, channel_names=["x", "X"]))
    model = pickle.loads(pickle.dumps(model))
    method = getattr(model, "decision_function", None) or model.transform
    swapped = gak.Dataset([x[:, ::-1] for x in series], channel_names=["X", "x"])
    np.testing.assert_allclose(method(swapped), method(series), atol=1e-9)
    with pytest.raises(ValueError, match="same names"):
        method(gak.Dataset(series, channel_names=["z", "x"]))


@pytest.mark.parametrize(
    ("groups", "message"), [([1] * 36, "all of one group"), (Y, "lies in one group")]
)
def test_groups_that_cannot_be_held_out_are_warned_of(groups, message):
    with pytest.warns(UserWarning, match=message):
        gak.TunedSVC("GA").fit(RAGGED, Y, groups)


def test_channels_without_names_are_matched_by_position():
    series = [np.hstack([x, -x[::-1]]) for x in RAGGED]
    model = gak.KernelSVC().fit(series, Y)
    named = gak.Dataset(series, channel_names=["channel_0", "channel_1"])
    np.testing.assert_array_equal(model.decision_function(named), model.decision_function(series))


@pytest.mark.slow
def test_the_transformer_gives_a_frame_in_bounded_memory():
    values = np.random.default_rng(0).normal(size=(30_000, 3))
    frame = pd.DataFrame(values, index=np.arange(30_000) + 7)
    transformer = gak.KernelTransformer(gak.Sum([gak.GA(1), gak.GA(2)]))
    transformer.set_output(transform="pandas")
    assert transformer.fit_transform(frame[:400]).columns[-1] == "kerneltransformer399"
    transformer.transform(frame[:9])
    tracemalloc.start()
    rows = transformer.transform(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows.index.equals(frame.index)
    assert peak < rows.size * 8 + 50e6
    expected = transformer.kernel_(list(values[-3:]), list(values[:400]))
    np.testing.assert_allclose(rows[-3:], expected, rtol=1e-9)


@pytest.mark.parametrize("when", ["in the kernel", "in the last step"])
@pytest.mark.parametrize(
    "model", [gak.KernelSVC(), gak.TunedSVC("GA"), gak.AutoClassifier()], ids=repr
)
def test_a_cancelled_refit_leaves_the_model_as_it_was(model, when, monkeypatch):
    def cancel(*_):
        raise KeyboardInterrupt

    first = gak.generate("cbf", n=12, length=10)
    second = gak.generate("warped", n=10, length=14)
    model = clone(model).fit(first)
    before = model.decision_function(first)
    if when == "in the last step":
        monkeypatch.setattr("gak.learn.profile.TrainingProfile.of", cancel)
    with pytest.raises(KeyboardInterrupt):
        model.fit(second, progress=cancel if when == "in the kernel" else None)
    np.testing.assert_array_equal(model.decision_function(first), before)


def test_an_empty_list_of_folds_is_refused():
    with pytest.raises(ValueError, match="no fold"):
        gak.TunedSVC(cv=[]).fit(gak.generate("cbf", n=9, length=5))
