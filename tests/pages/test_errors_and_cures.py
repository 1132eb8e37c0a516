"""No figure of error flatters, no cure fails, and no sentence contradicts its figure."""

import numpy as np
import pytest

import gak
from tests.pages.driver import press, query_of, run, texts, upload_set, visit
from tests.pages.test_honesty import drawn


def unlearnable():
    """Series of a subject are alike, and a subject's label is random: the truth is about 50%."""
    rng = np.random.default_rng(1)
    subjects = np.repeat(np.arange(30), 4)
    series = rng.normal(size=(30, 10))[subjects] + rng.normal(0, 0.3, (120, 10))
    return gak.Dataset(series, np.array(["a", "b"])[subjects % 2], groups=subjects.astype(str))


def accuracy(app):
    return float(app.metric[0].value.rstrip("%"))


@pytest.mark.parametrize("view", ["automatic", "result", "error_map", "tune"])
def test_no_accuracy_on_classify_ignores_the_groups(view, offered):
    app = visit("Classify", view=view, data=unlearnable(), family="DTW")
    if view == "tune":
        press(app, "Tune")
    assert accuracy(app) < 75
    if view == "error_map":
        assert offered["error_map"].min() > 0.25


def test_neither_do_the_views_nor_the_experiment(offered):
    visit("Classify", view="views", data=unlearnable())
    assert offered["views"]["accuracy"].max() < 0.8
    errors = gak.compare(unlearnable(), kernels=["DTW", "automatic", "1-NN DTW"], repeats=1)
    assert errors.groupby("kernel")["error"].mean().min() > 0.25


@pytest.mark.parametrize("picker", ["tune", "error_map"])
def test_a_picked_kernel_is_tested_only_on_series_that_did_not_pick_it(picker, offered):
    data = unlearnable()
    train, test = gak.folds_of(data)[0]
    app = visit("Classify", view=picker, data=data, family="DTAK")
    if picker == "tune":
        press(press(app, "Tune"), "Set the sliders")
    else:
        app.segmented_control[1].set_value("result")
        run(app)
    assert offered["confusion"].to_numpy().sum() == len(test)
    assert f"on the other {len(train)}" in texts(app.caption)

    visit("Classify", app, **query_of(app) | {"view": "mistakes"})
    assert set(offered.tables["mistakes"]["id"]) <= set(test)


def test_the_tuned_svm_that_labels_is_of_the_family_that_was_tuned(monkeypatch):
    offered = []
    monkeypatch.setattr("gak.pages.classify.new_series.offer_model", offered.append)
    app = visit("Classify", view="tune", set="cbf", n=18, length=12, family="DTW")
    press(press(app, "Tune"), "Next")
    press(upload_set(app, gak.generate("cbf", n=3, length=12)), "Tune")
    assert isinstance(offered[-1].kernel_, gak.DTW)


RUINED = [
    {"set": "PickupGestureWiimoteZ", "T": 1},
    {"set": "JapaneseVowels", "kernel": "DTAK", "sigma": 1000},
    {"set": "PickupGestureWiimoteZ", "kernel": "DTAK", "sigma": 0.001, "temperature": 100},
    {"set": "PickupGestureWiimoteZ", "kernel": "DTW", "temperature": 0.01},
    {"set": "JapaneseVowels", "sigma": 0.001, "lam": 10, "T": 2},
    {"set": "GunPoint", "sigma": 1000, "lam": 0.01, "t": 1e200},
]


@pytest.mark.parametrize("link", RUINED)
@pytest.mark.parametrize("which", [0, -1])
def test_each_cure_removes_its_fault_and_the_cures_come_to_an_end(link, which):
    app = visit("Gram spectra", keep=40, **link)
    for _ in range(5):
        cures = [each for each in app.button if (each.key or "").startswith("cure_")]
        if not cures:
            break
        cures[which].click()
        assert not run(app).error
        assert cures[which].key not in [each.key for each in app.button]
    assert not cures and not app.warning


@pytest.mark.parametrize(
    "link", [{}, {"sigma": 0.1}, {"sigma": 1000}, {"set": "shifted", "noise": 0, "sigma": 0.2}]
)
def test_the_words_on_a_shift_follow_its_curves(link, offered):
    words = texts(visit("Alignment", view="shift", **link).markdown)
    gains = offered["shift"]["ga"] - offered["shift"]["no_warping"]
    assert ("above" in words) == (gains.max() > 0.02)
    assert ("below" in words) == (gains.min() < -0.02)
    assert ("it forgives" in words) == (link.get("sigma") in (0.1, 0.2))


def test_the_numbers_of_a_table_are_those_of_its_figure(offered):
    shown = drawn(visit("Alignment", view="paths"))["data"][0]["text"]
    np.testing.assert_allclose(offered["M"].T, np.array(shown, float), rtol=5e-3)
    visit("Alignment", matrix="local", pair="typed")
    assert offered["local"].max() == 1 and offered["local"].min() > 0

    app = visit("Alignment", view="paths", sigma=0.001)
    assert "log_M" in offered
    assert any("logarithms" in each.label for each in [*app.status, *app.expander])


@pytest.mark.parametrize(
    ("link", "shown", "words"),
    [
        ({"j": 0}, "1", "are the same"),
        ({"sigma": 1000}, "1", "only rounds to 1"),
        ({"sigma": 0.001}, "1.99e-354", "tiny, but not 0"),
    ],
)
def test_start_explains_an_odd_similarity(link, shown, words):
    app = visit("Start", **link)
    assert app.metric[0].value == shown and words in texts(app.caption)


def test_flat_data_is_given_no_median_distance():
    words = texts(visit("Data", data=gak.Dataset(np.full((4, 5, 2), 7.0))).markdown)
    assert "All the points of this set are equal" in words and "sigma=G" not in words
