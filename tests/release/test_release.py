"""What each release offered still works, and what it wrote still opens.

Each folder here is a release, named by its commit.
"""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

import gak
from gak.ui import state
from tests.pages.driver import TABS, visit
from tests.release import record

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
def facts(folder):
    return json.loads((folder / "facts.json").read_text())


@pytest.fixture
def stored(folder):
    return pickle.loads((folder / "objects.pickle").read_bytes())


def assert_same_numbers(found, expected):
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        if name == "predict":
            assert found[name] == values
        else:
            np.testing.assert_allclose(found[name], values, rtol=1e-9, atol=1e-9)


def assert_same_answers(found, expected, where):
    if isinstance(expected, dict):
        for name, entry in expected.items():
            assert_same_answers(found[name], entry, f"{where}: {name}")
    elif np.asarray(expected).dtype.kind == "f":
        # An optimiser finds a barycentre, and stops at a gradient of 1e-4.
        tolerance = 1e-3 if where.endswith("barycentres_") else 1e-7
        np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance, err_msg=where)
    else:
        assert found == expected, where


def test_every_call_that_was_allowed_still_is(facts):
    now = record.signatures()
    for name, then in facts["signatures"].items():
        current = {parameter[0]: parameter for parameter in now[name]}
        for position, (parameter, kind, default) in enumerate(then):
            where = f"{name}: {parameter}"
            _, new_kind, new_default = current.pop(parameter)
            assert default in (None, new_default), where
            assert new_kind in (kind, "POSITIONAL_OR_KEYWORD"), where
            if kind == "POSITIONAL_OR_KEYWORD":
                assert now[name][position][0] == parameter, where
        for parameter, _, default in current.values():
            assert default, f"{name} has a new argument that is required: {parameter}"


def test_every_command_and_flag_is_kept(facts):
    now = record.commands()
    for command, flags in facts["commands"].items():
        for flag, (*then, choices) in flags.items():
            *current, current_choices = now[command].pop(flag)
            assert current == then, (command, flag)
            assert set(choices) <= set(current_choices), (command, flag)
        assert not any(required for _, required, _, _ in now[command].values())


def test_every_link_is_kept(facts):
    for address, tabs in facts["views"].items():  # a link names its tab with view=
        current = TABS[address[1:].replace("_", " ") or "Start"]
        assert set(tabs) <= set(current)
        if current[0] != tabs[0]:
            # A link that sets the kernel still opens the tab that it was made on.
            app = visit(address[1:], set="cbf", sigma=0.5)
            assert tabs[0] in [picker.value for picker in app.main.segmented_control]
    for name, (default, values) in facts["link parameters"].items():
        assert repr(state.PARAMETERS[name].default) == default
        assert [state.PARAMETERS[name].parse(str(value)) for value in values] == values


def test_saved_sets_open_whole(folder, facts, stored):
    for name, expected in facts["sets"].items():
        data = stored.get(name) or gak.load(folder / name)
        found = record.contents(data)
        assert {field: found[field] for field in expected} == expected
        resampled = record.contents(data.resample(9).sample(99))
        assert resampled | {"series": expected["series"]} == found


def test_pickles_give_the_same_numbers(facts, stored):
    new = record.sets()[1]
    for name, expected in facts["numbers"].items():
        pickled_again = pickle.loads(pickle.dumps(stored[name]))
        assert_same_numbers(record.numbers(stored[name], new), expected)
        assert_same_numbers(record.numbers(pickled_again, new), expected)


def test_the_same_program_gives_the_same_numbers(facts, stored):
    data, new = record.sets()
    for name, made in record.objects(data).items():
        assert_same_numbers(record.numbers(made, new), facts["numbers"][name])
        assert repr(made) == repr(stored[name])


def test_pickled_estimators_can_be_copied_and_fitted_again(stored):
    data = stored["set"]
    for model in (stored["unfitted"], stored["fitted 1"]):
        for copy in (model, clone(model), type(model)(**model.get_params())):
            assert copy.fit(data.series, data.labels).score(data.series, data.labels) > 0.9


def test_pickled_models_and_reports_give_the_answers_that_they_gave(facts, stored):
    new = record.sets()[1]
    for name, expected in facts.get("answers", {}).items():
        pickled_again = pickle.loads(pickle.dumps(stored[name]))
        assert_same_answers(record.answers(stored[name], new), expected, name)
        assert_same_answers(record.answers(pickled_again, new), expected, name)


@pytest.mark.parametrize("name", ["classifier", "landmarks", "regressor", "clusterer"])
def test_model_files_of_version_1_give_the_answers_that_they_gave(name, tmp_path):
    folder = Path(__file__).with_name("e94e77c")
    expected = json.loads((folder / "facts.json").read_text())["answers"][name]
    new = record.sets()[1]
    model = gak.load_model(folder / f"{name}.npz")
    assert_same_answers(record.answers(model, new), expected, name)
    model.save(tmp_path / "again.npz")
    saved_again = gak.load_model(tmp_path / "again.npz")
    assert_same_answers(record.answers(saved_again, new), expected, name)


def test_a_pickled_set_keeps_its_preparation_and_an_explanation_its_fields():
    folder = Path(__file__).with_name("e94e77c")
    stored = pickle.loads((folder / "objects.pickle").read_bytes())
    answers = json.loads((folder / "facts.json").read_text())["answers"]
    assert stored["prepared set"].preparation == (gak.views.Resampled(8), gak.views.ZNormalised())
    for name, explanation in zip(("classifier", "regressor"), stored["explanations"], strict=True):
        fields = record.attributes(explanation, record.EXPLAINED)
        assert_same_answers(fields, answers[name]["explain"], name)
