"""Models as calls: fitted to a whole set, or tried on its folds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor

import gak
from gak.learn.embedding.automatic import fitting_cost
from gak.ui import controls, show, state
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet


class Learner(NamedTuple):
    """A kind of model that a page can train."""

    call: Call  # makes the estimator, not yet fitted
    activity: str
    cost: Callable[[LoadedSet], float]  # of fitting it to a set, in nanoseconds
    button: str = ""  # if it waits for a click, however small the set

    def fitted(self, train: LoadedSet) -> Call:
        return self.call.fit(train.call).named("model").cached(self.activity, self.cost(train))


def is_numeric(loaded: LoadedSet) -> bool:
    """Whether the automatic model is to predict the targets. If there are labels too, it asks."""
    if loaded.data.targets is None or loaded.data.labels is None:
        return loaded.data.targets is not None
    choices = {"label": "The label", "target": "The number"}
    return controls.choice("predict", "Predict", choices) == "target"


def automatic(numeric: bool = False) -> Learner:
    model = Call(gak.AutoRegressor if numeric else gak.AutoClassifier)
    return Learner(model, "Training", lambda train: fitting_cost(train.data.series))


def svm_at_sliders(loaded: LoadedSet) -> Learner:
    kernel = loaded.kernel()
    model = Call(gak.KernelSVC, kernel, C=state.get("C"))
    return Learner(model, "Training", lambda train: train.cost(kernel))


def tuned_svm() -> Learner:
    """Of the family that was last chosen under Tune."""

    def cost(train: LoadedSet) -> float:
        return 7 * train.cost() + 1e9 * (train.count / 250) ** 2  # its Gram matrices, and its SVMs

    return Learner(Call(gak.TunedSVC, state.get("family")), "Tuning", cost, "Tune")


def require_classes(data: gak.Dataset) -> None:
    if data.point_labels is not None:
        show.halt(
            "The labels change within a recording, and the Timeline page learns those. For this "
            "page, cut the recordings into windows on the Data page: each then has one label."
        )
    if data.labels is None and data.targets is not None:
        show.halt(
            "This set has a number to predict, and no labels for an SVM. "
            "The automatic model, on Classify, predicts it."
        )
    if data.labels is None:
        show.halt(
            "This set has no labels to learn from. "
            "Upload it with a label column, or see the Cluster page."
        )
    if len(set(data.labels)) < 2:
        show.halt(
            "All the series are of one class, so there is nothing to tell apart. "
            "Add a second class."
        )


def labelled_set(loaded: LoadedSet, most: int | None = None) -> LoadedSet:
    """The set, or a sample of `most` series, if a classifier can learn from it."""
    whole = loaded.sample(most or loaded.count)
    require_classes(whole.data)
    show.sample_label(whole, loaded)
    return whole


def as_split(data: gak.Dataset, fold: tuple[np.ndarray, np.ndarray]) -> gak.Dataset:
    train, test = fold
    return replace(data.select(np.concatenate([train, test])), n_train=len(train))


@dataclass(frozen=True)
class Trial:
    """A set that models are evaluated on, all with the same folds."""

    whole: LoadedSet
    numeric: bool

    @classmethod
    def of(cls, loaded: LoadedSet, most: int | None = None, *, numeric: bool = False) -> "Trial":
        return cls(loaded if numeric else labelled_set(loaded, most), numeric)

    @cached_property
    def folds(self) -> Call:
        options = {"numeric": True} if self.numeric else {}
        folds = Call(gak.folds_of, self.whole.call, **options).cached("Splitting")
        result(folds)
        return folds

    def first_fold(self) -> "Trial":
        """The trial that tests only on series which lie outside `train()`.

        No other is fair to a kernel that was picked on those.
        """
        if len(self.folds.value) == 1:
            return self
        split = Call(as_split, self.whole.call, self.folds[0]).named("split").cached("Splitting")
        part = self.whole.part(split, np.concatenate(self.folds.value[0]))
        return Trial(part, self.numeric)

    def training_positions(self, fold: int) -> np.ndarray:
        return self.folds.value[fold][0]

    def train(self, fold: int = 0) -> LoadedSet:
        part = self.whole.call.select(self.folds[fold][0]).named("train").cached("Splitting")
        return self.whole.part(part, self.training_positions(fold))

    def _cost_of_testing(self, cost_of_fitting: float) -> float:
        """In one fold. Testing costs as much as fitting, pair for pair."""
        train, test = self.folds.value[0]
        return cost_of_fitting * 2 * len(test) / len(train)

    def _cost_of_evaluating(self, learner: Learner) -> float:
        fitting = learner.cost(self.train())
        return len(self.folds.value) * (fitting + self._cost_of_testing(fitting))

    def diagnosis(self) -> Call:
        """That of the automatic model, with each fold's model. It has its value."""
        learner = automatic(self.numeric)
        cost = (8 if self.whole.channels > 1 else 4) * self._cost_of_evaluating(learner)
        call = Call(gak.diagnose, self.whole.call, learner.call, keep_models=True)
        result(call.named("report").cached("Diagnosing", cost))
        return call

    def evaluation(self, learner: Learner) -> Call:
        """The report, with each fold's model. It has its value."""
        cost = self._cost_of_evaluating(learner)
        call = Call(gak.evaluate, learner.call, self.whole.call, baseline=False, keep_models=True)
        result(call.named("evaluation").cached(learner.activity, cost), learner.button)
        return call

    def baseline(self) -> float:
        """The accuracy or the error of 1-NN DTW. It is run apart, as no slider changes it."""
        cost = len(self.folds.value) * self._cost_of_testing(self.train().cost(gak.DTW()))
        dummy = Call(DummyRegressor if self.numeric else DummyClassifier)
        report = result(Call(gak.evaluate, dummy, self.whole.call).cached("Running 1-NN DTW", cost))
        return report.dtw_rmse if self.numeric else report.dtw_accuracy

    def model(self, learner: Learner, fold: int = 0) -> Call:
        return self.evaluation(learner).models[fold].named("model")
