"""Global alignment kernels for time series (Cuturi, ICML 2011)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gak.datasets import generate, load
from gak.heuristics import heuristic_sigma, heuristic_temperature
from gak.kernels import DTAK, DTW, GA

if TYPE_CHECKING:
    from gak import theory
    from gak.learn.estimators import KernelSVC, KernelTransformer, TunedSVC
    from gak.learn.experiment import compare

__all__ = [
    "DTAK",
    "DTW",
    "GA",
    "KernelSVC",
    "KernelTransformer",
    "TunedSVC",
    "compare",
    "generate",
    "heuristic_sigma",
    "heuristic_temperature",
    "load",
    "theory",
]


def __getattr__(name: str) -> Any:
    # SciPy and scikit-learn take longer to import than most Gram matrices take to compute.
    if name not in __all__:
        raise AttributeError(f"module 'gak' has no attribute {name!r}")
    if name == "theory":
        return import_module("gak.theory")
    return getattr(import_module("gak.learn.experiment" if name == "compare" else "gak.learn.estimators"), name)


def __dir__() -> list[str]:
    return __all__
