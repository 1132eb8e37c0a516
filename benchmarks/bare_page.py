"""The yardstick for the sliders: a Streamlit page that only redraws a ready heat map."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

STOPS = 37  # as many as σ's slider has


@st.cache_resource
def heat_maps(size: int) -> list[go.Figure]:
    rng = np.random.default_rng(0)
    return [
        go.Figure(go.Heatmap(z=rng.random((size, size), np.float32)), {"height": 440})
        for _ in range(STOPS)
    ]


st.set_page_config(layout="wide")
figures = heat_maps(int(st.query_params["size"]))
stop = st.sidebar.select_slider("σ", range(STOPS), STOPS // 2)
st.plotly_chart(figures[stop])
