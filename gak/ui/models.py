"""The split of the chosen set, and the calls that fit classifiers and label series."""

from typing import NamedTuple

import numpy as np

import gak
from gak.learn import experiment
from gak.ui import show, state
from gak.ui.call import Call
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet


class Split(NamedTuple):
    whole: LoadedSet
    train: LoadedSet
    test: LoadedSet

    def predicted(self, model: Call) -> Call:
        return labelled(model, self.train, self.test.call, self.test.data)


def split_of(loaded: LoadedSet) -> Split:
    whole = loaded.sample(MAX_SERIES_USED)
    if whole.data.labels is None:
        show.halt("This set has no labels to learn from. Upload it with a label column, or pick another set.")
    if len(set(whole.data.labels)) < 2:
        show.halt("All the series are of one class, so there is nothing to tell apart. Add a second class.")
    parts = Call(experiment.split, whole.call).named("parts").cached("Splitting")
    train, test = (LoadedSet.of(parts[k].named(name), loaded.scales) for k, name in enumerate(("train", "test")))
    if len(set(np.asarray(train.data.labels))) < 2:
        show.halt("The training part holds only one class. Add series, so that each class has at least two.")
    show.sample_label(whole, loaded)
    return Split(whole, train, test)


def svm_at_sliders(train: LoadedSet) -> Call:
    kernel = train.kernel()
    return (
        Call(gak.KernelSVC, kernel, C=state.get("C"))
        .fit(train.call)
        .named("model")
        .cached("Training", train.cost(kernel))
    )


def tuned_svm(train: LoadedSet, family: str = "tempered") -> Call:
    cost = 7 * train.cost() + 1e9 * (train.count / 250) ** 2  # its Gram matrices, and its SVMs
    return Call(gak.TunedSVC, family).fit(train.call).named("model").cached("Tuning", cost)


def labelled(model: Call, train: LoadedSet, new: Call, data: gak.Dataset) -> Call:
    """The model's labels for the set that `new` makes, which is about the size of `data`."""
    cost = 2 * train.cost() * sum(map(len, data.series)) / train.lengths.sum()
    return model.predict(new).named("predicted").cached("Labelling", cost)
