"""The chosen set and kernel: from the state to data, and to the calls that pages make on it."""

import math
from collections.abc import Iterable
from copy import copy
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.datasets import SHAPES, Dataset, digest, sample_indices, series_names
from gak.drawing.drawings import Drawings
from gak.engine.block import lengths_of
from gak.families import FAMILIES
from gak.figures.curves import Curve, TimeAxis
from gak.heuristics import Scales
from gak.kernels import AlignmentKernel
from gak.speech.words import Words
from gak.ui import session, state
from gak.ui.calls import Call, result
from gak.ui.corrections import Corrections

LIVE_COST = 5e8  # a Gram matrix that keeps up with a slider
MAX_LIVE_SERIES = 700
MAX_SERIES_USED = 3000  # even "the whole set" is sampled beyond this


@dataclass(frozen=True)
class LoadedSet:
    """A set, as a tab gets it.

    call: makes `data`, and stands for it in other calls.
    scales: a part keeps those of the whole set, so that σ means the same on every page.
    names: of its series, as the whole set has them.
    """

    data: Dataset
    call: Call
    scales: Scales
    names: np.ndarray

    @classmethod
    def of(cls, call: Call) -> "LoadedSet":
        data = result(call)
        scales = result(Call(Scales.of, call.series).cached("Measuring the set"))
        return cls(data, call, scales, series_names(data))

    def part(self, call: Call, positions: np.ndarray) -> "LoadedSet":
        """`call` makes the set of the series at these positions."""
        return LoadedSet(result(call), call, self.scales, self.names[positions])

    def listing(self, **columns: Any) -> pd.DataFrame:
        """A row for each series: its id, its class if it has one, and these."""
        classes = {} if self.data.labels is None else {"class": self.data.labels}
        return pd.DataFrame({"id": self.names} | classes | columns)

    @cached_property
    def lengths(self) -> np.ndarray:
        return lengths_of(self.data.series)

    @cached_property
    def time_axis(self) -> TimeAxis:
        return TimeAxis.of(self.data)

    def curves(self, positions: Iterable[int]) -> list[Curve]:
        """The series at these positions, as figures take them."""
        return [self.time_axis.curve(self.data, at) for at in positions]

    @property
    def count(self) -> int:
        return len(self.data.series)

    @property
    def channels(self) -> int:
        return self.data.series[0].shape[1]

    @property
    def channel_names(self) -> list[str]:
        return list(self.data.channel_names or (f"channel {k + 1}" for k in range(self.channels)))

    def at_sliders(self, name: str = "GA", /, **changes: Any) -> Any:
        """A family's kernel with the sidebar's parameters, at temperature 1."""
        family = FAMILIES[name]
        values = {parameter: state.get(parameter) for parameter in family.parameters}
        sigma = state.get("sigma") * family.heuristic_sigma(self.scales)
        return family.make(**values | {"sigma": sigma, "temperature": 1.0} | changes)

    def kernel(self) -> AlignmentKernel:
        """The sidebar's kernel, with its temperature measured on this set."""
        if state.get("t"):
            return self.at_sliders(state.get("kernel"), temperature=state.get("t"))
        return self.tempered(state.get("kernel"), state.get("temperature"))

    def tempered(self, name: str, factor: float | None = None, **changes: Any) -> AlignmentKernel:
        """`at_sliders`, at a multiple of the heuristic temperature. None is the family's usual."""
        base = self.at_sliders(name, **changes)
        if factor is None and not FAMILIES[name].temperatures:
            return base
        heuristic = Call(gak.heuristic_temperature, base, self.call.series)
        heuristic.cached("Measuring the temperature", self.cost(base))
        return replace(base, temperature=(factor or 1) * result(heuristic))

    def sliders_at(self, kernel: Any) -> dict[str, Any]:
        """The parameters of `state` at which the sidebar gives this kernel."""
        name = type(kernel).__name__
        family = FAMILIES[name]
        values = asdict(kernel)
        if "sigma" in values:
            values["sigma"] /= family.heuristic_sigma(self.scales)
        is_plain = not family.temperatures and kernel.temperature == 1
        t = None if is_plain else kernel.temperature
        return values | {"kernel": name, "temperature": None, "t": t}

    def cost(self, kernel: gak.Kernel | None = None) -> float:
        """Roughly the nanoseconds that the Gram matrix takes, by default GA's with no band."""
        typical = self.data.series[np.abs(self.lengths - self.lengths.mean()).argmin()]
        pairs = self.count * (self.count + 1) / 2
        return pairs * (kernel or gak.GA(1)).cost(typical, typical)

    def gram(self, kernel: AlignmentKernel) -> Call:
        return Call(kernel, self.call.series).cached("Computing the Gram matrix", self.cost(kernel))

    def spectra(self, kernels: dict[str, AlignmentKernel]) -> Call:
        """A table with a column of eigenvalues for each kernel, by its name."""
        columns = {
            name: Call(gak.theory.spectrum, self.gram(kernel)).cached("Finding the eigenvalues")
            for name, kernel in kernels.items()
        }
        return Call(pd.DataFrame, columns)

    def sample(self, count: int) -> "LoadedSet":
        """At most this many series. It is this very object if that is all of them."""
        if count >= self.count:
            return self
        positions = result(Call(sample_indices, self.call, count).cached("Sampling"))
        return self.part(self.call.sample(count).named("sample").cached("Sampling"), positions)

    def live_sample(self, matrices: int = 1, most: int = MAX_LIVE_SERIES) -> "LoadedSet":
        """As many series as let this many Gram matrices follow a slider."""
        share = math.sqrt(LIVE_COST / matrices / self.cost())
        affordable = max(4, int(self.count * share))
        return self.sample(min(most, affordable))


def bundled(name: str) -> LoadedSet:
    return LoadedSet.of(Call(gak.load, name).named("data").cached("Opening the set"))


def as_saved(examples: Drawings | Words) -> Call:
    """The examples as a set, which a snippet reads from their saved file."""
    data = examples.dataset
    return Call(gak.load, examples.file_name).with_value(data, key=digest(data))


def drawings(which: Drawings) -> Call:
    """They lose their position and size, unless the Draw page's switch says that those count."""
    data = as_saved(which)
    return data if state.get("placed") else data.apply(gak.views.Centred())


def source() -> Call:
    """The visitor's set before any preparation."""
    name = state.get("set")
    work = session.work()
    if name == state.UPLOAD and work.upload:
        return work.upload
    if name == state.DRAWINGS:
        return drawings(work.drawings.examples)
    if name == state.WORDS:
        return as_saved(work.words.examples)
    if name in SHAPES:
        options = {option: state.get(option) for option in ("n", "length", "noise", "seed")}
        return Call(gak.generate, name, **options)
    if state.get("interpolate"):
        return Call(gak.load, name, interpolate=True)
    return Call(gak.load, name)


def numbered(data: gak.Dataset) -> gak.Dataset:
    """Without ids, each series gets its position, which then stays with it."""
    return data if data.ids is not None else replace(data, ids=np.arange(len(data.series)))


def uncorrected() -> Call:
    """After those of the Data page's steps that decide which series there are."""
    data = source()
    if state.get("window"):
        data = data.windows(state.get("window"), step=state.get("step"))
    if state.get("distinct") or state.get("keep"):
        data = Call(numbered, data)
    if state.get("distinct"):
        data = data.deduplicate()
    if state.get("keep"):
        data = data.sample(state.get("keep"))
    return data


def corrections() -> Corrections:
    return session.work().corrections.get(uncorrected().key, Corrections(_set_name()))


def idle_corrections() -> int:
    """How many the visitor made in this set when it was read or cut in another way."""
    key = uncorrected().key
    others = [each for other, each in session.work().corrections.items() if other != key]
    return sum(len(each.made) for each in others if each.set_name == _set_name())


def _set_name() -> str:
    upload = session.work().upload
    is_upload = upload and state.get("set") == state.UPLOAD
    return f"upload {session.work().uploads_so_far}" if is_upload else state.get("set")


def _prepared(made: Corrections) -> Call:
    data = made.applied_to(uncorrected())
    if state.get("resample"):
        data = data.resample(state.get("resample"))
    if state.get("znorm"):
        data = data.z_normalise()
    return data


def opened(made: Corrections) -> LoadedSet:
    """The visitor's set with these corrections."""
    return LoadedSet.of(copy(_prepared(made)).named("data").cached("Opening the set"))


def chosen() -> LoadedSet:
    """The visitor's set. The session holds it, so that one too large for the cache is read once."""
    made = corrections()
    here = session.current()
    with st.empty():
        if here.loaded is None or here.loaded.call.key != _prepared(made).key:
            here.loaded = None  # so that a set which fails to open leaves none
            here.loaded = opened(made)
    here.showing.uses_chosen_set = True
    return here.loaded
