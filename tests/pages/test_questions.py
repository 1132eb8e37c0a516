"""The answers to "predict, then look" are those of the current set."""

import re

import numpy as np
import pytest

import gak
from gak.formulas import tex
from gak.ui.navigation import PAGES, UNDERSTAND
from tests import oracle
from tests.pages.driver import press, run, texts, visit
from tests.pages.test_extremes import AWKWARD

TEACHING = [name for name, entry in PAGES.items() if entry.group == UNDERSTAND]
TINY = gak.Dataset([[1, 2, 3, 2], [1, 3, 3, 1, 0]])


def questions(app):
    return [each for each in app.pills if each.label == "Your prediction"]


def right_answer(app, number=0):
    """The one choice that is called right, and its reason."""
    praised = []
    for choice in questions(app)[number].options:
        questions(app)[number].set_value(choice)
        assert not run(app).error
        praised += [(choice, texts([note])) for note in app.success if "Right." in note.value]
    questions(app)[number].set_value(None)
    (answer,) = praised
    return answer


@pytest.mark.parametrize("page", TEACHING)
def test_every_teaching_page_asks_and_leads_to_a_picture(page):
    app = visit(page, set="cbf", n=12, length=20)
    assert 1 <= len(questions(app)) <= 2
    questions(app)[-1].set_value(questions(app)[-1].options[0])
    assert press(run(app), "Look").get("plotly_chart") and not app.error
    assert app.query_params.keys() - {"set", "n", "length"}


@pytest.mark.parametrize("name", ["one series", "one point", "constant", "no labels", "markup"])
@pytest.mark.parametrize("page", TEACHING)
def test_awkward_sets_have_answers(page, name):
    app = visit(page, data=AWKWARD[name])
    for question in questions(app):
        question.set_value(question.options[0])
    said = texts([*run(app).success, *app.info])
    verdicts = re.findall(r"\*\*(?:Right|No:)|no similarity between different series to lose", said)
    assert len(verdicts) == len(questions(app))
    assert not app.error and not re.search(r"\b(nan|inf)\b", said)


def test_the_cheapest_paths_share_is_that_among_all_paths():
    x = [0, 0.01, 0.03, 1]
    y = [0, 0.02, 0.03, 0.99, 1]
    paths = gak.theory.paths(gak.GA(0.01 * gak.heuristic_sigma([x, y])), x, y)
    share = paths["share"][paths["cost"].idxmin()]
    choice, reason = right_answer(visit("Start", data=gak.Dataset([x, y])))
    assert f"${tex(share)}$" in reason
    assert choice == ("More than half" if share > 0.5 else "From 1% to half")


def test_the_answer_on_warping_follows_the_set():
    assert right_answer(visit("Alignment", data=TINY))[0] == "It falls to 0"

    pair = [[0, 1, 0, 0, 0], [0, 0, 0, 1, 0]]
    logs = oracle.log_gram(gak.GA(0.1 * gak.heuristic_sigma(pair), T=1), pair, pair)
    choice, reason = right_answer(visit("Alignment", data=gak.Dataset(pair), sigma=0.1))
    assert choice == "It falls"
    assert tex(np.exp(logs[0, 1])).replace("\\", "") in reason

    twins = gak.Dataset([pair[0], pair[0]])
    assert right_answer(visit("Alignment", data=twins))[0] == "It stays the same"


def test_the_answers_on_dominance_and_spectra():
    choice, reason = right_answer(visit("Diagonal dominance", data=TINY))
    assert choice == "From 0.1 to below 1" and f"{129 / np.sqrt(63 * 321):.3g}" in reason
    apart = gak.Dataset(list(np.eye(12)[:, None]))  # all equally far from each other, at σ
    kappa = 1 / (2 * np.exp(0.5) - 1)
    needed = 1 + np.ceil((0.9 * 12 - (1 + 11 * kappa)) / (1 - kappa))
    assert f"it takes {needed:.0f}." in right_answer(visit("Gram spectra", data=apart))[1]
    assert right_answer(visit("Diagonal dominance", data=apart), 1)[0] == "Under 1%"
    assert right_answer(visit("Positive definiteness", data=apart))[0] == "Just as many"


def test_a_set_without_similarity_gets_no_verdict():
    app = visit("Diagonal dominance", data=AWKWARD["one series"])
    questions(app)[1].set_value("Under 1%")
    assert "to lose" in texts(run(app).info) and "No:" not in texts(app.info)


def test_the_answer_on_warping_is_of_the_pair_and_the_kernel_on_show():
    app = visit("Alignment", view="paths")
    assert right_answer(app)[0] == "It falls to 0" and "your own x and y" in texts(app.caption)
    app = visit("Alignment", lam=3, sigma=0.1)
    assert f"from {app.metric[0].value} to" in right_answer(app)[1].replace("$", "")


def test_a_question_can_wait_for_the_same_long_work_as_its_view():
    app = visit("Start", data=gak.Dataset(np.random.default_rng(0).normal(size=(2, 19_000))))
    questions(app)[0].set_value("Under 1%")
    assert sum(each.label.startswith("Start") for each in run(app).button) == 2
