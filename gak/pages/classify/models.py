"""Models as calls: fitted to a whole set, or tried on its folds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

import gak
from gak.learn.automatic import fitting_cost
from gak.learn.evaluation import folds_of, nearest_in_folds, try_folds
from gak.learn.reports import summarise, summarise_numbers
from gak.ui import controls, show, state
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet


class Learner(NamedTuple):
    call: Call  # makes it, not yet fitted
    activity: str
    cost: Callable[[LoadedSet], float]  # of fitting it to a set
    button: str = ""  # if it waits for a click, however small the set

    def fitted(self, train: LoadedSet) -> Call:
        return self.call.fit(train.call).named("model").cached(self.activity, self.cost(train))


def is_numeric(loaded: LoadedSet) -> bool:
    """Whether the automatic model is to predict the set's targets. Of a set with labels too, the visitor is asked."""
    if loaded.data.targets is None or loaded.data.labels is None:
        return loaded.data.targets is not None
    return (
        controls.choice("predict", "Predict", {"label": "The label", "target": "The number"})
        == "target"
    )


def automatic(numeric: bool = False) -> Learner:
    model = Call(gak.AutoRegressor if numeric else gak.AutoClassifier)
    return Learner(model, "Training", lambda train: fitting_cost(train.data.series))


def svm_at_sliders(loaded: LoadedSet) -> Learner:
    kernel = loaded.kernel()
    return Learner(
        Call(gak.KernelSVC, kernel, C=state.get("C")), "Training", lambda train: train.cost(kernel)
    )


def tuned_svm(family: str = "tempered") -> Learner:
    def cost(train: LoadedSet) -> float:
        return 7 * train.cost() + 1e9 * (train.count / 250) ** 2  # its Gram matrices, and its SVMs

    return Learner(Call(gak.TunedSVC, family), "Tuning", cost, "Tune")


def require_classes(data: gak.Dataset) -> None:
    if data.labels is None and data.targets is not None:
        show.halt(
            "This set has a number to predict, and no labels for an SVM. *Automatic*, on Classify, predicts it."
        )
    if data.labels is None:
        show.halt(
            "This set has no labels to learn from. Upload it with a label column, or see the Cluster page."
        )
    if len(set(data.labels)) < 2:
        show.halt(
            "All the series are of one class, so there is nothing to tell apart. Add a second class."
        )


def labelled_set(loaded: LoadedSet, most: int | None = None) -> LoadedSet:
    """The set, or a sample of `most` series, if a classifier can learn from it."""
    whole = loaded.sample(most or loaded.count)
    require_classes(whole.data)
    show.sample_label(whole, loaded)
    return whole


def training_part(data: gak.Dataset, predictions: pd.DataFrame, fold: int) -> gak.Dataset:
    tested = predictions.query("fold == @fold").index
    return data.select(np.setdiff1d(np.arange(len(data.series)), tested))


@dataclass(frozen=True)
class Trial:
    """`gak.evaluate` in steps that are cached apart, which also keeps each fold's model."""

    whole: LoadedSet
    numeric: bool

    @classmethod
    def of(cls, loaded: LoadedSet, most: int | None = None, *, numeric: bool = False) -> "Trial":
        return cls(loaded if numeric else labelled_set(loaded, most), numeric)

    @cached_property
    def folds(self) -> Call:
        result(folds := Call(folds_of, self.whole.call, numeric=self.numeric).cached("Splitting"))
        return folds

    def train(self, fold: int = 0) -> LoadedSet:
        part = self.whole.call.select(self.folds[fold][0]).cached("Splitting")
        return self.whole.part(part, self.folds.value[fold][0])

    def _times_fitting(self, train: LoadedSet) -> float:
        """The cost of all folds, in fits. Labelling costs as much as fitting, pair for pair."""
        return len(self.folds.value) * (1 + 2 * len(self.folds.value[0][1]) / train.count)

    def tried(self, learner: Learner) -> Call:
        cost = learner.cost(train := self.train()) * self._times_fitting(train)
        return Call(try_folds, learner.call, self.whole.call, self.folds).cached(
            learner.activity, cost
        )

    def evaluation(self, learner: Learner) -> Call:
        result(tried := self.tried(learner), learner.button)
        cost = (train := self.train()).cost(gak.DTW()) * (
            self._times_fitting(train) - len(self.folds.value)
        )
        nearest = Call(nearest_in_folds, self.whole.call, self.folds).cached(
            "Running 1-NN DTW", cost
        )
        summary = summarise_numbers if self.numeric else summarise
        quick = Call(summary, self.whole.call, self.folds, tried, nearest).cached("Counting")
        return (
            Call(gak.evaluate, learner.call, self.whole.call).named("evaluation").computed_by(quick)
        )

    def public_train(self, evaluation: Call, fold: int = 0) -> Call:
        """A fold's training series, in a form that a snippet can repeat."""
        part = Call(training_part, self.whole.call, evaluation.predictions, fold)
        return part.named("train").computed_by(self.train(fold).call)

    def model(self, learner: Learner, fold: int = 0) -> Call:
        train = self.public_train(self.evaluation(learner), fold)
        return learner.call.fit(train).named("model").computed_by(self.tried(learner)[fold].model)
