"""Global alignment kernels for time series (Cuturi, ICML 2011)."""

from gak.datasets import generate, load
from gak.heuristics import heuristic_sigma, heuristic_temperature
from gak.kernels import DTAK, DTW, GA

__all__ = ["DTAK", "DTW", "GA", "generate", "heuristic_sigma", "heuristic_temperature", "load"]
