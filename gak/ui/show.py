"""How pages show things: figures with their numbers and code, formulas, and users' text."""

import re
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import streamlit as st

from gak.datasets import csv_bytes
from gak.figures.pair import from_log
from gak.figures.style import X_COLOUR, Y_COLOUR, Figure
from gak.kernels import GA, Kernel
from gak.ui.cache import Halt
from gak.ui.lab import Lab

_IMPORTS = {
    "replace(": "from dataclasses import replace",
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "confusion_matrix(": "from sklearn.metrics import confusion_matrix",
    "cross_val_score(": "from sklearn.model_selection import cross_val_score",
    "train_test_split(": "from sklearn.model_selection import train_test_split",
    "gak.": "import gak",
}
_TOOLBAR = {"displaylogo": False, "modeBarButtons": [["toImage", "zoom2d", "resetScale2d"]]}


def plain(text: object) -> str:
    """Users' text, kept as text where Streamlit reads Markdown."""
    # Emoji, arrows and links are found after the backslashes are gone, so an invisible joiner parts them.
    parted = re.sub(r"(?<=[:@<-])(?=\S)|(?<=www)(?=\.)", "\u2060", " ".join(str(text).split()), flags=re.IGNORECASE)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", parted)


def halt(reason: str) -> NoReturn:
    st.info(reason)
    raise Halt


def columns() -> Any:
    """The picture, and the column beside it."""
    return st.columns([13, 7], gap="medium")


def picture(figure: Figure, key: str, description: str) -> None:
    st.plotly_chart(figure, key=key, config=_TOOLBAR, alt=description)


def numbers(name: str, values: np.ndarray | pd.DataFrame, code: str | None, title: str = "Numbers and code") -> None:
    """Offer a figure's numbers, and the lines that leave the same in a variable `numbers`."""
    with st.expander(title, icon=":material/code:"):
        if code:
            imports = "".join(f"{line}\n" for use, line in _IMPORTS.items() if use in code)
            st.code(f"{imports}\n{code}", wrap_lines=True)
        download("Download the numbers", f"{name}.csv", lambda: csv_bytes(pd.DataFrame(values)))


def spectra_numbers(sample: Lab, kernels: dict[str, Kernel]) -> None:
    listed = "".join(f"    gak.{kernel},\n" for kernel in kernels.values())
    code = (
        f"{sample.code}\nkernels = [\n{listed}]\n"
        "numbers = np.transpose([gak.theory.spectrum(k(data.series)) for k in kernels])"
    )
    numbers("eigenvalues", pd.DataFrame({name: sample.spectrum(kernel) for name, kernel in kernels.items()}), code)


def download(label: str, file_name: str, content: Any) -> None:
    mime = "text/csv" if file_name.endswith(".csv") else None
    st.download_button(label, content, file_name, mime, key=file_name, on_click="ignore", icon=":material/download:")


def tex(value: float) -> str:
    return tex_of_log(np.log(value)) if value else "0"


def tex_of_log(log: float) -> str:
    """A number, given by its logarithm, for a formula."""
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", from_log(log)).replace("exp", r"\exp")


def formula(*parts: str) -> None:
    """Equations side by side, which wrap on a phone. \\X and \\Y have the colours of x and y in the figures."""
    text = " &emsp;&emsp; ".join(rf"$\displaystyle {{{part}}}$" for part in parts)
    for name, shade in (("x", X_COLOUR), ("y", Y_COLOUR)):
        text = text.replace(f"\\{name.upper()}", rf"\textcolor{{{shade}}}{{{name}}}")
    st.markdown(text)


def local_kernel_formula(kernel: GA) -> list[str]:
    sigma, gap = tex(kernel.sigma), r"\lVert \X_i-\Y_j\rVert"
    exponent = rf"\frac{{{gap}}}{{{sigma}}}" if kernel.local == "laplace" else rf"\frac{{{gap}^2}}{{2\,({sigma})^2}}"
    g = "g" if kernel.T is None else r"\omega g"
    kappa = rf"\frac{{{g}}}{{2-{g}}}"
    kappa = kappa if kernel.lam == 1 else rf"\Big({kappa}\Big)^{{{kernel.lam:g}}}"
    band = [rf"\omega=\max\Big(0,\,1-\frac{{|i-j|}}{{{kernel.T}}}\Big)"] if kernel.T else []
    return [rf"\kappa(i,j)={kappa}", rf"g=\exp\Big(-{exponent}\Big)", *band]


def erratum(text: str) -> None:
    st.caption(f"**The paper differs.** {text}")


def sample_label(sample: Lab, lab: Lab) -> None:
    if sample is not lab:
        kind = "random" if lab.data.labels is None else "stratified"
        st.caption(f"Showing a {kind} sample: {sample.count:,} of the {lab.count:,} series.")
