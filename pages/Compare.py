"""The paper's experiment: Figures 3 and 4."""

import streamlit as st

from gak.datasets import BUNDLED
from gak.figures import results
from gak.learn.experiment import METHODS, figure_4_bands, summarise
from gak.ui import controls, shell, show, state
from gak.ui.jobs import Watch, table
from gak.ui.lab import MOST_WHOLE, Lab, bundled

QUICK_SERIES = 150
MODES = {"quick": f"Quick: up to {QUICK_SERIES} series, once", "full": "The paper's protocol: three repeats"}


def figures(labs: list[Lab], watches: list[Watch], repeats: int, was_running: bool) -> None:
    if was_running and not any(watch.running for watch in watches):
        st.rerun()
    for lab, watch in zip(labs, watches, strict=True):
        name = show.plain(lab.data.name)
        if watch.error:
            st.error(f"{name}: {show.plain(watch.error)}")
        elif watch.running:
            st.progress(
                len(watch.rows) / watch.size,
                f"{name}: {'running' if watch.rows else 'starting, or waiting for a turn'}",
            )
        elif len(watch.rows) < watch.size:
            st.caption(f"{name} was cancelled after {len(watch.rows)} of {watch.size} steps.")

    def code(call: str) -> str | None:
        """A run that is not complete has no code, as the code would give more rows."""
        lines = "".join(f"{lab.code}\ntables += {call.format(bands=figure_4_bands(lab.data))}\n" for lab in labs)
        return (
            f"tables = []\n{lines}numbers = pd.concat(tables)" if all(len(w.rows) == w.size for w in watches) else None
        )

    rows, bands, times = (table(watches, part) for part in ("kernels", "bands", "times"))
    if len(rows):
        st.subheader("Figure 3: error by kernel" + (" (quick mode)" if repeats == 1 else ""), anchor=False)
        summary = summarise(rows)
        show.picture(results.errors_by_kernel(summary), "figure_3", "Test error by kernel and set")
        formats = {name: st.column_config.NumberColumn(format="%.1f") for name in ("error %", "± SD")}
        formats |= {name: st.column_config.NumberColumn(format="%.3g") for name in ("sigma", "temperature")}
        st.dataframe(summary, hide_index=True, column_config=formats, placeholder="")
        st.caption(
            "The parameters are the medians of those chosen. A ridge mends a Gram matrix with negative eigenvalues."
        )
        show.numbers("figure_3", rows, code(f"[gak.compare(data, kernels={METHODS}, repeats={repeats})]"))
    if len(bands):
        st.subheader("Figure 4: TGA against its band", anchor=False)
        left, right = st.columns(2, gap="medium")
        with left:
            errors = bands.groupby(["set", "T"], sort=False, as_index=False)["error"].mean()
            figure = results.against_band(errors.assign(error=100 * errors["error"]), "error", "test error, %")
            show.picture(figure, "figure_4_error", "TGA's error against T")
            call = f"[gak.compare(data, kernels=['TGA'], T=T, repeats={repeats}) for T in {{bands}}]"
            show.numbers("figure_4_error", bands, code(call))
        with right:
            figure = results.against_band(times, "microseconds", "time for one pair, µs")
            show.picture(figure, "figure_4_time", "TGA's time against T")
            show.numbers("figure_4_time", times, None, "Numbers, as timed on this server")


def experiment(lab: Lab) -> None:
    left, right = st.columns(2, vertical_alignment="bottom")
    with left:
        mode = controls.choice("mode", "Mode", MODES, wrap=True)
    with right:
        also = controls.bound(
            st.multiselect, "also", "More sets to run", list(BUNDLED), shown=list(state.get("also")), read=tuple
        )
    chosen = [lab, *(bundled(name) for name in also if name != lab.data.name)]
    repeats, most = (1, QUICK_SERIES) if mode == "quick" else (3, MOST_WHOLE)
    labs = [each.sample(most) for each in chosen]
    held: dict[object, Watch] = st.session_state.setdefault("watches", {})

    def start() -> None:
        for each in labs:
            held[each.key, mode] = Watch(each.key, each.data, repeats)

    def cancel() -> None:
        for watch in held.values():
            watch.cancel()

    busy = any(watch.running for watch in held.values())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Run", type="primary", on_click=start, disabled=busy)
        st.button("Cancel", on_click=cancel, disabled=not busy)
        sizes = ", ".join(f"{each.count:,} of {whole.count:,}" for each, whole in zip(labs, chosen, strict=True))
        st.caption(f"Series used: {sizes}. The run goes on if you look at other pages.")
    started = [each for each in labs if (each.key, mode) in held]
    watches = [held[each.key, mode] for each in started]
    running = any(watch.running for watch in watches)
    st.fragment(figures, run_every=1 if running else None)(started, watches, repeats, running)
    with st.expander("Why may the paper's ranking not hold?", expanded=not started):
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


shell.page(
    "Compare",
    "Which kernel wins?",
    "The paper's experiment: cut the set in three, tune each kernel on one third, and test it on the other two.",
    {"Experiment": experiment},
    sidebar="set",
)
