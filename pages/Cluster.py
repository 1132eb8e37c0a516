"""A set without its labels: clusters, odd and similar series, and averages."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.datasets import csv_bytes, sample_indices
from gak.figures import clusters as figures
from gak.figures import results, sets
from gak.figures.style import class_words
from gak.formulas import rounded
from gak.learn.auto_clusterer import AVERAGED_MEMBERS, MAX_AVERAGED_POINTS
from gak.learn.automatic import fitting_cost
from gak.learn.averaging import averaging_sigma
from gak.learn.clustering import MAX_CHOSEN
from gak.learn.labelling import clusters, grounds, rand_index, verdict
from gak.pages.classify.new_series import offer_model
from gak.ui import controls, shell, show, state, tables
from gak.ui.browser import on_click
from gak.ui.calls import Call, result
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet

LISTED, DRAWN = 5, 40
SMOOTHINGS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0)

page = shell.Page(
    "Cluster",
    "With no labels, the kernel can still say which series are alike, which are odd, and what is typical.",
    presets={
        "It finds the nine speakers": {"set": "JapaneseVowels", "view": "labels"},
        "Three shapes": {"set": "cbf", "view": "members"},
        "The mean smears a peak": {"set": "shifted", "view": "average"},
    },
    sidebar="set",
)


def chosen_by_itself(loaded: LoadedSet) -> Call:
    if loaded.count < 2:
        show.halt("One series has no other to belong with. Pick a larger set.")
    return (
        Call(gak.AutoClusterer)
        .fit(loaded.call)
        .named("model")
        .cached("Clustering", fitting_cost(loaded.data.series))
    )


def clustered(loaded: LoadedSet, side: Any) -> Call:
    """The model at the slider, which is drawn in `side`."""
    first = result(model := chosen_by_itself(loaded))
    most = len(first.silhouettes_) + 1
    if (state.get("clusters") or 1) > most:
        state.fall_back(
            "clusters",
            f"This set has too few different series for {state.get('clusters')} clusters.",
        )
    count, stops = state.get("clusters") or first.n_clusters_, (1, min(most, MAX_CHOSEN))
    with side:
        if most > 1:
            label = f"Number of clusters (it chose {first.n_clusters_})"
            controls.bound(st.slider, "clusters", label, *stops, shown=count)
    if count != first.n_clusters_:
        quick = Call(gak.AutoClusterer._with_clusters, model, loaded.call, count).cached(
            "Clustering"
        )
        result(
            model := Call(gak.AutoClusterer, count)
            .fit(loaded.call)
            .named("model")
            .computed_by(quick)
        )
    return model


def listing(loaded: LoadedSet, fitted: gak.AutoClusterer) -> pd.DataFrame:
    table = clusters(fitted, loaded.data)
    return table if loaded.data.labels is None else table.assign(label=loaded.data.labels)


def show_rows(name: str, table: pd.DataFrame) -> None:
    formats = {
        name: st.column_config.NumberColumn(format="%.3f") for name in table.select_dtypes(float)
    }
    show.table(name, table, column_config=formats)


def pick_series(loaded: LoadedSet, fitted: gak.AutoClusterer) -> tuple[int, str]:
    names = loaded.names
    at = controls.pick_series(
        np.arange(loaded.count), lambda at: f"{names[at]}, in cluster {fitted.labels_[at]}"
    )
    return at, f"series {names[at]}"


def spread(loaded: LoadedSet, positions: np.ndarray) -> list[np.ndarray]:
    return [loaded.data.series[at] for at in positions[:: -(-len(positions) // DRAWN) or 1]]


@page.tab("Map")
def overview(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        fitted = (model := clustered(loaded, side)).value
    with side:
        (at, name), channel = pick_series(loaded, fitted), controls.pick_channel(loaded)
        fellows = spread(
            loaded, np.setdiff1d(np.flatnonzero(fitted.labels_ == fitted.labels_[at]), at)
        )
        title = loaded.channel_names[channel]
        figure = figures.among(
            [loaded.data.series[at]], name, fellows, "its cluster", channel, title, 240
        )
        show.picture(figure, "chosen", "The chosen series, over others of its cluster")
        if words := verdict(fitted, loaded.data, fitted.labels_):
            st.caption(f"{words}. It is 1 if they agree, and about 0 by chance.")
        show.download(
            "Download the clusters", "clusters.csv", lambda: csv_bytes(listing(loaded, fitted))
        )
        offer_model(fitted)
        show.landmarks(loaded)
    with picture:
        shown = sample_indices(loaded.data, MAX_SERIES_USED)
        figure = figures.cluster_map(fitted.embedding_, fitted.labels_, loaded.names, shown, at)
        show.picture(figure, "plane", "The series in the kernel's plane, coloured by cluster")
        st.caption(
            "Each dot is a series. **Click one** to see it. The clusters are found in many more dimensions than these "
            "two, so they may overlap here."
            + (f" {len(shown):,} of the series are drawn." * (len(shown) < loaded.count))
        )
    on_click("plane", lambda at: state.change(series=at))
    show.numbers("labels", model.labels_, lambda found: loaded.listing(cluster=found))


def one_channel(series: list[np.ndarray], channel: int) -> pd.DataFrame:
    return pd.DataFrame({f"cluster {k}": pd.Series(x[:, channel]) for k, x in enumerate(series)})


@page.tab("The clusters")
def members(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        fitted = (model := clustered(loaded, side)).value
    with side:
        channel = controls.pick_channel(loaded)
        st.markdown(
            "The bold line is the cluster's **barycentre**: an average that first lines the members up in time. "
            f"Up to {DRAWN} members lie under it."
        )
        sizes, names = np.bincount(fitted.labels_), loaded.names[fitted.medoids_]
        show_rows(
            "clusters",
            pd.DataFrame({"cluster": range(len(sizes)), "size": sizes, "central series": names}),
        )
    with picture:
        cells = (
            min(loaded.scales.length, MAX_AVERAGED_POINTS) ** 2
            * np.minimum(sizes, AVERAGED_MEMBERS).sum()
        )
        quick = Call(gak.AutoClusterer._average, model).cached(
            "Averaging", 200 * cells * (1 + loaded.channels / 6)
        )
        barycentres = model.barycentres_.computed_by(quick)
        groups = {
            f"cluster {k}": spread(loaded, np.flatnonzero(fitted.labels_ == k))
            for k in range(len(sizes))
        }
        figure = sets.panels(groups, channel, loaded.channel_names, result(barycentres))
        show.picture(figure, "members", "Each cluster under its barycentre")
    show.numbers(
        "barycentres", Call(one_channel, barycentres, channel), partial(tables.numbered, "point")
    )


@page.tab("How many?")
def how_many(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        count, first = (
            clustered(loaded, side).value.n_clusters_,
            result(model := chosen_by_itself(loaded)),
        )
        if not len(first.silhouettes_):
            show.halt(grounds(first))
        show.picture(
            figures.silhouettes(first.silhouettes_, count),
            "silhouettes",
            "The silhouette of each number",
        )
    side.markdown(
        "A series' **silhouette** says how much nearer it is to its own cluster than to the next: 0 on the border, "
        f"and 1 at most. {grounds(first)} Where bars are about as high, either number may make sense."
    )
    show.numbers("silhouettes", model.silhouettes_)


def counts_by_label(labels: np.ndarray, found: np.ndarray) -> pd.DataFrame:
    return pd.crosstab(labels, found, rownames=["label"], colnames=["cluster"])


@page.tab("Against the labels")
def labels(loaded: LoadedSet) -> None:
    if loaded.data.labels is None:
        show.halt("This set has no labels to compare the clusters with.")
    picture, side = show.columns()
    with picture:
        model = clustered(loaded, side)
        counts = Call(counts_by_label, loaded.call.labels, model.labels_)
        show.picture(
            results.labels_by_cluster(result(counts)),
            "labels",
            "How each class is spread over the clusters",
        )
    with side:
        st.metric(
            "Agreement (adjusted Rand index)",
            f"{rand_index(loaded.data.labels, model.value.labels_):.2f}",
        )
        st.markdown(
            "It is 1 if the clusters are the classes, and about 0 by chance. The clustering never saw the labels, so "
            "it may have found another way in which the series differ."
        )
    show.numbers(
        "counts",
        counts,
        lambda found: tables.grid(found, ("class", found.index), ("cluster", found.columns)),
    )


@page.tab("Odd ones")
def odd(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        fitted = result(model := chosen_by_itself(loaded))
    order = np.argsort(fitted.typicality_, kind="stable")
    with side:
        st.markdown(
            "These series are the least like their three nearest neighbours. **Typicality** is about the share of the "
            "set that is as lonely, so some series are always last, however tidy the set."
        )
        show_rows("odd", listing(loaded, fitted).drop(columns="cluster").iloc[order[: 2 * LISTED]])
        channel = controls.pick_channel(loaded)
    with picture:
        count = min(LISTED, loaded.count // 2)
        oddest, rest, title = (
            spread(loaded, order[:count]),
            spread(loaded, order[count:]),
            loaded.channel_names[channel],
        )
        figure = figures.among(oddest, f"the {count} least typical", rest, "others", channel, title)
        show.picture(figure, "odd", "The least typical series, over others")
    show.numbers(
        "typicality", model.typicality_, lambda found: loaded.listing(typicality=found).iloc[order]
    )


def distances(embedding: np.ndarray, at: int) -> np.ndarray:
    return np.linalg.norm(embedding - embedding[at], axis=1)


@page.tab("Similar ones")
def similar(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        fitted = result(model := chosen_by_itself(loaded))
    with side:
        names = loaded.names
        at = controls.pick_series(np.arange(loaded.count), lambda at: str(names[at]))
        apart = result(call := Call(distances, model.embedding_, at))
        nearest = (order := np.argsort(apart, kind="stable"))[order != at][:LISTED]
        st.markdown(
            "These lie nearest to it in the kernel's space. They may be shifted or stretched in time."
        )
        show_rows(
            "similar",
            listing(loaded, fitted)
            .drop(columns=["cluster", "typicality"])
            .assign(distance=apart)
            .iloc[nearest],
        )
        channel = controls.pick_channel(loaded)
    with picture:
        chosen, title = [loaded.data.series[at]], loaded.channel_names[channel]
        figure = figures.among(
            chosen,
            f"series {names[at]}",
            spread(loaded, nearest),
            "the most similar",
            channel,
            title,
        )
        show.picture(figure, "similar", "The chosen series, over the most similar ones")
    show.numbers("distances", call, lambda found: loaded.listing(distance=found).iloc[order])


@page.tab("Average")
def average(loaded: LoadedSet) -> None:
    classes = sets.classes_of(loaded.data.labels, loaded.count)
    picture, side = show.columns()
    with side:
        names, shown = list(classes), state.at_most("members", len(classes) - 1)
        if len(names) > 1:
            options: dict[str, Any] = {
                "shown": shown,
                "format_func": lambda k: class_words(names[k]),
            }
            controls.bound(
                st.selectbox, "members", "The series to average", range(len(names)), **options
            )
        positions = classes[names[shown]][:AVERAGED_MEMBERS]
        group = loaded.call.select(positions.tolist())
        is_long = loaded.lengths[positions].max() > MAX_AVERAGED_POINTS
        series = result(
            group := (group.resample(MAX_AVERAGED_POINTS) if is_long else group).named("group")
        ).series
        usual = averaging_sigma(series)
        factor = controls.slider(
            "smoothing",
            controls.SIGMA_LABEL,
            SMOOTHINGS,
            lambda f: f"{rounded(f * usual)} ({f:g}×)",
        )
        channel = controls.pick_channel(loaded)
        st.markdown(
            "The :orange[**pointwise mean**] averages each moment alone, so it smears whatever moves in time. The "
            ":blue[**barycentre**] is the series that GA finds most like them all, and GA lets time stretch. "
            "**Move σ**: a small one copies details and noise, and a large one blurs."
        )
    with picture:
        cost = 200 * len(series) * len(series[0]) ** 2 * (1 + loaded.channels / 6)
        centre = result(
            call := Call(gak.barycentre, group.series, gak.GA(factor * usual)).cached(
                "Averaging", cost
            )
        )
        mean = np.mean([gak.views.Resampled(len(centre))(x) for x in series], axis=0)
        figure = figures.averages(series, mean, centre, channel, loaded.channel_names[channel])
        show.picture(figure, "average", "The series, their pointwise mean and their barycentre")
        notes = {
            f"The first {len(series)} series are averaged.": len(series)
            < len(classes[names[shown]]),
            f"They were resampled to {MAX_AVERAGED_POINTS} points.": is_long,
            "For the mean, they were brought to one length.": len(set(map(len, series))) > 1,
        }
        st.caption(" ".join(note for note, applies in notes.items() if applies))
    show.numbers(
        "barycentre", call, lambda found: tables.numbered("point", found, loaded.channel_names)
    )


if __name__ == "__main__":
    page.show()
