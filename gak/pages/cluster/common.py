"""What the tabs of Cluster share: the fitted model, and how its series are listed and drawn."""

import math
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.figures.curves import Curve
from gak.learn.embedding.automatic import fitting_cost
from gak.learn.heads.dividing import MAX_CHOSEN
from gak.learn.remarks import cluster_table
from gak.ui import controls, show, state
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet

DRAWN = 40  # series in the background of a figure


def chosen_by_itself(loaded: LoadedSet) -> Call:
    """The model that picked its own number of clusters. The call has its value."""
    if loaded.count < 2:
        show.halt("One series has no other to belong with. Pick a larger set.")
    model = Call(gak.AutoClusterer).fit(loaded.call).named("model")
    result(model.cached("Clustering", fitting_cost(loaded.data.series)))
    return model


def at_slider(loaded: LoadedSet, side: Any) -> Call:
    """The model with as many clusters as a slider says, which is drawn in `side`."""
    model = chosen_by_itself(loaded)
    own_count = model.value.n_clusters_
    most = len(model.value.silhouettes_) + 1
    asked = state.get("clusters")
    if (asked or 1) > most:
        state.fall_back("clusters", f"This set has too few different series for {asked} clusters.")
    count = state.get("clusters") or own_count
    if most > 1:
        with side:
            label = f"Number of clusters (it chose {own_count})"
            controls.bound(st.slider, "clusters", label, 1, min(most, MAX_CHOSEN), shown=count)
    if count != own_count:
        model = model.recluster(loaded.call, count).named("model").cached("Clustering")
        result(model)
    return model


def listing(loaded: LoadedSet, fitted: gak.AutoClusterer) -> pd.DataFrame:
    table = cluster_table(fitted, loaded.data)
    return table if loaded.data.labels is None else table.assign(label=loaded.data.labels)


def show_rows(name: str, table: pd.DataFrame) -> None:
    three_places = st.column_config.NumberColumn(format="%.3f")
    show.table(name, table, column_config=dict.fromkeys(table.select_dtypes(float), three_places))


def some_of(loaded: LoadedSet, positions: np.ndarray) -> list[Curve]:
    """Up to DRAWN of these series, evenly spread."""
    stride = max(1, math.ceil(len(positions) / DRAWN))
    return loaded.curves(positions[::stride])
