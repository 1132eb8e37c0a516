"""What the Speak page makes of the latest sound."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.figures.sounds import aligned_sounds
from gak.speech.nearest import WORD_SIGMA, is_strange
from gak.speech.words import Take, Words
from gak.teaching.board import Board
from gak.teaching.nearest import NearestExample, mismatch
from gak.theory.weights import Alignment
from gak.ui import loaded, show, state
from gak.ui.calls import Call, result

_ONE_PATH = 0.85  # the mean weight of a link, beyond which they look like a single alignment


@dataclass(frozen=True)
class Guess:
    """A take, and what it is like.

    nearest: the nearest example other than the take itself, where there is another.
    probabilities: a row for each class that has examples. None if the band reaches no example.
    """

    take: Take
    nearest: Take
    class_of_nearest: str
    alignment: Alignment
    probabilities: pd.DataFrame | None
    is_strange: bool

    @classmethod
    def of(cls, board: Board[Words, Take]) -> "Guess":
        words = board.examples
        frames = board.latest.heard.frames
        kernel = gak.GA(state.get("sigma") * WORD_SIGMA, T=state.get("T"))
        fitting = Call(NearestExample.fitted, kernel, loaded.as_saved(words))
        model = result(fitting.cached("Learning"))
        distances = model.match(frames).distances
        gaps = mismatch(frames, words.dataset.series)

        # A take's alignment with itself would show nothing. DTW ranks those beyond the band.
        is_itself = np.array([take is board.latest for take in words.takes])
        order = np.lexsort([gaps, distances, is_itself])
        nearest = words.takes[order[0]]
        shares = model.probabilities(distances)
        table = pd.DataFrame(
            [(name, shares[name]) for name in words.taught_classes],
            columns=["class", "Probability"],
        )
        return cls(
            board.latest,
            nearest,
            words.class_of(nearest) or "",
            gak.theory.alignment(kernel, frames, nearest.heard.frames, resolution=1000),
            table if np.isfinite(distances).any() else None,
            is_strange(gaps, words.dataset),
        )


def picture(guess: Guess, is_sample: bool) -> None:
    """The two spectrograms, each with a player beside it."""
    _player(":blue[**The sample**]" if is_sample else ":blue[**Your sound**]", guess.take, "latest")
    figure = aligned_sounds(guess.take.heard, guess.nearest.heard, guess.alignment)
    description = "The spectrograms of the sound and of its nearest example, with their alignment"
    show.picture(figure, "spectrograms", description, has_toolbar=False)
    name = show.escape_markdown(guess.class_of_nearest)
    _player(f":orange[**Nearest: {name}**]", guess.nearest, "nearest")


def _player(title: str, take: Take, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"player_{key}"):
        st.markdown(title, width=110)
        st.audio(take.wav)


def finding(guess: Guess) -> str:
    """What the sliders do to this pair, and what to try next."""
    weights = guess.alignment.weights
    first, second = len(guess.take.heard.frames), len(guess.nearest.heard.frames)
    if not weights.any():
        return (
            f"The two have {first} and {second} frames, so no alignment exists unless T is above "
            f"{abs(first - second)}. **Drag T to the right.**"
        )
    if state.get("T") == 1:
        return "At T = 1 time cannot stretch, so every link is upright. **Drag T to the right.**"
    if (weights**2).sum() > _ONE_PATH * weights.sum():
        return "Nearly all the weight is on one alignment, as in DTW. **Drag σ to the right.**"
    return (
        "GA adds up all alignments, so each frame has several links. **Drag σ to the left** to "
        "favour the best one. A smaller T keeps the links nearer to upright."
    )
