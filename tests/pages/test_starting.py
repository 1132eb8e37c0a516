"""The first page waits only for what it needs, and says what that is."""

import subprocess
import sys

import pytest
from streamlit.delta_generator import DeltaGenerator

from gak.engine.warm_up import ALL_PARTS, FOR_ONE_ALIGNMENT
from gak.paths import SITE
from gak.ui import starting
from tests.pages.driver import visit


def test_each_part_is_named_once_while_a_page_waits_for_it(monkeypatch):
    said = []
    monkeypatch.setattr(starting, "_ready", set())
    monkeypatch.setattr(starting, "_prepare", lambda name, *rest: rest or starting._ready.add(name))
    monkeypatch.setattr(DeltaGenerator, "progress", lambda _, done, text: said.append(text))

    def named():
        return [text.split("**")[1] for text in said]

    app = visit("Start")
    assert named() == list(FOR_ONE_ALIGNMENT)
    visit("Gram spectra", app, set="cbf")
    visit("Start", app)
    assert named() == list(ALL_PARTS)


CHECK = """
from numba.core import event
from gak.engine.warm_up import compile_all
import gak

compile_all()
X = gak.generate("cbf", n=12, length=20)
with event.install_recorder("numba:compile") as compilations:
    for sigma in 1e-6, 0.03, 1, 100:
        for kernel in gak.GA(sigma), gak.GA(sigma, T=5, lam=2), gak.DTAK(sigma), gak.DTW():
            kernel.log(X.series)
            kernel.log(X.series[:1], X.series[:1])
        gak.GA(sigma).gradient(X.series[0], X.series)
    gak.theory.alignment(gak.GA(1), *X.series[:2])
    gak.AutoClassifier().fit(X).predict(X.series[:1])
print([each.data["dispatcher"] for _, each in compilations.buffer])
"""


@pytest.mark.slow
def test_nothing_is_left_to_compile_after_all_the_parts(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    result = subprocess.run([sys.executable, "-c", CHECK], capture_output=True, text=True, cwd=SITE)
    assert result.stdout == "[]\n", result.stderr
