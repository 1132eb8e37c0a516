"""The chosen set and kernel: from the state to data, Gram matrices and the code that reproduces them."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import streamlit as st

import gak
from gak.datasets import SHAPES, Dataset, digest
from gak.engine.block import lengths_of
from gak.engine.gram import pair_cost
from gak.heuristics import median_distance, median_length, median_log
from gak.kernels import Kernel, log_normalised, temper
from gak.theory import spectrum
from gak.ui import state
from gak.ui.cache import compute

LIVE_COST = 5e8  # a Gram matrix that keeps up with a slider
MOST_LIVE = 700
MOST_WHOLE = 3000


@dataclass(frozen=True)
class Lab:
    data: Dataset
    key: Hashable  # stands for the data in the cache
    code: str  # the lines that make `data`
    distance: float  # G and L. A sample keeps the whole set's, so that σ means the same on every page.
    length: float

    @classmethod
    def of(cls, data: Dataset, code: str) -> "Lab":
        return cls(data, digest(data), code, median_distance(data.series), median_length(data.series))

    @cached_property
    def lengths(self) -> np.ndarray:
        return lengths_of(self.data.series)

    @property
    def count(self) -> int:
        return len(self.data.series)

    @property
    def channels(self) -> int:
        return self.data.series[0].shape[1]

    def sigma(self, kind: str = "GA") -> float:
        """The heuristic σ. Table 2 measures DTAK's by G alone."""
        return self.distance * (1 if kind == "DTAK" else self.length**0.5)

    def ga(self) -> gak.GA:
        get = state.get
        return gak.GA(get("sigma") * self.sigma(), T=get("T"), lam=get("lam"), local=get("local"))

    def kernel(self) -> Kernel:
        """The sidebar's kernel, with its temperature measured on this set."""
        kind, factor = state.get("kernel"), state.get("temperature")
        if kind == "GA":
            return self.tempered(self.ga(), factor) if factor else self.ga()
        base = gak.DTW(T=state.get("T")) if kind == "DTW" else gak.DTAK(state.get("sigma") * self.sigma(kind))
        return self.tempered(base, factor or 1)

    def tempered(self, base: Kernel, factor: float = 1) -> Kernel:
        return replace(base, temperature=factor * median_log(base, self._logs(base)))

    def cost(self, T: int | None = None) -> float:
        """That of the Gram matrix."""
        return self.count * (self.count + 1) / 2 * pair_cost(self.lengths.mean(), self.lengths.mean(), self.channels, T)

    def _logs(self, base: Kernel) -> np.ndarray:
        return compute(
            "Computing the Gram matrix",
            (self.key, base),
            lambda progress: log_normalised(base, self.data.series, progress=progress),
            self.cost(getattr(base, "T", None)),
        )

    def gram(self, kernel: Kernel) -> np.ndarray:
        return temper(self._logs(replace(kernel, temperature=1.0)), kernel.temperature)

    def spectrum(self, kernel: Kernel) -> np.ndarray:
        gram = self.gram(kernel)
        return compute("Finding the eigenvalues", (self.key, kernel), lambda _: spectrum(gram))

    def sample(self, count: int) -> "Lab":
        if count >= self.count:
            return self
        data = compute("Sampling", (self.key, self.data.name, count), lambda _: self.data.sample(count))
        return replace(self, data=data, key=(self.key, count), code=f"{self.code}\ndata = data.sample({count})")

    def live_sample(self, matrices: int = 1, most: int = MOST_LIVE) -> "Lab":
        """As many series as let this many Gram matrices follow a slider."""
        return self.sample(min(most, max(4, int(self.count * math.sqrt(LIVE_COST / matrices / self.cost())))))


def preparation() -> list[tuple[str, tuple[Any, ...]]]:
    """The Dataset methods that the Data page has switched on, with their arguments."""
    steps = {"distinct": "deduplicate", "keep": "sample", "resample": "resample", "znorm": "z_normalise"}
    chosen = ((method, state.get(name)) for name, method in steps.items())
    return [(method, () if value is True else (value,)) for method, value in chosen if value]


def prepared(data: Dataset, steps: list[tuple[str, tuple[Any, ...]]]) -> tuple[Dataset, str]:
    """The data after these steps, and the calls as code."""
    for method, arguments in steps:
        data = getattr(data, method)(*arguments)
    return data, "".join(f".{method}({', '.join(map(repr, arguments))})" for method, arguments in steps)


def _open(source: str, identity: str, make: Callable[[], Dataset], steps: list[Any]) -> Lab:
    def work(progress: Any) -> Lab:
        data, calls = prepared(make(), steps)
        return Lab.of(data, f"data = {source}{calls}")

    # An upload, with its name and ids, stays out of the cache that visitors share.
    return work(None) if identity else compute("Opening the set", (source, tuple(steps)), work)


def bundled(name: str) -> Lab:
    return _open(f"gak.load({name!r})", "", lambda: gak.load(name), [])


def chosen() -> Lab:
    """The visitor's set. The session holds on to it, so that one too large for the cache is read once."""
    name, steps, identity = state.get("set"), preparation(), ""
    make: Callable[[], Dataset]
    if name == state.UPLOAD:
        upload = st.session_state[state.UPLOAD]
        source, identity, make = upload.source, upload.digest, lambda: upload.data
    elif name in SHAPES:
        recipe = {option: state.get(option) for option in ("n", "length", "noise", "seed")}
        source = f"gak.generate({name!r}, {', '.join(f'{option}={value}' for option, value in recipe.items())})"
        make = partial(gak.generate, name, **recipe)
    else:
        source = f"gak.load({name!r}{', interpolate=True' if state.get('interpolate') else ''})"
        make = partial(gak.load, name, interpolate=state.get("interpolate"))
    with st.empty():  # with or without a progress bar, the figures below keep their places
        if st.session_state.get("lab", [None])[0] != (source, identity, steps):
            st.session_state["lab"] = (source, identity, steps), _open(source, identity, make, steps)
    return st.session_state["lab"][1]
