"""The paper's experiment: Figures 3 and 4."""

from collections.abc import Hashable

import streamlit as st

from gak.datasets import BUNDLED
from gak.figures import results
from gak.learn.assessment.experiment import summarise
from gak.pages.classify.models import require_classes
from gak.pages.compare.experiment import BANDS, KERNELS, TIMES, start, table
from gak.ui import controls, session, shell, show, state
from gak.ui.calls import Call, Run, result, watch
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet, bundled

QUICK_SERIES = 150
MODES = {
    "quick": f"Quick: up to {QUICK_SERIES} series, once",
    "full": "The paper's protocol: three repeats",
}
REPEATS = {"quick": 1, "full": 3}
MOST_SERIES = {"quick": QUICK_SERIES, "full": MAX_SERIES_USED}
FORMATS = {"error %": "%.1f", "± SD": "%.1f", "sigma": "%.3g", "temperature": "%.3g"}

page = shell.Page(
    "Compare",
    "The paper's experiment: cut the set in three, tune each kernel on one third, and test it on "
    "the other two.",
    sidebar="set",
)


def choose(loaded: LoadedSet) -> tuple[str, list[LoadedSet]]:
    """Draw the controls, and return the mode and the sets to run."""
    left, right = st.columns(2, vertical_alignment="bottom")
    with left:
        mode = controls.choice("mode", "Mode", MODES, wrap=True)
    with right:
        shown = list(state.get("also"))
        also = controls.bound(
            st.multiselect, "also", "More sets to run", list(BUNDLED), shown=shown, read=tuple
        )
    return mode, [loaded, *(bundled(name) for name in also if name != loaded.data.name)]


def run_button(sets: list[LoadedSet], mode: str) -> None:
    comparisons = session.work().comparisons
    pairs = [(whole, whole.sample(MOST_SERIES[mode])) for whole in sets]

    def start_all() -> None:
        for whole, sample in pairs:
            comparisons[whole.call.key, REPEATS[mode]] = start(sample, REPEATS[mode])

    is_busy = any(run.is_running for run in comparisons.values())
    sizes = ", ".join(f"{sample.count:,} of {whole.count:,}" for whole, sample in pairs)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Run", type="primary", on_click=start_all, disabled=is_busy)
        st.caption(f"Series used: {sizes}.")


def runs_to_show(keys: list[Hashable], chosen_repeats: int) -> tuple[list[Run], int]:
    """The runs of one mode, and its repeats.

    What is running shows whatever is chosen. Otherwise the runs of the sets with these keys show,
    in the chosen mode if they have any.
    """
    comparisons = session.work().comparisons
    running = [repeats for (_, repeats), run in comparisons.items() if run.is_running]
    for shown in (*running, chosen_repeats, *REPEATS.values()):
        runs = [
            run
            for (key, repeats), run in comparisons.items()
            if repeats == shown and (key in keys or run.is_running)
        ]
        if runs:
            return runs, shown
    return [], chosen_repeats


def status(runs: list[Run]) -> None:
    with st.container():  # so that the figures keep their places as the bars come and go
        watch([run for run in runs if run.is_running], "cancel")
        for run in runs:
            if run.is_cancelled:
                steps = f"{len(run.results)} of {len(run.calls)} steps"
                st.caption(f"{run.title} was cancelled after {steps}.")
            elif run.error:
                st.error(f"{run.title}: {show.escape_markdown(run.error)}")


def figure_3(rows: Call, repeats: int) -> None:
    mode = "quick mode" if repeats == 1 else "three repeats"
    st.subheader(f"Figure 3: error by kernel ({mode})", anchor=False)
    summary = summarise(result(rows))
    show.picture(results.errors_by_kernel(summary), "figure_3", "Test error by kernel and set")
    formats = {name: st.column_config.NumberColumn(format=each) for name, each in FORMATS.items()}
    # The first rows to arrive have the shortest names, and would set the width.
    formats["kernel"] = st.column_config.TextColumn(width=90)
    show.table("figure_3", summary, column_config=formats, placeholder="")
    st.caption(
        "The parameters are the medians of those chosen. A ridge mends a Gram matrix with "
        "negative eigenvalues."
    )
    show.numbers("figure_3", rows)


def figure_4(bands: Call, times: Call | None) -> None:
    st.subheader("Figure 4: TGA against its band", anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        errors = result(bands).groupby(["set", "T"], sort=False, as_index=False)["error"].mean()
        errors["error"] *= 100
        figure = results.against_band(errors, "error", "test error, %")
        show.picture(figure, "figure_4_error", "TGA's error against T")
        show.numbers("figure_4_error", bands)
    if times:
        with right:
            figure = results.against_band(result(times), "microseconds", "time for one pair, µs")
            show.picture(figure, "figure_4_time", "TGA's time against T")
            title = "Numbers, as timed on this server"
            show.numbers("figure_4_time", times, title=title, repeatable=False)


@page.tab("Experiment")
def experiment(loaded: LoadedSet) -> None:
    require_classes(loaded.data)
    mode, sets = choose(loaded)
    run_button(sets, mode)
    runs, repeats = runs_to_show([each.call.key for each in sets], REPEATS[mode])
    status(runs)
    kernels = table(runs, KERNELS)
    if kernels:
        figure_3(kernels, repeats)
    bands = table(runs, BANDS)
    if bands:
        figure_4(bands, table(runs, TIMES))

    if runs:
        explanation()
    else:
        contestants()


def contestants() -> None:
    """Who takes part, without a hint of who wins."""
    st.markdown(
        "**Which of these do you expect to make the fewest errors?** Decide, then press Run.\n\n"
        "- **GA** adds up all alignments of two series. **TGA** adds up only those within a band.\n"
        "- **Tempered** GA has one more parameter, which makes all series more alike.\n"
        "- **DTW** scores the best alignment alone, and **SC** the best one within a band.\n"
        "- **DTAK** takes the alignment with the greatest sum of similarities.\n"
        "- **1-NN DTW** uses no SVM, and gives each series the class of its nearest neighbour.\n"
        "- **Automatic** is the Classify page's model: GA on several views of each series."
    )


def explanation() -> None:
    with st.expander("Why may the paper's ranking not hold?"):
        st.markdown(
            "The paper finds GA and TGA ahead, and the DTW kernel poor. On JapaneseVowels and "
            "Libras we measure the reverse, for two reasons.\n\n"
            "- **GA has one σ for two jobs.** A small σ tells series apart best, but it also "
            "pushes the Gram matrix towards the identity. DTW has a separate temperature for that. "
            "*Tempered* GA gets one too.\n"
            "- **A band cannot bridge unequal lengths.** TGA is 0 for every pair whose lengths "
            "differ by T or more. It is close to 0 well before that, because each cell off the "
            "diagonal weighs less than 1.\n\n"
            "What does hold: the kernels built on DTW usually need a ridge, and GA and TGA never "
            "do. *1-NN DTW*, the nearest neighbour under DTW, is the usual yardstick. *Automatic* "
            "is the classifier that the Classify page offers first: GA on several views of each "
            "series."
        )


if __name__ == "__main__":
    page.show()
