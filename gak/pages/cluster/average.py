"""The tab that sets a barycentre beside the pointwise mean."""

import numpy as np
import streamlit as st

import gak
from gak.figures import clusters as figures
from gak.figures import sets
from gak.figures.style import class_words
from gak.formulas import rounded
from gak.learn.averaging import MAX_AVERAGED_POINTS, averaging_sigma
from gak.learn.heads.clusters import AVERAGED_MEMBERS
from gak.ui import controls, show, state, tables
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet

_SMOOTHINGS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0)


def average(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with side:
        group, notes = _pick_group(loaded)
        averaged = result(group)
        series = averaged.series
        sigma = _pick_sigma(averaging_sigma(series))
        channel = controls.pick_channel(loaded)
        st.markdown(
            "The :orange[**pointwise mean**] averages each moment alone, so it smears whatever "
            "moves in time. The :blue[**barycentre**] is the series that GA finds most like them "
            "all, and GA lets time stretch. **Move σ**: a small one copies details and noise, and "
            "a large one blurs."
        )
    with picture:
        cost = 200 * len(series) * len(series[0]) ** 2 * (1 + loaded.channels / 6)
        call = Call(gak.barycentre, group.series, gak.GA(sigma)).cached("Averaging", cost)
        centre = result(call)
        mean = np.mean([gak.views.Resampled(len(centre))(x) for x in series], axis=0)
        curves = [loaded.time_axis.curve(averaged, at) for at in range(len(series))]
        figure = figures.averages(curves, mean, centre, channel, loaded.channel_names[channel])
        show.picture(figure, "average", "The series, their pointwise mean and their barycentre")
        if len(set(map(len, series))) > 1:
            notes.append("For the mean, they were brought to one length.")
        st.caption(" ".join(notes))
    show.numbers(
        "barycentre", call, lambda found: tables.numbered("point", found, loaded.channel_names)
    )


def _pick_group(loaded: LoadedSet) -> tuple[Call, list[str]]:
    """Some series of the class that the visitor picks, and notes on how they were cut down."""
    classes = sets.classes_of(loaded.data.labels, loaded.count)
    names = list(classes)
    chosen = state.at_most("members", len(names) - 1)
    if len(names) > 1:
        controls.bound(
            st.selectbox,
            "members",
            "The series to average",
            range(len(names)),
            shown=chosen,
            format_func=lambda number: class_words(names[number]),
        )

    notes = []
    positions = classes[names[chosen]]
    if len(positions) > AVERAGED_MEMBERS:
        positions = positions[:AVERAGED_MEMBERS]
        notes.append(f"The first {AVERAGED_MEMBERS} series are averaged.")
    group = loaded.call.select(positions.tolist())
    if loaded.lengths[positions].max() > MAX_AVERAGED_POINTS:
        group = group.resample(MAX_AVERAGED_POINTS)
        notes.append(f"They were resampled to {MAX_AVERAGED_POINTS} points.")
    return group.named("group"), notes


def _pick_sigma(usual: float) -> float:
    def words(factor: float) -> str:
        return f"{rounded(factor * usual)} ({factor:g}×)"

    return usual * controls.slider("smoothing", controls.SIGMA_LABEL, _SMOOTHINGS, words)
