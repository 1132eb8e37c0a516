"""The paper's experiment: Figures 3 and 4."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import gak
from gak.datasets import BUNDLED
from gak.figures import results
from gak.learn.experiment import METHODS, band_times, figure_4_bands, summarise
from gak.ui import controls, jobs, shell, show, state
from gak.ui.call import Call
from gak.ui.compute import result
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet, bundled

QUICK_SERIES = 150
MODES = {"quick": f"Quick: up to {QUICK_SERIES} series, once", "full": "The paper's protocol: three repeats"}

page = shell.Page(
    "Compare",
    "Which kernel wins?",
    "The paper's experiment: cut the set in three, tune each kernel on one third, and test it on the other two.",
    sidebar="set",
)


@dataclass
class Experiment:
    """A visitor's latest run. Cancelling lets go of the job, and keeps the results so far."""

    parts: dict[str, list[Call]]
    title: str
    job: jobs.Job | None
    results: dict[Any, pd.DataFrame]

    @property
    def running(self) -> bool:
        return self.job is not None and not self.job.run.ended.is_set()

    def cancel(self) -> None:
        self.job, self.results = None, self.results.copy()

    def table(self, part: str) -> Call | None:
        finished = [call.holding(self.results[call.key]) for call in self.parts[part] if call.key in self.results]
        return Call(pd.concat, finished, ignore_index=True) if finished else None


def start(sets: list[LoadedSet], repeats: int) -> None:
    parts: dict[str, list[Call]] = {"kernels": [], "bands": [], "times": []}
    for each in sets:
        compare = partial(Call, gak.compare, each.call, repeats=repeats)
        parts["kernels"] += [compare(kernels=[method]) for method in METHODS]
        parts["bands"] += [compare(kernels=["TGA"], T=T) for T in figure_4_bands(each.data)]
        parts["times"] += [Call(band_times, each.call)]
    job = jobs.start([call for calls in parts.values() for call in calls], result)
    title = "Figure 3: error by kernel" + (" (quick mode)" if repeats == 1 else "")
    st.session_state["experiment"] = Experiment(parts, title, job, job.run.results)


def figures(latest: Experiment, was_running: bool) -> None:
    if was_running and not latest.running:
        st.rerun()
    if latest.job is None:
        st.caption(
            f"The run was cancelled after {len(latest.results)} of {sum(map(len, latest.parts.values()))} steps."
        )
    elif latest.job.run.error:
        st.error(show.escape_markdown(latest.job.run.error))
    elif latest.running:
        st.progress(latest.job.run.done, "Running" if latest.job.run.done else "Starting, or waiting for a turn")

    if rows := latest.table("kernels"):
        st.subheader(latest.title, anchor=False)
        summary = summarise(result(rows))
        show.picture(results.errors_by_kernel(summary), "figure_3", "Test error by kernel and set")
        formats = {name: st.column_config.NumberColumn(format="%.1f") for name in ("error %", "± SD")}
        formats |= {name: st.column_config.NumberColumn(format="%.3g") for name in ("sigma", "temperature")}
        st.dataframe(summary, hide_index=True, column_config=formats, placeholder="")
        st.caption(
            "The parameters are the medians of those chosen. A ridge mends a Gram matrix with negative eigenvalues."
        )
        show.numbers("figure_3", rows)
    if bands := latest.table("bands"):
        st.subheader("Figure 4: TGA against its band", anchor=False)
        left, right = st.columns(2, gap="medium")
        with left:
            errors = result(bands).groupby(["set", "T"], sort=False, as_index=False)["error"].mean()
            figure = results.against_band(errors.assign(error=100 * errors["error"]), "error", "test error, %")
            show.picture(figure, "figure_4_error", "TGA's error against T")
            show.numbers("figure_4_error", bands)
        if times := latest.table("times"):
            with right:
                figure = results.against_band(result(times), "microseconds", "time for one pair, µs")
                show.picture(figure, "figure_4_time", "TGA's time against T")
                show.numbers("figure_4_time", times, "Numbers, as timed on this server", repeatable=False)


@page.view("Experiment")
def experiment(loaded: LoadedSet) -> None:
    left, right = st.columns(2, vertical_alignment="bottom")
    with left:
        mode = controls.choice("mode", "Mode", MODES, wrap=True)
    with right:
        also = controls.bound(
            st.multiselect, "also", "More sets to run", list(BUNDLED), shown=list(state.get("also")), read=tuple
        )
    chosen = [loaded, *(bundled(name) for name in also if name != loaded.data.name)]
    repeats, most = (1, QUICK_SERIES) if mode == "quick" else (3, MAX_SERIES_USED)
    samples = [each.sample(most) for each in chosen]
    latest: Experiment | None = st.session_state.get("experiment")
    running = latest is not None and latest.running
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Run", type="primary", on_click=start, args=(samples, repeats), disabled=running)
        st.button("Cancel", on_click=latest.cancel if latest else None, disabled=not running)
        sizes = ", ".join(f"{each.count:,} of {whole.count:,}" for each, whole in zip(samples, chosen, strict=True))
        st.caption(f"Series used: {sizes}. The run goes on if you look at other pages.")
    if latest:
        st.fragment(figures, run_every=1 if running else None)(latest, running)
    with st.expander("Why may the paper's ranking not hold?", expanded=not latest):
        st.markdown(
            "The paper finds GA and TGA ahead, and the DTW kernel poor. On JapaneseVowels and Libras we measure the "
            "reverse, for two reasons.\n\n"
            "- **GA has one σ for two jobs.** A small σ tells series apart best, but it also pushes the Gram matrix "
            "towards the identity. DTW has a separate temperature for that. *Tempered* GA gets one too.\n"
            "- **A band cannot bridge unequal lengths.** TGA is 0 for every pair whose lengths differ by T or more. "
            "It is close to 0 well before that, because each cell off the diagonal weighs less than 1.\n\n"
            "What does hold: the kernels built on DTW usually need a ridge, and GA and TGA never do. "
            "*1-NN DTW*, the nearest neighbour under DTW, is the usual yardstick."
        )


if __name__ == "__main__":
    page.show()
