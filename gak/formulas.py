"""The kernels' formulas with their values filled in, as TeX in which \\X and \\Y are the two series."""

import re

import numpy as np

from gak.kernels import DTAK, DTW, GA

_GAP = r"\lVert \X_i-\Y_j\rVert"


def from_log(log: float, digits: int = 3) -> str:
    """A number written out from its logarithm, also where a double could not hold it."""
    if 0 <= log < np.log(1e5) and np.exp(log) >= 10**digits - 0.5:  # 129, and not 1.3e+02
        return f"{np.exp(log):.0f}"
    if abs(log) < 700 or log == -np.inf:
        return f"{np.exp(log):.{digits}g}"
    if abs(log) > 1e9:  # the logarithm no longer pins down the leading digits
        return f"exp({log:.{digits}g})"
    exponent, rest = divmod(log / np.log(10), 1)
    mantissa, carry = f"{10**rest:.{digits - 1}e}".split("e")  # 9.999 rounds up to the next power
    return f"{float(mantissa):g}e{exponent + int(carry):+.0f}"


def rounded(value: float) -> str:
    """Three digits of a number that is not negative: 4629, and not 4.63e+03."""
    return from_log(np.log(value)) if value else "0"


def _as_tex(number: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", number).replace("exp", r"\exp")


def tex_of_log(log: float) -> str:
    return _as_tex(from_log(log))


def tex(value: float) -> str:
    return _as_tex(rounded(value))


def _similarity(sigma: float, local: str = "gaussian") -> str:
    fraction = (
        rf"{{{_GAP}}}{{{tex(sigma)}}}"
        if local == "laplace"
        else rf"{{{_GAP}^2}}{{2\,({tex(sigma)})^2}}"
    )
    return rf"\exp\Big(-\frac{fraction}\Big)"


def local_kernel(kernel: GA) -> list[str]:
    g = "g" if kernel.T is None else r"\omega g"
    kappa = rf"\frac{{{g}}}{{2-{g}}}"
    kappa = kappa if kernel.lam == 1 else rf"\Big({kappa}\Big)^{{{kernel.lam:g}}}"
    band = [rf"\omega=\max\Big(0,\,1-\frac{{|i-j|}}{{{kernel.T}}}\Big)"] if kernel.T else []
    return [rf"\kappa(i,j)={kappa}", f"g={_similarity(kernel.sigma, kernel.local)}", *band]


def ga(kernel: GA) -> list[str]:
    return [r"k=\sum_\text{paths}\ \prod_\text{cells}\kappa(i,j)", *local_kernel(kernel)]


def dtw(kernel: DTW) -> list[str]:
    return [rf"k=\exp\Big(-\min_\text{{paths}}\sum_\text{{cells}}{_GAP}^2\Big)"]


def dtak(kernel: DTAK) -> list[str]:
    return [rf"k=\max_\text{{paths}}\sum_\text{{cells}}{_similarity(kernel.sigma)}"]
