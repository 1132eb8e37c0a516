"""The two views that look into the automatic models: why it gave an answer, and what each of its views sees."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.figures import inspection, pair, sets
from gak.figures.style import GREY, PALETTE, X_COLOUR, Y_COLOUR, class_words, short
from gak.learn.explaining import Explanation
from gak.learn.views import VIEWS
from gak.pages.classify.models import Trial, automatic, is_numeric, labelled_set
from gak.ui import controls, show, tables
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet
from gak.views import Resampled

_MAX_BARS, _MAX_MATCHED_POINTS, _SERIES_IN_GRAM = 6, 400, 60


def _words(label: str) -> str:
    return show.escape_markdown(class_words(label))


def _by_point(evidence: np.ndarray) -> pd.DataFrame:
    return tables.numbered("point", evidence, ["evidence"])


def why(loaded: LoadedSet) -> None:
    (_why_this_number if is_numeric(loaded) else _why_this_class)(loaded)


def _explained(trial: Trial, at: int, fold: int) -> tuple[Call, Call]:
    """The model of a fold, and its explanation of a series."""
    model = trial.model(learner := automatic(trial.numeric), fold)
    call = model.explain(trial.whole.call.series[at]).named("explanation")
    result(call.cached("Weighing the evidence", learner.cost(trial.whole.sample(600))))
    return model, call


def _why_this_number(loaded: LoadedSet) -> None:
    trial, targets = Trial.of(loaded, numeric=True), np.asarray(loaded.data.targets)
    tested = result(trial.evaluation(automatic(numeric=True))).predictions

    def words(at: int) -> str:
        return f"{trial.whole.names[at]}: {targets[at]:.4g}" + (
            "" if at in tested.index else ", a training series"
        )

    picture, side = show.columns()
    with picture:
        at = controls.pick_series(pd.unique(np.r_[tested.index, 0 : loaded.count]), words)
        found = (call := _explained(trial, at, fold := int(tested["fold"].get(at, 0)))[1]).value
        st.markdown(
            f"The prediction is **{found.value:.4g}**, where the training mean is {found.mean:.4g}. "
            ":blue[**Blue**] stretches raise it, and :orange[**orange**] ones lower it."
        )
        channel = int(np.abs(found.channels).argmax())
        x, name = loaded.data.series[at][:, channel], loaded.channel_names[channel]
        figure = inspection.coloured_by_evidence(x, found.evidence, name, "the target's unit")
        show.picture(figure, "evidence", "The series, coloured by the evidence at each point")
        st.caption(
            "A stretch's evidence is what the prediction loses when it is swapped for a middling series'. "
            "The swaps are made one at a time, so they need not add up to the distance from the mean."
        )
    with side:
        _channels_and_voters(trial, fold, found, {"target": targets})
    show.numbers("evidence", call.evidence, _by_point)


def _channels_and_voters(trial: Trial, fold: int, found: Any, truth: dict[str, np.ndarray]) -> None:
    if len(names := trial.whole.channel_names) > 1:
        top = np.argsort(-np.abs(found.channels))[:_MAX_BARS]
        shades = [X_COLOUR if each > 0 else Y_COLOUR for each in found.channels[top]]
        style = ".2g" if trial.numeric else ".2f"
        figure = inspection.bars(
            [names[k] for k in top], found.channels[top], shades, "evidence by channel", style
        )
        show.picture(figure, "channels", "The evidence of the channels that count most")
    st.markdown("The training series that count most:")
    voters = pd.DataFrame({"id": trial.whole.names} | truth).iloc[
        trial.folds.value[fold][0][found.neighbours]
    ]
    votes = {"vote": st.column_config.NumberColumn(format="%.2f")}
    show.table("voters", voters.assign(vote=found.votes), column_config=votes)


def _why_this_class(loaded: LoadedSet) -> None:
    trial, learner = Trial.of(loaded), automatic()
    tested, labels = result(trial.evaluation(learner)).predictions, np.asarray(loaded.data.labels)
    wrong = tested["predicted"][tested["predicted"] != tested["label"]].to_dict()

    def words(at: int) -> str:
        remark = (
            f", mistaken for {wrong[at]}"
            if at in wrong
            else ""
            if at in tested.index
            else ", a training series"
        )
        return f"{trial.whole.names[at]}: {class_words(labels[at])}{remark}"

    picture, side = show.columns()
    with picture:
        at = controls.pick_series(
            pd.unique(
                np.r_[tested.index[:1], list(wrong), tested.index, 0 : loaded.count].astype(int)
            ),
            words,
        )
        model, call = _explained(trial, at, fold := int(tested["fold"].get(at, 0)))
        found = call.value
        x, names = loaded.data.series[at], loaded.channel_names
        channel = int(found.channels.argmax())
        st.markdown(
            f"The answer is :blue[**{_words(found.label)}**], ahead of :orange[**{_words(found.rival)}**]. "
            "Blue stretches speak for the answer, and orange ones for its rival."
        )
        figure = inspection.coloured_by_evidence(
            x[:, channel], found.evidence, names[channel], "log odds"
        )
        show.picture(figure, "evidence", "The series, coloured by the evidence at each point")
        st.caption(
            "A stretch's evidence is how far the odds fall when it is swapped for the rival class's. "
            + ("The channel with the most evidence is drawn. " if len(names) > 1 else "")
            + (
                "This classifier never saw the series."
                if at in tested.index
                else "The classifier learnt from it."
            )
        )
    positions = trial.folds.value[fold][0]
    with side:
        _probabilities(found, result(model).classes_)
        _channels_and_voters(trial, fold, found, {"class": labels})
    examples = zip(positions[found.examples], (X_COLOUR, Y_COLOUR), strict=True)
    for place, (example, shade) in zip(st.columns(2, gap="medium"), examples, strict=True):
        with place:
            st.markdown(f"**The nearest example of {_words(labels[example])}**")
            _matches(
                x[:, channel],
                loaded.data.series[example][:, channel],
                trial.whole.names[[at, example]],
                shade,
            )
    show.numbers("evidence", call.evidence, _by_point)


def _probabilities(found: Explanation, classes: np.ndarray) -> None:
    top = np.argsort(-found.probabilities, kind="stable")[:_MAX_BARS]
    names = list(map(class_words, classes[top]))
    shades = [X_COLOUR, Y_COLOUR, *[GREY] * (len(top) - 2)]
    figure = inspection.bars(names, found.probabilities[top], shades, "probability", ".1%")
    show.picture(figure, "probabilities", "The probabilities of the likeliest classes")


def _matches(x: np.ndarray, y: np.ndarray, ids: np.ndarray, shade: str) -> None:
    shrink = min(1, _MAX_MATCHED_POINTS / max(len(x), len(y)))
    x, y = (Resampled(max(1, round(shrink * len(each))))(each[:, None]) for each in (x, y))
    path = gak.theory.alignment(gak.GA(gak.heuristic_sigma([x, y])), x, y).path
    names = f"this, {short(ids[0], 12)}", f"example, {short(ids[1], 12)}"
    figure = pair.matched_points(x, y, path, names, (PALETTE[2], shade))
    figure.layout.height = 320
    show.picture(
        figure,
        f"matches_{shade[1:]}",
        "The series above an example, with DTW's matched points joined",
    )
    if shrink < 1:
        st.caption(f"Both are drawn with {shrink:.0%} of their points.")


def _grams(model: Any, series: list[np.ndarray]) -> list[np.ndarray]:
    return [kernel(series) for kernel in model.kernel_.kernels]


def views(loaded: LoadedSet) -> None:
    numeric = is_numeric(loaded)
    fitted = result(model := automatic(numeric).fitted(loaded if numeric else labelled_set(loaded)))
    score, title, style = ("r2", "R²", ".3f") if numeric else ("accuracy", "accuracy", ".1%")
    table, together = (
        fitted.views_.rename(columns={score: "score"}),
        getattr(fitted, f"held_out_{score}_"),
    )
    names = loaded.names
    truths = (
        [f"{each:.4g}" for each in np.asarray(loaded.data.targets)]
        if numeric
        else list(map(class_words, np.asarray(loaded.data.labels)))
    )
    picture, side = show.columns()
    with side:
        st.markdown(
            "The model looks at each series in several ways, and **averages their kernels**. A view weighs more "
            f"if it does better alone. {_verdict(table, together)}"
        )
        at = controls.pick_series(np.arange(loaded.count), lambda at: f"{names[at]}: {truths[at]}")
    with picture:
        if not np.isnan(together):
            scores, shades = np.r_[table["score"], together], [*[GREY] * len(table), X_COLOUR]
            figure = inspection.bars(
                [*table["view"], "Their average"],
                scores,
                shades,
                f"{title}, on held-out series",
                style,
            )
            show.picture(
                figure, "accuracies", f"The {title} of each view alone, and of all together"
            )
    sample = loaded.sample(_SERIES_IN_GRAM)
    grams = result(Call(_grams, model, sample.call.series).cached("Computing the Gram matrices"))
    by_class = np.concatenate(list(sets.classes_of(sample.data.labels, sample.count).values()))
    order = np.argsort(np.asarray(sample.data.targets)) if numeric else by_class
    ordered = "by rising target" if numeric else "class by class"
    st.caption(
        "Each view below shows the chosen series as it sees it: above the middle, or blue, is more than is usual in "
        f"the set. Beside it, {sample.count} series are compared, {ordered}; blue is alike. A useful view is "
        "bluest along the diagonal."
    )
    for k, (row, kernel, gram) in enumerate(
        zip(table.itertuples(), fitted.kernel_.kernels, grams, strict=True)
    ):
        if k % 2 == 0:
            places = st.columns(2, gap="medium")
        with places[k % 2]:
            alone = "" if np.isnan(row.score) else f" · {title} {row.score:{style}} alone"
            st.markdown(
                f"**{row.view}** · weight {row.weight:.0%}{alone}  \n{VIEWS[row.view].sentence}"
            )
            seen = replace(kernel.view, axes=None)(loaded.data.series[at])
            figure = inspection.view_and_gram(seen, gram[np.ix_(order, order)])
            show.picture(
                figure, f"view_{row.view}", f"The series and the Gram matrix in the view {row.view}"
            )
    show.numbers("views", model.views_)


def _verdict(table: pd.DataFrame, together: float) -> str:
    if np.isnan(together):
        return "No class has two groups of series, so no accuracy can be measured."
    best = table.loc[table["score"].idxmax()]
    if together > best["score"]:
        return f"Here the average beats even the best view, {best['view']}, because the views make different mistakes."
    standing = "as well as" if together == best["score"] else "better than"
    return (
        f"Here {best['view']} alone does {standing} the average. On other sets, other views lead."
    )
