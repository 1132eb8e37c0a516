"""The tabs of the paper's SVM: at the sliders, its mistakes, the map of σ and T, and tuning."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.figures import results, sets
from gak.heuristics import band_at
from gak.learn.assessment.reports import Evaluation
from gak.pages.classify import estimate
from gak.pages.classify.models import Trial, svm_at_sliders, tuned_svm
from gak.ui import controls, navigation, show, state, tables
from gak.ui.browser import on_click
from gak.ui.calls import Call, compute
from gak.ui.faults import warn_of_kernel
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet

_PRICES = [0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10_000.0]
_LISTED = 7  # mistakes at a time
_EXAMPLES = 8  # of each class, under a mistake
_MAP_SIGMAS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_MAP_BANDS = (0, 0.1, 0.25, 0.5)  # as shares of the median length


def _trial(loaded: LoadedSet, is_picked: bool) -> Trial:
    """is_picked: whether the kernel was picked on the first fold's training series."""
    trial = Trial.of(loaded, MAX_SERIES_USED)
    return trial.first_fold() if is_picked else trial


def _accuracy(loaded: LoadedSet, trial: Trial, report: Evaluation, of_dtw: float | None) -> None:
    n_train = trial.whole.data.n_train
    if n_train and not loaded.data.n_train:
        method = (
            f"Tested on {trial.whole.count - n_train:,} series only: the map and Tune pick a "
            f"kernel on the other {n_train:,}, which would flatter it."
        )
        report = replace(report, method=method)
    estimate.accuracy(report, of_dtw)


def _columns_with_sliders(loaded: LoadedSet) -> Any:
    picture, side = show.columns()
    with side:
        controls.kernel_sliders(loaded, state.get("kernel"))
    return picture, side


def result(loaded: LoadedSet) -> None:
    trial = _trial(loaded, state.get("picked"))
    train = trial.train()
    picture, side = _columns_with_sliders(loaded)
    with picture:
        evaluation = trial.evaluation(svm_at_sliders(train))
        of_dtw = trial.baseline()
        estimate.confusion(evaluation)
    with side:
        _accuracy(loaded, trial, evaluation.value, of_dtw)
        controls.slider("C", "C, the price of a training mistake", _PRICES)
        fitted = evaluation.value.models[0]
        words = f"Trained on {train.count:,} series, the SVM kept {len(fitted.support_):,} of them."
        if fitted.ridge_:
            words += f" A ridge of {fitted.ridge_:.2g} made the Gram matrix positive definite."
        st.markdown(words)
        warn_of_kernel(loaded, train.live_sample(), LoadedSet.kernel)
    with navigation.steps():
        navigation.step("map σ and T", "Classify", is_next=True, view="error_map")
        navigation.step("Its mistakes", "Classify", view="mistakes")
        navigation.step("Label new series", "Classify", view="svm_new", model="sliders")


def mistakes(loaded: LoadedSet) -> None:
    trial = _trial(loaded, state.get("picked"))
    picture, side = _columns_with_sliders(loaded)
    with picture:
        evaluation = trial.evaluation(svm_at_sliders(trial.train()))
        call = evaluation.predictions.query("label != predicted")
        wrong = compute.result(call)
        if wrong.empty:
            show.halt("Every test series was labelled correctly. Try a very small σ.")
    names = trial.whole.names[wrong.index]
    table = pd.DataFrame({"id": names, "true": wrong["label"], "predicted": wrong["predicted"]})

    with side:
        row = controls.up_to("example", f"Mistake, of {len(wrong):,}", len(wrong)) - 1
        channel = controls.pick_channel(loaded)
        _list_around(table, row)
    with picture:
        mistake = wrong.iloc[row]
        train = trial.train(int(mistake["fold"])).data
        axis = trial.whole.time_axis
        examples = {
            label: [
                axis.curve(train, at) for at in np.flatnonzero(train.labels == label)[:_EXAMPLES]
            ]
            for label in (mistake["label"], mistake["predicted"])
        }
        series = axis.curve(trial.whole.data, mistake.name)
        title = loaded.channel_names[channel]
        figure = sets.among_classes(series, f"series {names[row]}", examples, channel, title)
        show.picture(figure, "mistake", "A mistaken series over both classes")
    show.numbers("mistakes", call, lambda _: table)


def _list_around(table: pd.DataFrame, row: int) -> None:
    top = max(0, min(row - _LISTED // 2, len(table) - _LISTED))
    near = table.reset_index(drop=True)[top : top + _LISTED]
    marked = [f"▶ {name}" if at == row else str(name) for at, name in near["id"].items()]
    st.dataframe(near.assign(id=marked), hide_index=True)
    if len(table) > _LISTED:
        st.caption(f"Mistakes {top + 1} to {top + _LISTED}. The download has all.")


def error_map(loaded: LoadedSet) -> None:
    trial = _trial(loaded, is_picked=True)
    if not loaded.data.n_train:
        state.assume(picked=True)  # the map guides the sliders, even if no cell is clicked
    train = trial.train()
    bands = [*sorted({band_at(share, loaded.scales.length) for share in _MAP_BANDS}), None]
    sigmas = [factor * loaded.scales.sigma for factor in _MAP_SIGMAS]
    across = [f"{factor:g}" for factor in _MAP_SIGMAS]
    up = [controls.band_words(T) for T in bands]
    plain_ga = state.defaults(["kernel", "lam", "local", "temperature", "t"])

    picture, side = _columns_with_sliders(loaded)
    side.markdown(
        f"Plain GA's error for each σ and T, by cross-validation on {train.count:,} **training** "
        "series. Choosing by the test series would flatter the result. "
        "**Click a cell** to set the sliders."
    )
    with picture:
        evaluation = trial.evaluation(svm_at_sliders(train))
        kernels = Call(grid_of_kernels, sigmas, bands).named("kernels")
        errors = Call(gak.svm_errors, kernels, train.call, C=state.get("C"))
        errors = errors.cached("Mapping", len(bands) * len(sigmas) * train.cost())
        grid = errors.reshape(len(bands), len(sigmas))
        chosen = None if state.query().keys() & plain_ga else _cell_of_sliders(bands)
        axes = ("σ, as a multiple of the heuristic", across), ("T", up)
        show.picture(
            results.error_map(compute.result(grid), *axes, chosen), "map", "Error by σ and T"
        )
        if chosen:
            framed = "The frame marks the sliders' kernel."
        else:
            framed = "The sliders' kernel is not on this map."
        st.caption(f"Errors are in %, and the bluest is best. {framed}")
    with side:
        _accuracy(loaded, trial, evaluation.value, None)
        navigation.step("let it tune itself", "Classify", is_next=True, view="tune")

    def pick(column: int, row: int) -> None:
        state.change(sigma=_MAP_SIGMAS[column], T=bands[row], **plain_ga)

    def labelled(values: np.ndarray) -> pd.DataFrame:
        return tables.grid(values[::-1], ("T", up[::-1]), ("error at σ ×", across))

    on_click("map", pick)
    show.numbers("error_map", grid, labelled)


def grid_of_kernels(sigmas: list[float], bands: list[int | None]) -> list[gak.GA]:
    return [gak.GA(sigma, T=T) for T in bands for sigma in sigmas]


def _cell_of_sliders(bands: list[int | None]) -> tuple[int, int] | None:
    if state.get("sigma") in _MAP_SIGMAS and state.get("T") in bands:
        return _MAP_SIGMAS.index(state.get("sigma")), bands.index(state.get("T"))
    return None


def tune(loaded: LoadedSet) -> None:
    trial = Trial.of(loaded, MAX_SERIES_USED)
    picture, side = show.columns()
    with side:
        controls.bound(st.selectbox, "family", "Family", state.PARAMETERS["family"].bounds)
        st.markdown(
            "Tuning ignores the sliders, and cross-validates the paper's grid on the training "
            "series. *Tempered* GA is the kernel at a small σ, raised to a power 1/t. It is often "
            "the most accurate SVM, but is not guaranteed positive definite."
        )
    with picture:
        evaluation = trial.evaluation(tuned_svm())
        of_dtw = trial.baseline()
        estimate.confusion(evaluation)
    with side:
        estimate.accuracy(evaluation.value, of_dtw)

    fitted = evaluation.value.models[0]
    has_split = bool(trial.whole.data.n_train)
    where = "" if has_split else " in the first fold"
    code = f"# Tuning chose{where}:\ngak.KernelSVC(gak.{fitted.kernel_}, C={fitted.C_})"
    st.code(code, wrap_lines=True)
    applied = loaded.sliders_at(fitted.kernel_) | {"C": fitted.C_, "picked": not has_split}
    with side, navigation.steps():
        navigation.step("label new series", "Classify", is_next=True, view="svm_new", model="tuned")
        navigation.step("Set the sliders to this kernel", "Classify", view="result", **applied)
