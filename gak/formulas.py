"""The kernels' formulas in TeX, with their values filled in. \\X and \\Y are the two series."""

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
    """A number such as 1.5e-07 or exp(2e+10), with its powers of ten written as TeX."""
    with_powers = re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", number)
    return with_powers.replace("exp", r"\exp")


def tex_of_log(log: float) -> str:
    return _as_tex(from_log(log))


def tex(value: float) -> str:
    return _as_tex(rounded(value))


def _fraction(numerator: str, denominator: str) -> str:
    return r"\frac{" + numerator + "}{" + denominator + "}"


def _similarity(sigma: float, local: str = "gaussian") -> str:
    """g, the similarity of two points."""
    if local == "laplace":
        exponent = _fraction(_GAP, tex(sigma))
    else:
        exponent = _fraction(f"{_GAP}^2", rf"2\,({tex(sigma)})^2")
    return rf"\exp\Big(-{exponent}\Big)"


def local_kernel(kernel: GA) -> list[str]:
    """The equations of κ, of g and, where there is a band, of its weight ω."""
    g = "g" if kernel.T is None else r"\omega g"
    kappa = _fraction(g, f"2-{g}")
    if kernel.lam != 1:
        kappa = rf"\Big({kappa}\Big)^{{{kernel.lam:g}}}"
    equations = [rf"\kappa(i,j)={kappa}", f"g={_similarity(kernel.sigma, kernel.local)}"]
    if kernel.T is not None:
        offset = _fraction("|i-j|", str(kernel.T))
        equations.append(rf"\omega=\max\Big(0,\,1-{offset}\Big)")
    return equations


def ga(kernel: GA) -> list[str]:
    return [r"k=\sum_\text{paths}\ \prod_\text{cells}\kappa(i,j)", *local_kernel(kernel)]


def dtw(kernel: DTW) -> list[str]:
    return [rf"k=\exp\Big(-\min_\text{{paths}}\sum_\text{{cells}}{_GAP}^2\Big)"]


def dtak(kernel: DTAK) -> list[str]:
    return [rf"k=\max_\text{{paths}}\sum_\text{{cells}}{_similarity(kernel.sigma)}"]
