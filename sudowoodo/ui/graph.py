"""A cluster as a graph. It is plain HTML, as a Plotly chart would take longer to draw than the rest of its page."""

from base64 import b64encode
from html import escape

import numpy as np
import pandas as pd
import streamlit as st
lazy import networkx as nx

from sudowoodo.ui.charts import GREEN, GREY, ORANGE
from sudowoodo.ui.text import HOVER_LENGTH, shortened

HEIGHT = 230
LABEL_LENGTH = 14
MOST_LABELLED = 25
# Each kind of edge, in the order of drawing: its colour, width and dashes.
EDGES = {"unlikely": (GREY, 1, "2 3"), "likely": (GREEN, 1.5, "none"), "weakest link": (ORANGE, 4, "none")}


def cluster_graph(graph: nx.Graph, texts: pd.Series, weakest: tuple[str, str] | None, threshold: float) -> None:
    """Edges have a `probability`. Those below the threshold are faint, and the weakest link stands out."""
    # In percent of the picture, with room at the sides for labels.
    places = nx.spring_layout(graph, 2 / np.sqrt(len(graph)), weight="probability", scale=38, center=(50, 52), seed=0)
    edges = {
        "unlikely": [edge for *edge, value in graph.edges(data="probability") if value < threshold],
        "likely": [edge for *edge, value in graph.edges(data="probability") if value >= threshold],
        "weakest link": [weakest] if weakest else [],
    }
    lines = "".join(_line(places[one], places[other], kind) for kind in EDGES for one, other in edges[kind])
    picture = b64encode(f'<svg xmlns="http://www.w3.org/2000/svg">{lines}</svg>'.encode()).decode()
    nodes = "".join(_node(id, place, texts[id], len(graph) <= MOST_LABELLED) for id, place in places.items())
    legend = "".join(f'<span style="border-color: {EDGES[kind][0]}">{kind}</span>' for kind in EDGES if edges[kind])
    st.html(
        f'<figure class="graph" style="height: {HEIGHT}px"><figcaption>{legend}</figcaption>'
        f'<div><img alt="" src="data:image/svg+xml;base64,{picture}">{nodes}</div></figure>'
    )


def _line(start: np.ndarray, end: np.ndarray, kind: str) -> str:
    colour, width, dashes = EDGES[kind]
    return (
        f'<line x1="{start[0]:.1f}%" y1="{start[1]:.1f}%" x2="{end[0]:.1f}%" y2="{end[1]:.1f}%" '
        f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"/>'
    )


def _node(id: str, place: np.ndarray, text: str, labelled: bool) -> str:
    label = f"<small>{escape(shortened(id, LABEL_LENGTH))}</small>" if labelled else ""
    about = escape(shortened(f"{id}: {text}", HOVER_LENGTH))
    return f'<span title="{about}" style="left: {place[0]:.1f}%; top: {place[1]:.1f}%">{label}</span>'
