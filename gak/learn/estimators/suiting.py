"""The automatic model that suits a set."""

from gak.datasets import Dataset
from gak.learn.estimators.classifier import AutoClassifier
from gak.learn.estimators.regressor import AutoRegressor
from gak.learn.estimators.segmenter import AutoSegmenter

Automatic = AutoClassifier | AutoRegressor | AutoSegmenter


def automatic_for(data: Dataset, *, prefers_targets: bool = False) -> Automatic:
    """Of a set that has both labels and targets, the labels are learnt unless it is told so."""
    if data.point_labels is not None and not prefers_targets:
        return AutoSegmenter()
    is_numeric = data.targets is not None and (data.labels is None or prefers_targets)
    return AutoRegressor() if is_numeric else AutoClassifier()
