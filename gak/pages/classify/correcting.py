"""The callbacks that change the visitor's corrections."""

from dataclasses import replace

from gak.ui import loaded, session, state
from gak.ui.corrections import Correction, Corrections


def make(correction: Correction, **values: object) -> None:
    """`values` are parameters to change with it."""
    corrections = loaded.corrections()
    if correction not in corrections.made[-1:]:  # a second click may have been on its way
        _hold(corrections.plus(correction), **values)


def undo() -> None:
    _hold(loaded.corrections().undone())


def diagnose_again() -> None:
    corrections = loaded.corrections()
    _hold(replace(corrections, n_diagnosed=len(corrections.made)), example=1)


def _hold(corrections: Corrections, **values: object) -> None:
    session.work().corrections[loaded.uncorrected().key] = corrections
    state.change(**values)
    session.current().may_start = True  # the click asks for the new estimate too
