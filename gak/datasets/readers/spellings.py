"""Labels and groups that people typed, and that differ only in their letters' case."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from gak.datasets.errors import quote
from gak.datasets.readers.raw import RawSet

_LEAST_LETTERS = 3  # A and a, or Aa and AA, are seldom one class


def unify_spellings(raw: RawSet, classes: Sequence[str]) -> None:
    """Give WALK and walk the spelling of a model's class, or else the commoner one."""
    points = [each for each in raw.point_labels if each is not None]
    found = [
        *raw.texts["labels"],
        *(label for each in points for label in np.unique(each).tolist()),
    ]
    labels = _usual_spellings([each for each in found if len(each) >= _LEAST_LETTERS], classes)
    groups = _usual_spellings(raw.texts["groups"], ())
    for field, usual in (("labels", labels), ("groups", groups)):
        raw.texts[field] = [usual.get(text, text) for text in raw.texts[field]]
        raw.notes += [f"Read {quote(text)} as {quote(usual[text])}." for text in usual]
    if labels:
        respelt = np.vectorize(lambda label: labels.get(label, label), [str])
        raw.point_labels = [each if each is None else respelt(each) for each in raw.point_labels]


def _usual_spellings(texts: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """For each text that is to be spelt otherwise, how."""
    ranked = [*known, *(text for text, _ in Counter(texts).most_common())]
    usual = {_folded(text): text for text in reversed(ranked)}
    others = [text for text in ranked if text not in known and usual[_folded(text)] != text]
    return {text: usual[_folded(text)] for text in others}


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
