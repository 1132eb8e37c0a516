"""Work that cannot fit in memory is refused before it begins."""

import numpy as np
import pytest

import gak
from gak import memory

MANY = np.random.default_rng(0).normal(size=(40_000, 3))
TWO_CLASSES = np.arange(40_000) % 2


@pytest.fixture(autouse=True)
def _a_laptop(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 8e9)


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (
            lambda: gak.KernelSVC().fit(MANY, TWO_CLASSES),
            "SVM on 40,000 .* 8.0 GB .*AutoClassifier",
        ),
        (lambda: gak.TunedSVC().fit(MANY, TWO_CLASSES), "SVM on 40,000"),
        (lambda: gak.AutoClassifier().fit(MANY, np.arange(40_000) // 2), "20,000 classes.*merge"),
        (lambda: gak.AutoClassifier(landmarks=None).fit(MANY, TWO_CLASSES), "landmarks"),
        (lambda: gak.GA(1.0)(list(MANY)), "40,000 by 40,000 series needs about 12.8 GB"),
        (lambda: gak.barycentre(MANY[:3], length=10**8), "100,000,000 points.*smaller length"),
    ],
)
def test_the_refusal_names_the_remedy(work, message):
    with pytest.raises(ValueError, match=message):
        work()
