"""The tab that says how well the automatic model does."""

from gak.pages.classify import estimate, models
from gak.pages.classify.keeping import offer_model
from gak.pages.classify.models import Trial
from gak.ui import navigation, show
from gak.ui.calls import result
from gak.ui.loaded import LoadedSet


def automatic(loaded: LoadedSet) -> None:
    numeric = models.is_numeric(loaded)
    trial = Trial.of(loaded, numeric=numeric)
    learner = models.automatic(numeric)
    picture, side = show.columns()
    with picture:
        evaluation = trial.evaluation(learner)
        of_dtw = trial.baseline()
        if numeric:
            estimate.predicted_against_true(evaluation)
        else:
            estimate.confusion(evaluation)
    with side:
        if numeric:
            estimate.error(evaluation.value, of_dtw)
        else:
            estimate.accuracy(evaluation.value, of_dtw)
        with navigation.steps():
            navigation.step("why?", "Classify", is_next=True, view="why")
            navigation.step("Improve it, or get a report", "Classify", view="improve")
            navigation.step("Label new series", "Classify", view="new")
        show.landmarks(trial.train())
        offer_model(result(learner.fitted(loaded), "Train on all, to keep"))
