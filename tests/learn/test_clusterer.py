"""The automatic clusterer."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import normalize

import gak
from gak.learn.remarks import why_so_many

DATA = gak.generate("cbf", n=45, seed=0)
NEW = gak.generate("cbf", n=45, seed=1)


@pytest.fixture(scope="module")
def model():
    return gak.AutoClusterer().fit(DATA)


def test_it_finds_three_shapes_and_shows_why(model):
    assert model.n_clusters_ == 3
    assert adjusted_rand_score(DATA.labels, model.labels_) > 0.9
    assert adjusted_rand_score(NEW.labels, model.predict(NEW)) > 0.9

    silhouettes = model.silhouettes_.set_index("n_clusters")["silhouette"]
    expected = silhouette_score(normalize(model.embedding_), model.labels_)
    assert silhouettes.idxmax() == 3
    assert silhouettes[3] == pytest.approx(expected)
    assert why_so_many(model).startswith("Of 2 to 20 clusters, 3 have")
    assert "noise" not in why_so_many(model)


def test_the_embedding_keeps_the_kernels_distances(model):
    squared = np.square(model.embedding_[:, None] - model.embedding_).sum(axis=2)
    np.testing.assert_allclose(squared, 2 - 2 * model.kernel_(DATA.series), atol=1e-6)


def test_a_medoid_is_the_member_most_like_the_others_and_a_barycentre_has_its_shape(model):
    gram = model.kernel_(DATA.series)
    centres = zip(model.medoids_, model.barycentres_, strict=True)
    for cluster, (medoid, centre) in enumerate(centres):
        members = np.flatnonzero(model.labels_ == cluster)
        assert medoid == members[gram[np.ix_(members, members)].sum(axis=1).argmax()]
        np.testing.assert_allclose(centre, gak.barycentre(DATA.select(members)), atol=0.35)


def test_the_training_set_gets_the_same_answers_again(model):
    np.testing.assert_array_equal(model.predict(DATA), model.labels_)
    np.testing.assert_array_equal(model.typicality(DATA), model.typicality_)


@pytest.mark.parametrize("count", [1, 3, 7, 45])
def test_no_cluster_is_empty_and_a_seed_repeats_the_result_without_the_labels(model, count):
    labels = gak.AutoClusterer(count, n_jobs=1).fit_predict(DATA.series)
    sizes = np.bincount(labels).tolist()
    assert len(sizes) == count
    assert min(sizes) > 0
    assert sizes == sorted(sizes, reverse=True)
    np.testing.assert_array_equal(labels, model.recluster(DATA, count).labels_)


def test_an_odd_series_is_the_least_typical_even_with_a_copy():
    odd = np.sin(np.arange(64))[:, None]
    typicality = gak.AutoClusterer(3).fit([*DATA.series, odd, odd]).typicality_
    assert typicality[-1] == typicality[-2] < typicality[:-2].min()


def test_length_does_not_decide():
    data = gak.generate("warped", n=40, length=200, noise=0)
    rng = np.random.default_rng(0)
    lengths = rng.choice([50, 200], 40).tolist()
    X = [gak.views.Resampled(length)(x) for x, length in zip(data.series, lengths, strict=True)]
    X = [x + 0.02 * rng.normal(size=x.shape) for x in X]
    assert adjusted_rand_score(data.labels, gak.AutoClusterer(2).fit_predict(X)) > 0.9


def test_noise_is_called_noise():
    noise = np.random.default_rng(0).normal(size=(60, 30))
    assert "may have no clusters" in why_so_many(gak.AutoClusterer().fit(noise))


def test_landmarks_find_the_same_clusters():
    model = gak.AutoClusterer(3, landmarks=25).fit(DATA)
    assert len(model.support_) == 25
    assert adjusted_rand_score(DATA.labels, model.labels_) > 0.8


def test_a_saved_clusterer_is_the_same_and_a_second_fit_forgets_the_first(model, tmp_path):
    model.save(tmp_path / "model.npz")
    opened = gak.load_model(tmp_path / "model.npz")
    for method in ("predict", "typicality"):
        np.testing.assert_array_equal(getattr(opened, method)(NEW), getattr(model, method)(NEW))
    np.testing.assert_equal(opened.barycentres_, model.barycentres_)
    assert opened.silhouettes_.equals(model.silhouettes_)
    assert (opened.medoids_ == model.medoids_).all()
    assert len(opened.set_params(n_clusters=2).fit(NEW).barycentres_) == 2


@pytest.mark.parametrize(
    ("count", "X", "message"),
    [
        (0, DATA, "n_clusters"),
        (46, DATA, "at least 46 series"),
        (3, DATA.series[:2] * 4, "only 2 different kinds"),
        (None, DATA.series[:1] * 4, "all the same"),
    ],
)
def test_bad_input(count, X, message):
    with pytest.raises(ValueError, match=message):
        gak.AutoClusterer(count).fit(X)
