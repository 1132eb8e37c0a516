"""What is known of each family of kernels.

The search, the command line and the app all read this one table.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from operator import attrgetter
from typing import Any

from gak import formulas
from gak.heuristics import Scales, band_at
from gak.kernels import DTAK, DTW, GA, AlignmentKernel

FACTORS = (0.2, 0.5, 1, 2, 5)


@dataclass(frozen=True)
class Family:
    """A class of kernel, with its formula, the scale of its σ and the grid to search."""

    kernel: type[AlignmentKernel]
    formula: Callable[[Any], list[str]]
    title: str = ""  # in the sidebar's list, which leaves out the families without one
    heuristic_sigma: Callable[[Scales], float] = attrgetter("sigma")
    heuristic_in_words: str = "G, the median distance between two points, times √(median length)"
    # The grid of the paper's Table 2, as multiples of the heuristic σ, of the median length and of
    # the heuristic temperature.
    sigmas: tuple[float, ...] = (1,)
    bands: tuple[float, ...] = ()
    temperatures: tuple[float, ...] = ()  # without any, t is 1 unless it is asked for
    # Small training sets tie often. The paper's protocol takes the first of the tied kernels.
    takes_middle_tie: bool = False

    @property
    def parameters(self) -> list[str]:
        return [parameter.name for parameter in fields(self.kernel)]

    def make(self, **values: Any) -> Any:
        """The kernel with those of the values that it has a parameter for."""
        return self.kernel(**{name: values[name] for name in self.parameters if name in values})

    def grid(self, scales: Scales, T: int | None) -> list[AlignmentKernel]:
        """The kernels to search at temperature 1, by rising σ and then T.

        A given T fixes the band.
        """
        if T is not None and "T" not in self.parameters:
            raise ValueError(f"{self.kernel.__name__} has no band. Leave out T.")
        bands: Sequence[int | None] = [T]
        if T is None and self.bands:
            bands = sorted({band_at(share, scales.length) for share in self.bands})
        sigma = self.heuristic_sigma(scales)
        return [self.make(sigma=factor * sigma, T=band) for factor in self.sigmas for band in bands]


_DTW = Family(DTW, formulas.dtw, temperatures=FACTORS)
_GA = Family(GA, formulas.ga, sigmas=FACTORS)
FAMILIES = {
    "DTW": replace(_DTW, title="DTW, or with a band SC"),
    "SC": replace(_DTW, bands=(0.25, 0.5)),
    "DTAK": Family(
        DTAK,
        formulas.dtak,
        title="DTAK",
        heuristic_sigma=attrgetter("distance"),
        heuristic_in_words="G, the median distance between two points",
        sigmas=(0.2, 0.5, 1, 2),
        temperatures=FACTORS,
    ),
    "GA": replace(_GA, title="GA, or with a band TGA"),
    "TGA": replace(_GA, bands=(0.25, 0.5)),
    # Not in the paper. docs/results.md says how its grid was chosen.
    "tempered": replace(
        _GA,
        sigmas=(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1),
        temperatures=FACTORS,
        takes_middle_tie=True,
    ),
}
PAPER_FAMILIES = ("DTW", "SC", "DTAK", "GA", "TGA")
