"""The charts that pages share. Users' text reaches Plotly only through `hover`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from plotly.colors import qualitative

from sudowoodo.ui.text import hover

GREEN, GREY, ORANGE, BLUE = "#3a9a62", "#9aa0a6", "#d9603b", "#4c8fd6"
NO_TOOLBAR = {"displayModeBar": False}
HIDDEN_AXES = {"xaxis_visible": False, "yaxis_visible": False}


def _figure(traces: Sequence[Any], height: int, **layout: Any) -> go.Figure:
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    margin = {"l": 0, "r": 0, "t": 10, "b": 0}
    return go.Figure(traces, go.Layout(height=height, margin=margin, legend=legend, **layout))


def loss_curve(losses: Sequence[float]) -> None:
    if losses:
        curve = go.Scatter(y=list(losses), mode="lines", line_color=GREEN, hoverinfo="skip")
        st.plotly_chart(_figure([curve], 220, xaxis_showticklabels=False, yaxis_title="Loss"), config=NO_TOOLBAR)
        st.caption("The loss is how often Sudowoodo still mixes things up. It tends to drift down, with bumps.")


def histogram(counts: pd.DataFrame, colours: Sequence[str], axis: str, lines: Mapping[str, float] = {}) -> None:
    """Bars from `exploring.histogram`, with vertical `lines`. Matches are few, so the scale is logarithmic."""
    bars = [
        go.Bar(x=counts.index, y=counts[name], name=name, marker_color=colour, opacity=0.75)
        for name, colour in zip(counts, colours, strict=True)
    ]
    figure = _figure(bars, 260, barmode="overlay", bargap=0.05, hovermode="x")
    figure.update_layout(
        xaxis={"title": axis, "tickformat": ".0%", "range": [0, 1]}, yaxis={"title": "Pairs", "type": "log", "dtick": 1}
    )
    # Room below for bars of one, and above for the lines' names.
    figure.update_yaxes(range=[-0.3, 1.2 * np.log10(max(counts.max(axis=None), 10))])
    for side, (name, place) in zip(("top left", "top right"), lines.items(), strict=False):
        if np.isfinite(place):
            figure.add_vline(place, line={"dash": "dot", "color": GREY}, annotation_text=name, annotation_position=side)
    st.plotly_chart(figure, config=NO_TOOLBAR)


def item_map(points: pd.DataFrame, groups: Mapping[str, tuple[pd.Series, Any]], key: str) -> list[int]:
    """Draw `x`, `y` and `text` of each group (a mask and its colours), and return the index of the points lassoed."""
    traces = [
        go.Scatter(
            x=points.x[mask],
            y=points.y[mask],
            name=hover(name),
            mode="markers",
            marker={"color": colour, "size": 6, "opacity": 0.75},
            hovertext=[hover(text) for text in points.text[mask]],
            hoverinfo="text",
            customdata=[[number] for number in points.index[mask].tolist()],
        )
        for name, (mask, colour) in groups.items()
    ]
    figure = _figure(traces, 400, dragmode="lasso", **HIDDEN_AXES)
    chosen = st.plotly_chart(figure, key=key, on_select="rerun", config={"displaylogo": False})
    return [point["customdata"][0] for point in chosen.selection.points]


def cluster_colours(clusters: pd.Series) -> list[str]:
    return [qualitative.Plotly[cluster % len(qualitative.Plotly)] for cluster in clusters]
