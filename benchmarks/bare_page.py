"""The yardstick for the sliders: a Streamlit page that only redraws a ready heat map."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def heat_maps(size: int) -> list[go.Figure]:
    rng = np.random.default_rng(0)
    return [
        go.Figure(go.Heatmap(z=rng.random((size, size), np.float32)), {"height": 440})
        for _ in range(37)
    ]


st.set_page_config(layout="wide")
st.plotly_chart(
    heat_maps(int(st.query_params["size"]))[st.sidebar.select_slider("σ", range(37), 18)]
)
