"""The Classify page's split and models, with the code that reproduces them."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

import gak
from gak.datasets import Dataset
from gak.engine.tasks import Progress, part_of
from gak.kernels import Kernel
from gak.learn.experiment import can_stratify, split
from gak.learn.search import kernel_errors
from gak.ui import show
from gak.ui.cache import compute
from gak.ui.lab import MOST_WHOLE, Lab


@dataclass(frozen=True)
class Task:
    whole: Lab
    train: Lab
    test: Dataset
    train_labels: np.ndarray
    test_labels: np.ndarray
    code: str  # makes X, y, X_test and y_test

    def run(self, model: Any) -> tuple[Any, np.ndarray]:
        """The model fitted to the training series, and its labels for the test series."""

        def work(progress: Progress) -> tuple[Any, np.ndarray]:
            model.fit(self.train.data.series, self.train_labels, progress=part_of(progress, 0, 0.6))
            return model, model.predict(self.test.series, progress=part_of(progress, 0.6, 1))

        # Tuning has its own button.
        cost = 0 if isinstance(model, gak.TunedSVC) else self.whole.cost(getattr(model.kernel, "T", None))
        return compute("Training and testing", (self.whole.key, *model.get_params().values()), work, cost)

    def error_map(self, kernels: list[list[Kernel]], C: float) -> np.ndarray:
        """Each kernel's error in three-fold cross-validation on the training series."""
        series, labels = self.train.data.series, self.train_labels
        if np.unique(labels, return_counts=True)[1].min() < 3:
            show.halt("Cross-validation here needs three training series in every class. Tune copes with fewer.")
        flat = [kernel for row in kernels for kernel in row]
        work, cost = partial(kernel_errors, flat, C, series, labels), len(flat) * self.train.cost()
        return compute("Mapping the error", (self.train.key, *flat, C), work, cost).reshape(len(kernels), -1)


def task_of(lab: Lab) -> Task:
    whole = lab.sample(MOST_WHOLE)
    data, labels = whole.data, whole.data.labels
    if labels is None:
        show.halt("This set has no labels to learn from. Upload it with a label column, or pick another set.")
    if len(set(labels)) < 2:
        show.halt("All the series are of one class, so there is nothing to tell apart. Add a second class.")
    train, test = split(data)
    if len(set(labels[train])) < 2:
        show.halt("The training part holds only one class. Add series, so that each class has at least two.")
    show.sample_label(whole, lab)

    if n := data.n_train:
        code = f"X, X_test = data.series[:{n}], data.series[{n}:]\ny, y_test = data.labels[:{n}], data.labels[{n}:]"
    else:
        options = f"test_size=0.5, {'stratify=data.labels, ' if can_stratify(labels) else ''}random_state=0"
        code = f"X, X_test, y, y_test = train_test_split(\n    data.series, data.labels, {options}\n)"
    code = f"{whole.code}\n{code}\n"
    known, unknown = (Dataset([data.series[at] for at in part], labels[part]) for part in (train, test))
    return Task(whole, replace(whole, data=known, key=(whole.key, "train")), unknown, labels[train], labels[test], code)


def tuning_button(lab: Lab, family: str) -> bool:
    """Whether the visitor has asked to tune this family on this set."""
    asked = st.session_state.setdefault("tuned", set())
    if (lab.key, family) not in asked:
        seconds = math.ceil(7 * lab.cost() / 1e9 + (lab.count / 250) ** 2)
        st.button(f"Tune (roughly {seconds:,} s)", type="primary", on_click=asked.add, args=((lab.key, family),))
    return (lab.key, family) in asked
