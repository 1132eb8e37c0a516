"""The paper's experiment: Figures 3 and 4."""

from functools import partial

import pandas as pd
import streamlit as st

import gak
from gak.datasets import BUNDLED
from gak.figures import results
from gak.learn.experiment import METHODS, band_times, figure_4_bands, summarise
from gak.pages.classify.models import require_classes
from gak.ui import controls, shell, show, state
from gak.ui.calls import Call, jobs, result
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet, bundled

QUICK_SERIES = 150
MODES = {
    "quick": f"Quick: up to {QUICK_SERIES} series, once",
    "full": "The paper's protocol: three repeats",
}

page = shell.Page(
    "Compare",
    "The paper's experiment: cut the set in three, tune each kernel on one third, and test it on the other two.",
    sidebar="set",
)


class Run:
    """The experiment on one set. Cancelling lets go of its job, and keeps the results so far."""

    def __init__(self, loaded: LoadedSet, repeats: int) -> None:
        self.repeats = repeats
        compare = partial(Call, gak.compare, loaded.call, repeats=repeats)
        self.calls = {
            "kernels": [compare(kernels=[method]) for method in METHODS],
            "bands": [compare(kernels=["TGA"], T=T) for T in figure_4_bands(loaded.data)],
            "times": [Call(band_times, loaded.call)],
        }
        handle = jobs.start(
            [call for calls in self.calls.values() for call in calls], result, "Compare"
        )
        self.handle: jobs.Handle | None = handle
        self.name, self.job, self.results = (
            show.escape_markdown(loaded.data.name),
            handle.job,
            handle.job.results,
        )

    @property
    def running(self) -> bool:
        return self.handle is not None and not self.job.ended.is_set()

    def cancel(self) -> None:
        if self.running:
            self.handle, self.results = None, self.results.copy()


def table(runs: list[Run], part: str) -> Call | None:
    done = [
        call.with_value(run.results[call.key])
        for run in runs
        for call in run.calls[part]
        if call.key in run.results
    ]
    return Call(pd.concat, done, ignore_index=True) if done else None


def figures(runs: list[Run], was_running: bool) -> None:
    if was_running and not any(run.running for run in runs):
        st.rerun()
    for run in runs:
        if run.handle is None:
            st.caption(
                f"{run.name} was cancelled after {len(run.results)} of {len(run.job.keys)} steps."
            )
        elif run.running:
            st.progress(
                run.job.done,
                f"{run.name}: {'running' if run.job.process else 'waiting for a turn'}",
            )
        elif run.job.error:
            st.error(f"{run.name}: {show.escape_markdown(run.job.error)}")

    if rows := table(runs, "kernels"):
        st.subheader(
            "Figure 3: error by kernel"
            + (" (quick mode)" if runs[0].repeats == 1 else " (three repeats)"),
            anchor=False,
        )
        summary = summarise(result(rows))
        show.picture(results.errors_by_kernel(summary), "figure_3", "Test error by kernel and set")
        formats = {
            name: st.column_config.NumberColumn(format="%.1f") for name in ("error %", "± SD")
        }
        formats |= {
            name: st.column_config.NumberColumn(format="%.3g") for name in ("sigma", "temperature")
        }
        show.table("figure_3", summary, column_config=formats, placeholder="")
        st.caption(
            "The parameters are the medians of those chosen. A ridge mends a Gram matrix with negative eigenvalues."
        )
        show.numbers("figure_3", rows)
    if bands := table(runs, "bands"):
        st.subheader("Figure 4: TGA against its band", anchor=False)
        left, right = st.columns(2, gap="medium")
        with left:
            errors = result(bands).groupby(["set", "T"], sort=False, as_index=False)["error"].mean()
            figure = results.against_band(
                errors.assign(error=100 * errors["error"]), "error", "test error, %"
            )
            show.picture(figure, "figure_4_error", "TGA's error against T")
            show.numbers("figure_4_error", bands)
        if times := table(runs, "times"):
            with right:
                figure = results.against_band(
                    result(times), "microseconds", "time for one pair, µs"
                )
                show.picture(figure, "figure_4_time", "TGA's time against T")
                show.numbers(
                    "figure_4_time",
                    times,
                    title="Numbers, as timed on this server",
                    repeatable=False,
                )


@page.tab("Experiment")
def experiment(loaded: LoadedSet) -> None:
    require_classes(loaded.data)
    left, right = st.columns(2, vertical_alignment="bottom")
    with left:
        mode = controls.choice("mode", "Mode", MODES, wrap=True)
    with right:
        also = controls.bound(
            st.multiselect,
            "also",
            "More sets to run",
            list(BUNDLED),
            shown=list(state.get("also")),
            read=tuple,
        )
    chosen = [loaded, *(bundled(name) for name in also if name != loaded.data.name)]
    repeats, most = (1, QUICK_SERIES) if mode == "quick" else (3, MAX_SERIES_USED)
    samples = [each.sample(most) for each in chosen]
    held: dict[tuple[object, int], Run] = st.session_state.setdefault("runs", {})

    def start() -> None:
        for each, whole in zip(samples, chosen, strict=True):
            held[whole.call.key, repeats] = Run(each, repeats)

    def cancel() -> None:
        for run in held.values():
            run.cancel()

    busy = any(run.running for run in held.values())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Run", type="primary", on_click=start, disabled=busy)
        st.button("Cancel", on_click=cancel, disabled=not busy)
        sizes = ", ".join(
            f"{each.count:,} of {whole.count:,}"
            for each, whole in zip(samples, chosen, strict=True)
        )
        st.caption(f"Series used: {sizes}. The run goes on if you look at other pages, or reload.")
    # What is running shows whatever is chosen. Otherwise these sets' runs show, in this mode if there are any.
    shown = next((run.repeats for run in held.values() if run.running), None)
    keys = [whole.call.key for whole in chosen]
    shown = shown or next(
        (each for each in (repeats, 1, 3) if any((key, each) in held for key in keys)), None
    )
    runs = [
        run for (key, each), run in held.items() if each == shown and (key in keys or run.running)
    ]
    st.fragment(figures, run_every=1 if busy else None)(runs, busy)
    with st.expander("Why may the paper's ranking not hold?", expanded=not runs):
        st.markdown(
            "The paper finds GA and TGA ahead, and the DTW kernel poor. On JapaneseVowels and Libras we measure the "
            "reverse, for two reasons.\n\n"
            "- **GA has one σ for two jobs.** A small σ tells series apart best, but it also pushes the Gram matrix "
            "towards the identity. DTW has a separate temperature for that. *Tempered* GA gets one too.\n"
            "- **A band cannot bridge unequal lengths.** TGA is 0 for every pair whose lengths differ by T or more. "
            "It is close to 0 well before that, because each cell off the diagonal weighs less than 1.\n\n"
            "What does hold: the kernels built on DTW usually need a ridge, and GA and TGA never do. "
            "*1-NN DTW*, the nearest neighbour under DTW, is the usual yardstick. *Automatic* is the classifier "
            "that the Classify page offers first: GA on several views of each series."
        )


if __name__ == "__main__":
    page.show()
