"""The tab that says why the automatic model gave an answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.figures import inspection, pair
from gak.figures.curves import Curve
from gak.figures.style import GREY, PALETTE, X_COLOUR, Y_COLOUR, class_words, short
from gak.learn.explaining import Explanation
from gak.pages.classify.models import Trial, automatic, is_numeric
from gak.ui import controls, navigation, show, tables
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet
from gak.views import Averaged

_MAX_BARS = 6
_MAX_MATCHED_POINTS = 400
_EVIDENCE_FIGURE = "The series, coloured by the evidence at each point"


def why(loaded: LoadedSet) -> None:
    if is_numeric(loaded):
        _why_this_number(loaded)
    else:
        _why_this_class(loaded)
    with navigation.steps():
        navigation.step("label new series", "Classify", is_next=True, view="new")
        navigation.step("The views that it takes of a series", "Classify", view="views")


def _why_this_class(loaded: LoadedSet) -> None:
    trial = Trial.of(loaded)
    labels = np.asarray(loaded.data.labels)
    tested = trial.evaluation(automatic()).value.predictions
    wrong = tested["predicted"][tested["predicted"] != tested["label"]].to_dict()

    def truth(at: int) -> str:
        return class_words(labels[at]) + (f", mistaken for {wrong[at]}" if at in wrong else "")

    picture, side = show.columns()
    with picture:
        at, fold = _pick(trial, tested, [tested.index[0], *wrong], truth)
        model, call = _explained(trial, at, fold)
        found = call.value
        channel = int(found.channels.argmax())
        _evidence_for_class(loaded, found, at, channel, was_seen=at not in tested.index)
    with side:
        _probabilities(found, result(model).classes_)
        _channels_and_voters(trial, fold, found, {"class": labels})

    examples = trial.training_positions(fold)[found.examples]
    places = st.columns(2, gap="medium")
    for place, example, colour in zip(places, examples, (X_COLOUR, Y_COLOUR), strict=True):
        with place:
            st.markdown(f"**The nearest example of {_words(labels[example])}**")
            _matches(loaded, at, example, channel, colour)
    show.numbers("evidence", call.evidence, _by_point)


def _evidence_for_class(
    loaded: LoadedSet, found: Explanation, at: int, channel: int, was_seen: bool
) -> None:
    st.markdown(
        f"The answer is :blue[**{_words(found.label)}**], "
        f"ahead of :orange[**{_words(found.rival)}**]. "
        "Blue parts speak for the answer, and orange ones for its rival."
    )
    x = _one_channel(loaded, at, channel)
    name = loaded.channel_names[channel]
    figure = inspection.coloured_by_evidence(x, found.evidence, name, "log odds")
    show.picture(figure, "evidence", _EVIDENCE_FIGURE)

    words = "A part's evidence is how far the odds fall when it is swapped for the rival class's."
    if loaded.channels > 1:
        words += " The channel with the most evidence is drawn."
    seen = "The classifier learnt from it." if was_seen else "This classifier never saw the series."
    st.caption(f"{words} {seen}")


def _why_this_number(loaded: LoadedSet) -> None:
    trial = Trial.of(loaded, numeric=True)
    targets = np.asarray(loaded.data.targets)
    tested = trial.evaluation(automatic(numeric=True)).value.predictions
    picture, side = show.columns()
    with picture:
        at, fold = _pick(trial, tested, [], lambda at: f"{targets[at]:.4g}")
        _, call = _explained(trial, at, fold)
        found = call.value
        st.markdown(
            f"The prediction is **{found.value:.4g}**, where the training mean is "
            f"{found.mean:.4g}. :blue[**Blue**] parts raise it, "
            "and :orange[**orange**] ones lower it."
        )
        channel = int(np.abs(found.channels).argmax())
        x = _one_channel(loaded, at, channel)
        name = loaded.channel_names[channel]
        figure = inspection.coloured_by_evidence(x, found.evidence, name, "the target's unit")
        show.picture(figure, "evidence", _EVIDENCE_FIGURE)
        st.caption(
            "A part's evidence is what the prediction loses when it is swapped for a middling "
            "series'. The swaps are made one at a time, so they need not add up to the distance "
            "from the mean."
        )
    with side:
        _channels_and_voters(trial, fold, found, {"target": targets})
    show.numbers("evidence", call.evidence, _by_point)


def _pick(
    trial: Trial, tested: pd.DataFrame, first: list[int], truth: Callable[[int], str]
) -> tuple[int, int]:
    """The position of the series that the visitor picks, and the fold that tested it."""

    def words(at: int) -> str:
        remark = "" if at in tested.index else ", a training series"
        return f"{trial.whole.names[at]}: {truth(at)}{remark}"

    order = pd.unique(np.array([*first, *tested.index, *range(trial.whole.count)]))
    at = controls.pick_series(order, words)
    return at, int(tested["fold"].get(at, 0))


def _explained(trial: Trial, at: int, fold: int) -> tuple[Call, Call]:
    """The model of a fold, and its explanation of a series."""
    learner = automatic(trial.numeric)
    model = trial.model(learner, fold)
    call = model.explain(trial.whole.call.select([int(at)])).named("explanation")
    result(call.cached("Weighing the evidence", learner.cost(trial.whole.sample(600))))
    return model, call


def _probabilities(found: Explanation, classes: np.ndarray) -> None:
    top = np.argsort(-found.probabilities, kind="stable")[:_MAX_BARS]
    names = [class_words(each) for each in classes[top]]
    colours = [X_COLOUR, Y_COLOUR, *[GREY] * (len(top) - 2)]
    figure = inspection.bars(names, found.probabilities[top], colours, "probability", ".1%")
    show.picture(figure, "probabilities", "The probabilities of the likeliest classes")


def _channels_and_voters(trial: Trial, fold: int, found: Any, truth: dict[str, np.ndarray]) -> None:
    if trial.whole.channels > 1:
        top = np.argsort(-np.abs(found.channels))[:_MAX_BARS]
        names = [trial.whole.channel_names[channel] for channel in top]
        colours = [X_COLOUR if each > 0 else Y_COLOUR for each in found.channels[top]]
        style = ".2g" if trial.numeric else ".2f"
        figure = inspection.bars(names, found.channels[top], colours, "evidence by channel", style)
        show.picture(figure, "channels", "The evidence of the channels that count most")

    st.markdown("The training series that count most:")
    everyone = pd.DataFrame({"id": trial.whole.names} | truth)
    voters = everyone.iloc[trial.training_positions(fold)[found.neighbours]]
    formats = {"vote": st.column_config.NumberColumn(format="%.2f")}
    show.table("voters", voters.assign(vote=found.votes), column_config=formats)


def _matches(loaded: LoadedSet, at: int, example: int, channel: int, colour: str) -> None:
    both = [_one_channel(loaded, each, channel) for each in (at, example)]
    shrink = min(1, _MAX_MATCHED_POINTS / max(map(len, both)))
    x, y = (_shrunk(each, shrink) for each in both)
    sigma = gak.heuristic_sigma([x.values, y.values])
    path = gak.theory.alignment(gak.GA(sigma), x.values, y.values).path
    names = f"this, {short(loaded.names[at], 12)}", f"example, {short(loaded.names[example], 12)}"
    figure = pair.matched_points(x, y, path, names, (PALETTE[2], colour))
    figure.layout.height = 320
    description = "The series above an example, with DTW's matched points joined"
    show.picture(figure, f"matches_{colour[1:]}", description)
    if shrink < 1:
        st.caption(f"Both are drawn with {shrink:.0%} of their points.")


def _one_channel(loaded: LoadedSet, at: int, channel: int) -> Curve:
    (curve,) = loaded.curves([at])
    return curve.with_values(curve.values[:, [channel]])


def _shrunk(curve: Curve, share: float) -> Curve:
    length = max(1, round(share * len(curve)))
    return curve.with_values(Averaged(length)(curve.values))


def _words(label: str) -> str:
    return show.escape_markdown(class_words(label))


def _by_point(evidence: np.ndarray) -> pd.DataFrame:
    return tables.numbered("point", evidence, ["evidence"])
