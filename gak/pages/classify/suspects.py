"""The labels that may be wrong: each beside its neighbours, with ways to correct it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from gak.datasets import Dataset
from gak.figures import diagnosis as figures
from gak.figures.style import class_words, short
from gak.learn.assessment.suspects import labelled_together
from gak.pages.classify import correcting
from gak.ui import controls, show, state
from gak.ui import loaded as sets
from gak.ui.calls import Call, result
from gak.ui.corrections import Correction
from gak.ui.loaded import LoadedSet

_MOST_OFFERED = 30
_NEIGHBOURS = 3
_CANDIDATES = 300  # of each class
_MOST_CHANNELS = 4


class Suspect(NamedTuple):
    """A series, or several that got their label together, as the windows of a recording do."""

    at: int  # the first one's position in the diagnosed set
    positions: tuple[int, ...]  # of all, before any correction
    name: str
    label: str
    likelier: str
    probability: float


def review(diagnosed: LoadedSet, diagnosis: Call) -> None:
    suspects = _suspects(diagnosed, diagnosis.value.suspects)
    if not suspects:
        return
    st.subheader("Labels to check", anchor=False)
    corrections = sets.corrections()
    done = {at for each in corrections.made[corrections.n_diagnosed :] for at in each.positions}
    still_open = [k for k, each in enumerate(suspects, 1) if each.positions[0] not in done]
    number = _pick(suspects[:_MOST_OFFERED], still_open)
    suspect = suspects[number - 1]

    _beside_neighbours(suspect, diagnosed, diagnosis)
    st.markdown(
        f"Series {show.escape_markdown(suspect.name)} is labelled **{_words(suspect.label)}**, but "
        f"looks like **{_words(suspect.likelier)}**. The label is wrong with a probability of "
        f"about {min(suspect.probability, 0.99):.0%}."
    )
    if number in still_open:
        later = (each for each in still_open if number < each <= _MOST_OFFERED)
        _choices(suspect, diagnosed, then=next(later, number))
    else:
        label = corrections.labels[suspect.positions[0]]
        st.success(f"You have relabelled it {_words(label)}." if label else "You have left it out.")
    if len(still_open) > 1:
        positions = tuple(at for each in still_open for at in suspects[each - 1].positions)
        correction = Correction(f"Left out {len(positions):,} suspect series", positions)
        label = f"Leave out all {len(positions):,} that remain"
        st.button(label, on_click=correcting.make, args=(correction,))
    show.numbers("suspects", diagnosis.suspects)


def _suspects(diagnosed: LoadedSet, table: pd.DataFrame) -> list[Suspect]:
    if table.empty:
        return []
    originals = sets.corrections().as_diagnosed().original_positions(diagnosed.count)
    suspects = []
    for _, rows in table.groupby(labelled_together(diagnosed.data)[table.index], sort=False):
        series, label, likelier, probability = rows.iloc[0]
        name = f"{series} and {len(rows) - 1:,} more" if len(rows) > 1 else str(series)
        positions = tuple(originals[rows.index].tolist())
        suspects.append(Suspect(int(rows.index[0]), positions, name, label, likelier, probability))
    return suspects


def _pick(suspects: list[Suspect], still_open: list[int]) -> int:
    def words(number: int) -> str:
        name = show.escape_markdown(suspects[number - 1].name)
        return name if number in still_open else f"✓ {name}"

    return controls.bound(
        st.pills,
        "example",
        "Click a series. The likeliest to be wrong comes first.",
        range(1, len(suspects) + 1),
        shown=state.at_most("example", len(suspects)),
        key=f"example_widget_{len(sets.corrections().made)}",  # as its words change
        format_func=words,
        required=True,
        wrap=True,
    )


def nearest_of_class(kernel: Any, data: Dataset, at: int, label: str) -> np.ndarray:
    """The positions of the series with this label that are most like the one at `at`."""
    acts = labelled_together(data)
    members = np.flatnonzero((data.labels == label) & (acts != acts[at]))
    members = members[:: len(members) // _CANDIDATES + 1]
    if not len(members):
        return members
    (similarities,) = kernel([data.series[at]], [data.series[each] for each in members])
    return members[np.argsort(-similarities, kind="stable")[:_NEIGHBOURS]]


def _beside_neighbours(suspect: Suspect, diagnosed: LoadedSet, diagnosis: Call) -> None:
    neighbours = {}
    for role, label in (("its label", suspect.label), ("looks like", suspect.likelier)):
        call = Call(
            nearest_of_class, diagnosis.models[0].kernel_, diagnosed.call, suspect.at, label
        )
        nearest = result(call.cached("Finding its neighbours"))
        neighbours[f"{role}:<br><b>{short(class_words(label), 16)}</b>"] = diagnosed.curves(nearest)

    best = sorted(diagnosis.value.channels.index[:_MOST_CHANNELS])
    channels = {at: diagnosed.channel_names[at] for at in best}
    (curve,) = diagnosed.curves([suspect.at])
    figure = figures.beside_neighbours(curve, neighbours, channels)
    show.picture(figure, "suspect", "The series over its nearest neighbours in each of two classes")
    words = (
        "On each side are the series of that class that are most like it, perhaps shifted in time."
    )
    if diagnosed.channels > _MOST_CHANNELS:
        words += f" These {_MOST_CHANNELS} channels tell most."
    st.caption(words)


def _choices(suspect: Suspect, diagnosed: LoadedSet, then: int) -> None:
    """Each leads on to the suspect with the number `then`."""

    def relabel(label: str) -> None:
        words = f"Relabelled series {suspect.name} from {suspect.label} to {label}"
        correcting.make(Correction(words, suspect.positions, label), example=then)

    def leave_out() -> None:
        correcting.make(
            Correction(f"Left out series {suspect.name}", suspect.positions), example=then
        )

    # With the suspect in its key, a second click cannot fall on the next one.
    key = f"{suspect.positions[0]}_{len(sets.corrections().made)}"
    others = sorted(
        set(np.asarray(diagnosed.data.labels).tolist()) - {suspect.label, suspect.likelier}
    )
    with st.container(horizontal=True, gap="xsmall"):
        words = f"Relabel as {_words(suspect.likelier)}"
        st.button(words, f"relabel_{key}", on_click=relabel, args=(suspect.likelier,))
        st.button("Leave it out", f"leave_out_{key}", on_click=leave_out)
        if others:
            st.selectbox(
                "Another label",
                others,
                index=None,
                placeholder="Another label",
                key=f"other_{key}",
                on_change=lambda: relabel(st.session_state[f"other_{key}"]),
                label_visibility="collapsed",
                width=170,
            )


def _words(label: str) -> str:
    return show.escape_markdown(class_words(label))
