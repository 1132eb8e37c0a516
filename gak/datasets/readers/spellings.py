"""Labels and groups that differ only in their letters' case, or as 1 does from 1.0."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from gak.datasets.errors import quote
from gak.datasets.readers.raw import RawSet

_LEAST_LETTERS = 3  # A and a, or Aa and AA, are seldom one class
_WHOLE_NUMBER = re.compile(r"(-?\d+)(\.0)?")  # pandas adds .0 wherever a column has an empty cell


def usual_spellings(counts: Counter[str], role: str, classes: Sequence[str]) -> dict[str, str]:
    """For each label or group that is to be spelt otherwise, how.

    WALK and walk get the spelling of one of a model's classes, or else the commoner one.
    """
    known = list(classes) if role == "label" else []
    least = _LEAST_LETTERS if role == "label" else 1
    found = [text for text, _ in counts.most_common() if text not in known]
    found = [text for text in found if len(text) >= least or _WHOLE_NUMBER.fullmatch(text)]
    usual = {_folded(text): text for text in reversed(known + found)}
    return {text: usual[_folded(text)] for text in found if usual[_folded(text)] != text}


def notes_on(spellings: dict[str, str]) -> list[str]:
    return [f"Read {quote(text)} as {quote(usual)}." for text, usual in spellings.items()]


def unify_spellings(raw: RawSet, classes: Sequence[str]) -> None:
    """Do so across the folders and files of a set."""
    points = [each for each in raw.point_labels if each is not None]
    of_points = [label for each in points for label in np.unique(each).tolist()]
    labels = usual_spellings(Counter(raw.texts["labels"] + of_points), "label", classes)
    groups = usual_spellings(Counter(raw.texts["groups"]), "group", classes)
    for field, usual in (("labels", labels), ("groups", groups)):
        raw.texts[field] = [usual.get(text, text) for text in raw.texts[field]]
        raw.notes += notes_on(usual)
    if labels:
        respelt = np.vectorize(lambda label: labels.get(label, label), [str])
        raw.point_labels = [each if each is None else respelt(each) for each in raw.point_labels]


def _folded(text: str) -> str:
    if number := _WHOLE_NUMBER.fullmatch(text):
        return number[1]
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
