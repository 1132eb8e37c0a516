"""Test the automatic model, and then test it with less to learn from."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from sklearn.utils import check_random_state

from gak.context import Progress, part, report, working
from gak.datasets import Dataset
from gak.learn.assessment.evaluation import Report, assess, check_is_set
from gak.learn.diagnosis.channels import study_channels
from gak.learn.diagnosis.curve import study_sizes
from gak.learn.estimators.suiting import Automatic, automatic_for
from gak.progress_bar import progress_shown


def diagnose(
    data: Dataset,
    model: Automatic | None = None,
    *,
    folds: int | None = None,
    random_state: Any = 0,
    keep_models: bool = False,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Report:
    """`evaluate`'s report, with what each channel is worth, a learning curve, and advice.

    model: an AutoClassifier, AutoRegressor or AutoSegmenter. None is the one that suits the set.
    The other arguments are those of `evaluate`.
    """
    check_is_set(data)
    model = automatic_for(data) if model is None else model
    if not isinstance(model, Automatic):
        raise ValueError(
            f"diagnose takes an automatic model, such as gak.AutoClassifier(), not {model!r}. "
            "gak.evaluate takes any."
        )
    tested, tried = (0.25, 0.7) if data.series[0].shape[1] > 1 else (0.5, 0.5)  # of the time
    with working(executor, progress), progress_shown("Diagnosing"):
        with part(0, tested):
            found, trial = assess(model, data, folds, random_state, baseline=True)
        assert found.setup
        seed = check_random_state(random_state).randint(2**31)
        with part(tested, tried):
            channels = study_channels(trial, found.models[0], seed)
        with part(tried, 1):
            curve = study_sizes(trial, found.setup.group_noun, seed)
        report(1)

    return replace(
        found,
        channels=channels.each,
        channel_sets=channels.sets,
        best_channels=channels.best,
        learning_curve=curve.table,
        wants_more_data=bool(curve.advice),
        advice=(*found.advice, *channels.advice, *curve.advice),
        models=found.models if keep_models else (),
    )
