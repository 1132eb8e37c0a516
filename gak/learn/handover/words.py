"""The page's sentences that depend on the kind of model."""

from typing import Any, NamedTuple

from gak.datasets.recipe import Recipe
from gak.datasets.selecting import SelectedChannels
from gak.datasets.sounds import MFCC
from gak.datasets.windows import Windows
from gak.learn.assessment.advice import listed
from gak.learn.assessment.reports import Evaluation, NumberEvaluation
from gak.learn.assessment.segments import SegmentEvaluation
from gak.learn.estimators.classifier import AutoClassifier
from gak.learn.estimators.regressor import AutoRegressor
from gak.learn.estimators.segmenter import AutoSegmenter
from gak.learn.estimators.svm import KernelSVC, TunedSVC
from gak.step import Step
from gak.views import Resampled, ZNormalised

FLATTERED = (
    "This estimate is flattered: the set was corrected after a look at results on these same "
    "series. For a figure to report, test on new recordings."
)
_RIDGE = (
    "kernel ridge regression on a weighted mean of global alignment kernels (Cuturi, 2011), "
    "each of which compares one view of the series, such as its values or its spectrum"
)
_SVM = "a support vector machine on a kernel for time series (Cuturi, 2011)"
_CHOSEN = "Its settings were chosen within each training part."
_METHODS = {
    AutoClassifier: f"{_RIDGE}. {_CHOSEN}",
    AutoRegressor: f"{_RIDGE}. {_CHOSEN}",
    AutoSegmenter: (
        f"{_RIDGE}. It labelled sliding windows, whose probabilities were smoothed over time with "
        f"the Viterbi algorithm. {_CHOSEN}"
    ),
    KernelSVC: f"{_SVM}.",
    TunedSVC: f"{_SVM}. {_CHOSEN}",
}


class Headline(NamedTuple):
    value: str
    name: str
    remark: str = ""


def task(report: Any) -> str:
    if isinstance(report, NumberEvaluation):
        return "predicts a number for each series"
    if isinstance(report, SegmentEvaluation):
        return "labels each moment of a recording"
    return "names the class of each series"


def headlines(report: Any) -> list[Headline]:
    """The score first, and then what it is to be read against."""
    if isinstance(report, NumberEvaluation):
        r2 = "" if report.r2 is None else f"R² is {report.r2:.3f}"
        found = [
            Headline(f"{report.rmse:.4g}", "root mean squared error (RMSE)", r2),
            Headline(f"{report.mean_rmse:.4g}", "by always predicting the mean"),
        ]
        return found + _of_dtw(report.dtw_rmse, ".4g")
    interval = "95% interval: {:.1%} to {:.1%}".format(*report.interval)
    if isinstance(report, SegmentEvaluation):
        return [
            Headline(f"{report.accuracy:.1%}", "of the points right", interval),
            Headline(f"{report.majority_share:.1%}", "by always naming the commonest label"),
            Headline(f"{report.f1:.3f}", "F1 over segments", "1 if all are found, and no others"),
        ]
    found = [
        Headline(f"{report.accuracy:.1%}", "of the series right", interval),
        Headline(f"{report.majority_share:.1%}", "by always naming the largest class"),
    ]
    return found + _of_dtw(report.dtw_accuracy, ".1%")


def _of_dtw(score: float | None, style: str) -> list[Headline]:
    name = "by the nearest neighbour under dynamic time warping"
    return [] if score is None else [Headline(format(score, style), name)]


def steps(recipe: Recipe) -> list[str]:
    """What was done to the recordings, in order."""
    has_rate = recipe.grid and not recipe.grid.only_counts
    evening = [f"Series were evenly spaced, with {recipe.grid}."] if has_rate else []
    return evening + [_step(step) for step in recipe.steps]


def _step(step: Step) -> str:
    if isinstance(step, Windows):
        apart = step.step_duration or f"{step.step:,} points"
        return f"Recordings were cut into windows of {step.in_words}, {apart} apart."
    if isinstance(step, SelectedChannels):
        return f"Of the channels, only {listed(step.names)} remained."
    if isinstance(step, Resampled):
        return f"Series were resampled to {step.length:,} points."
    if isinstance(step, MFCC):
        return (
            "Sounds were trimmed of silence, and described every 10 ms by 13 mel-frequency "
            "cepstral coefficients."
        )
    if isinstance(step, ZNormalised):
        return "Each channel of each series was scaled to mean 0 and variance 1."
    return f"Series went through the step {step}."


def methods(report: Any, release: str) -> str:
    """A paragraph that can stand in a paper."""
    setup = report.setup
    facts = setup.facts
    channels = int(facts["channels"].split()[0])
    sentences = [
        f"The set had {facts['series']} series of {facts['length']} points, "
        f"with {channels:,} channel{'s' * (channels > 1)}.",
        *steps(setup.recipe),
        _model(setup.model, release),
        _test(report),
        _result(report),
    ]
    if report.choices:
        sentences.append(
            "Labels or channels were corrected after earlier results on the same series had been "
            "seen, so this estimate is optimistic."
        )
    return " ".join(sentences)


def _model(model: Any, release: str) -> str:
    name = type(model).__name__
    if type(model) in _METHODS:
        return f"The model was {name} of GAK Lab {release}: {_METHODS[type(model)]}"
    return (
        f"The model was {name}, tested with GAK Lab {release}, "
        "which implements global alignment kernels (Cuturi, 2011)."
    )


def _test(report: Any) -> str:
    count = report.predictions["fold"].nunique()
    if count == 1:
        return "It was trained on the set's own training part, and tested on the rest."
    folds = f"It was tested by {count}-fold cross-validation"
    if len(report.by_group) > 1:
        return f"{folds}, with each {report.setup.group_noun} in one fold."
    if isinstance(report, SegmentEvaluation) and len(report.timelines) == 1:
        return f"{folds} over consecutive parts of the one recording."
    return f"{folds} over series, with no regard to who or what they were recorded from."


def _result(report: Evaluation | NumberEvaluation | SegmentEvaluation) -> str:
    if isinstance(report, NumberEvaluation):
        return (
            f"Its root mean squared error was {report.rmse:.4g}, "
            f"against {report.mean_rmse:.4g} for predicting the training mean."
        )
    interval = "95% interval {:.1%} to {:.1%}".format(*report.interval)
    if isinstance(report, SegmentEvaluation):
        return (
            f"It labelled {report.accuracy:.1%} of the points correctly ({interval}), with an F1 "
            f"of {report.f1:.3f} over segments, where a match needs an intersection over union "
            "above one half."
        )
    return (
        f"Its accuracy was {report.accuracy:.1%} ({interval}), and its balanced accuracy "
        f"{report.balanced_accuracy:.1%}. The largest class had {report.majority_share:.1%} "
        "of the tested series."
    )
