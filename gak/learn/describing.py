"""Facts about a fitted model."""

from typing import Any

from gak.channels import numbered_channels
from gak.datasets.sounds import MFCC
from gak.datasets.timing.units import rate_in_words
from gak.learn.embedding.views import FittedView

_MOST_NAMED = 100


def describe_model(estimator: Any) -> dict[str, str]:
    """In words. Only what applies is there."""
    recipe = estimator.recipe_
    embedding = estimator.model_.embedding
    needed = recipe.needed_channels or embedding.channel_names
    channels = needed or numbered_channels(embedding.n_channels)
    is_named = channels != numbered_channels(len(channels))
    facts = {"model": type(estimator).__name__}
    if hasattr(estimator, "classes_"):
        facts["classes"] = _counted(estimator.classes_.tolist())
    if hasattr(estimator, "n_clusters_"):
        facts["clusters"] = f"{estimator.n_clusters_}"
    facts["channels"] = _counted(channels) if is_named else f"{len(channels)}, without names"
    left_out = [name for name in recipe.raw_channels or () if name not in channels]
    if left_out:
        facts["left out"] = _counted(left_out)

    has_rate = recipe.grid and not recipe.grid.only_counts
    facts["rate"] = rate_in_words(recipe.rate, recipe.grid.clock) if has_rate else "not known"
    if MFCC() in recipe.steps:
        facts["rate"] = "any, as each sound is resampled"
    if hasattr(estimator, "window_"):
        facts["window"] = f"{estimator.window_:,} points"
    facts["recipe"] = repr(recipe)
    facts["kernel"] = _kernel_in_words(estimator.kernel_)
    are_windows = recipe.windows or hasattr(estimator, "window_")
    kind = "windows of the training series" if are_windows else "training series"
    facts["holds"] = f"{len(embedding.references):,} {kind}, so share it as you would the data"
    return facts


def _counted(names: Any) -> str:
    more = ", …" * (len(names) > _MOST_NAMED)
    return f"{len(names):,} ({', '.join(map(str, names[:_MOST_NAMED]))}{more})"


def _kernel_in_words(kernel: Any) -> str:
    views = [getattr(term, "view", None) for term in getattr(kernel, "kernels", [kernel])]
    if all(isinstance(view, FittedView) for view in views):
        return f"GA on the views {', '.join(view.name for view in views if view)}"
    return repr(kernel)
