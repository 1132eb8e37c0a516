"""The tabs on the clusters: their map, their members, their number, and the labels in them."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from gak.datasets import csv_bytes, sample_indices
from gak.figures import clusters as figures
from gak.figures import results, sets
from gak.learn.averaging import MAX_AVERAGED_POINTS
from gak.learn.heads.clusters import AVERAGED_MEMBERS
from gak.learn.remarks import rand_index, verdict, why_so_many
from gak.pages.classify.keeping import offer_model
from gak.pages.cluster.common import (
    DRAWN,
    at_slider,
    chosen_by_itself,
    listing,
    show_rows,
    some_of,
)
from gak.ui import controls, show, state, tables
from gak.ui.browser import on_click
from gak.ui.calls import Call, result
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet


def overview(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        model = at_slider(loaded, side)
    fitted = model.value
    with side:
        at = _pick_and_draw(loaded, fitted.labels_)
        words = verdict(fitted, loaded.data, fitted.labels_)
        if words:
            st.caption(f"{words}. It is 1 if they agree, and about 0 by chance.")
        table = partial(listing, loaded, fitted)
        show.download("Download the clusters", "clusters.csv", lambda: csv_bytes(table()))
        offer_model(fitted)
        show.landmarks(loaded)
    with picture:
        shown = sample_indices(loaded.data, MAX_SERIES_USED)
        figure = figures.cluster_map(fitted.embedding_, fitted.labels_, loaded.names, shown, at)
        show.picture(figure, "plane", "The series in the kernel's plane, coloured by cluster")
        sampled = f" {len(shown):,} of the series are drawn." if len(shown) < loaded.count else ""
        st.caption(
            "Each dot is a series. **Click one** to see it. The clusters are found in many more "
            f"dimensions than these two, so they may overlap here.{sampled}"
        )
    on_click("plane", lambda at: state.change(series=at))
    show.numbers("labels", model.labels_, lambda found: loaded.listing(cluster=found))


def _pick_and_draw(loaded: LoadedSet, clusters: np.ndarray) -> int:
    """Draw the series that the visitor picks over others of its cluster."""
    names = loaded.names
    at = controls.pick_series(
        np.arange(loaded.count), lambda at: f"{names[at]}, in cluster {clusters[at]}"
    )
    channel = controls.pick_channel(loaded)
    fellows = some_of(loaded, np.setdiff1d(np.flatnonzero(clusters == clusters[at]), at))
    chosen = loaded.curves([at])
    title = loaded.channel_names[channel]
    name = f"series {names[at]}"
    figure = figures.among(chosen, name, fellows, "its cluster", channel, title, 240)
    show.picture(figure, "chosen", "The chosen series, over others of its cluster")
    return at


def one_channel(series: list[np.ndarray], channel: int) -> pd.DataFrame:
    return pd.DataFrame({f"cluster {k}": pd.Series(x[:, channel]) for k, x in enumerate(series)})


def members(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        model = at_slider(loaded, side)
    fitted = model.value
    sizes = np.bincount(fitted.labels_)
    with side:
        channel = controls.pick_channel(loaded)
        st.markdown(
            "The bold line is the cluster's **barycentre**: an average that first lines the "
            f"members up in time. Up to {DRAWN} members lie under it."
        )
        central = loaded.names[fitted.medoids_]
        table = {"cluster": range(len(sizes)), "size": sizes, "central series": central}
        show_rows("clusters", pd.DataFrame(table))
    with picture:
        length = min(loaded.scales.length, MAX_AVERAGED_POINTS)
        cells = length**2 * np.minimum(sizes, AVERAGED_MEMBERS).sum()
        cost = 200 * cells * (1 + loaded.channels / 6)
        barycentres = model.barycentres_.cached("Averaging", cost)
        groups = {
            f"cluster {k}": some_of(loaded, np.flatnonzero(fitted.labels_ == k))
            for k in range(len(sizes))
        }
        figure = sets.panels(groups, channel, loaded.channel_names, result(barycentres))
        show.picture(figure, "members", "Each cluster under its barycentre")
    by_cluster = Call(one_channel, barycentres, channel)
    show.numbers("barycentres", by_cluster, partial(tables.numbered, "point"))


def how_many(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        count = at_slider(loaded, side).value.n_clusters_
        model = chosen_by_itself(loaded)
        reason = why_so_many(model.value)
        if model.value.silhouettes_.empty:
            show.halt(reason)
        figure = figures.silhouettes(model.value.silhouettes_, count)
        show.picture(figure, "silhouettes", "The silhouette of each number")
    side.markdown(
        "A series' **silhouette** says how much nearer it is to its own cluster than to the next: "
        f"0 on the border, and 1 at most. {reason} "
        "Where bars are about as high, either number may make sense."
    )
    show.numbers("silhouettes", model.silhouettes_)


def counts_by_label(labels: np.ndarray, found: np.ndarray) -> pd.DataFrame:
    return pd.crosstab(labels, found, rownames=["label"], colnames=["cluster"])


def labels(loaded: LoadedSet) -> None:
    if loaded.data.labels is None:
        show.halt("This set has no labels to compare the clusters with.")
    picture, side = show.columns()
    with picture:
        model = at_slider(loaded, side)
        counts = Call(counts_by_label, loaded.call.labels, model.labels_)
        figure = results.labels_by_cluster(result(counts))
        show.picture(figure, "labels", "How each class is spread over the clusters")
    with side:
        agreement = rand_index(loaded.data.labels, model.value.labels_)
        st.metric("Agreement (adjusted Rand index)", f"{agreement:.2f}")
        st.markdown(
            "It is 1 if the clusters are the classes, and about 0 by chance. The clustering never "
            "saw the labels, so it may have found another way in which the series differ."
        )

    def labelled(found: pd.DataFrame) -> pd.DataFrame:
        return tables.grid(found, ("class", found.index), ("cluster", found.columns))

    show.numbers("counts", counts, labelled)
