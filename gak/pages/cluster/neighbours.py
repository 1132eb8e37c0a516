"""The tabs on single series: those with no near neighbours, and the neighbours of one."""

import numpy as np
import streamlit as st

from gak.figures import clusters as figures
from gak.pages.cluster.common import chosen_by_itself, listing, show_rows, some_of
from gak.ui import controls, show
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet

_HIGHLIGHTED = 5


def odd(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        model = chosen_by_itself(loaded)
    order = np.argsort(model.value.typicality_, kind="stable")
    with side:
        st.markdown(
            "These series are the least like their three nearest neighbours. **Typicality** is "
            "about the share of the set that is as lonely, so some series are always last, "
            "however tidy the set."
        )
        table = listing(loaded, model.value).drop(columns="cluster")
        show_rows("odd", table.iloc[order[: 2 * _HIGHLIGHTED]])
        channel = controls.pick_channel(loaded)
    with picture:
        count = min(_HIGHLIGHTED, loaded.count // 2)
        oddest = some_of(loaded, order[:count])
        rest = some_of(loaded, order[count:])
        title = loaded.channel_names[channel]
        figure = figures.among(oddest, f"the {count} least typical", rest, "others", channel, title)
        show.picture(figure, "odd", "The least typical series, over others")
    show.numbers(
        "typicality", model.typicality_, lambda found: loaded.listing(typicality=found).iloc[order]
    )


def distances(embedding: np.ndarray, at: int) -> np.ndarray:
    return np.linalg.norm(embedding - embedding[at], axis=1)


def similar(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with picture:
        model = chosen_by_itself(loaded)
    with side:
        at = controls.pick_series(np.arange(loaded.count), lambda at: str(loaded.names[at]))
        apart = Call(distances, model.embedding_, at)
        order = np.argsort(result(apart), kind="stable")
        nearest = order[order != at][:_HIGHLIGHTED]
        st.markdown(
            "These lie nearest to it in the kernel's space. "
            "They may be shifted or stretched in time."
        )
        table = listing(loaded, model.value).drop(columns=["cluster", "typicality"])
        show_rows("similar", table.assign(distance=apart.value).iloc[nearest])
        channel = controls.pick_channel(loaded)
    with picture:
        chosen = loaded.curves([at])
        others = some_of(loaded, nearest)
        name = f"series {loaded.names[at]}"
        title = loaded.channel_names[channel]
        figure = figures.among(chosen, name, others, "the most similar", channel, title)
        show.picture(figure, "similar", "The chosen series, over the most similar ones")
    show.numbers("distances", apart, lambda found: loaded.listing(distance=found).iloc[order])
