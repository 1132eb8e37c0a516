"""The tab that says what would make the automatic model better, and lets the visitor try it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from gak.channels import Names, numbered_channels
from gak.datasets import to_bytes
from gak.learn.assessment import exhibits
from gak.learn.assessment.advice import listed
from gak.learn.handover.words import FLATTERED
from gak.pages.classify import correcting, models, suspects
from gak.pages.classify.models import Trial
from gak.ui import loaded as sets
from gak.ui import navigation, session, show
from gak.ui.calls import Call, Halt
from gak.ui.corrections import Correction, Corrections
from gak.ui.loaded import LoadedSet

_MOST_LISTED = 4  # corrections


def improve(loaded: LoadedSet) -> None:
    """The diagnosis stays put while the visitor works through it. Only the estimate follows."""
    numeric = models.is_numeric(loaded)
    corrections = sets.corrections()
    is_current = corrections.n_diagnosed == len(corrections.made)
    with st.container(key="improving"):
        findings, side = show.columns()
    with side, st.container(key="estimate"):
        estimate = st.container()
        _corrections(corrections, loaded)
        handing_over = st.container()

    with findings:
        diagnosed = loaded if is_current else sets.opened(corrections.as_diagnosed())
        diagnosis = Trial.of(diagnosed, numeric=numeric).diagnosis()
        report = diagnosis.value
        _advice(report, is_current)
        suspects.review(diagnosed, diagnosis)
        _channels(diagnosis, loaded)
        for exhibit in filter(None, (exhibits.groups(report), exhibits.learning_curve(report))):
            st.subheader(exhibit.title, anchor=False)
            show.exhibit(exhibit, diagnosis)

    with handing_over:
        if is_current:
            show.offer_report(
                replace(report, choices=tuple(each.words for each in corrections.made))
            )
        else:
            st.button("Diagnose again", on_click=correcting.diagnose_again, type="primary")
            st.caption("That gives new advice, and a report on the corrected set.")
        label = "label new series" if is_current else "Label new series"
        navigation.step(label, "Classify", is_next=is_current, view="new")
    with estimate, suppress(Halt):
        learner = models.automatic(numeric)
        now = report if is_current else Trial.of(loaded, numeric=numeric).evaluation(learner).value
        _estimate(now, report)
        if not is_current and session.widgets().announced != loaded.call.key:
            # On a phone, the estimate is out of sight.
            session.widgets().announced = loaded.call.key
            score = now.measure.words(getattr(now, now.measure.column))
            st.toast(f"The new estimate is {score}.")


def _advice(report: Any, is_current: bool) -> None:
    st.subheader("Advice", anchor=False)
    bullet = "- " * (len(report.conclusion) > 1)
    st.markdown("\n".join(bullet + show.escape_markdown(each) for each in report.conclusion))
    if not is_current:
        st.caption("This and the figures below are from before your latest corrections.")
    elif report.advice:
        st.caption("Advice is given only where a difference is beyond chance.")


def _estimate(now: Any, diagnosed: Any) -> None:
    measure = now.measure
    score = getattr(now, measure.column)
    before = getattr(diagnosed, measure.column)
    change = (
        f"{score - before:+.3g}" if measure.is_error else f"{100 * (score - before):+.1f} points"
    )
    st.metric(
        f"Test {measure.title}",
        measure.words(score),
        None if now is diagnosed else f"{change} from {measure.words(before)}",
        delta_color="off",
    )
    if not measure.is_error:
        st.caption("95% interval: {:.1%} to {:.1%}.".format(*now.interval))


def _corrections(corrections: Corrections, loaded: LoadedSet) -> None:
    if not corrections.made:
        return
    st.warning(FLATTERED)
    lines = [f"- {show.escape_markdown(each.words)}" for each in corrections.made[::-1]]
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED - 1 :] = [f"- and {len(lines) - _MOST_LISTED + 1:,} earlier ones"]
    st.markdown("\n".join(lines))
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Undo", on_click=correcting.undo, icon=":material/undo:")
        show.download("Save as NPZ", "set.npz", lambda: to_bytes(loaded.data, ".npz"))
        show.download("Save as CSV", "set.csv", lambda: to_bytes(loaded.data, ".csv"))


def _channels(diagnosis: Call, loaded: LoadedSet) -> None:
    report = diagnosis.value
    worths = exhibits.channels(report)
    if worths is None:
        return
    st.subheader(worths.title, anchor=False)
    show.exhibit(worths, diagnosis)
    fewer = exhibits.channel_sets(report)
    if fewer:
        st.markdown(f"**{fewer.title}**")
        show.exhibit(fewer, diagnosis)

    present = loaded.data.channel_names or numbered_channels(loaded.channels)
    has_equal_names = len(set(present)) < len(present)
    if len(present) == 1 or has_equal_names:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"left_out_{len(sets.corrections().made)}"
        st.selectbox(
            "Leave a channel out",
            present,
            index=None,
            placeholder="Choose it",
            key=key,
            on_change=lambda: _keep(present, set(present) - {st.session_state[key]}),
            width=200,
        )
        best = set(report.best_channels or present) & set(present)
        if 0 < len(best) < len(present):
            st.button("Follow the advice on channels", on_click=_keep, args=(present, best))


def _keep(present: Names, kept: set[str]) -> None:
    gone = [name for name in present if name not in kept]
    words = f"Left out the channel{'s' * (len(gone) > 1)} {listed(gone)}"
    if gone:
        correcting.make(Correction(words, channels=tuple(name for name in present if name in kept)))
