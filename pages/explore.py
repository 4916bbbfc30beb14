"""See the items as the encoder does: each one's neighbours, the candidates and a map."""

import pandas as pd
import streamlit as st

from sudowoodo.pairing import maps
from sudowoodo.pairing.exploring import LARGEST_K, histogram, neighbour_ranks, summaries
from sudowoodo.project import jobs
from sudowoodo.ui import charts, lists, session
from sudowoodo.ui.bench import recent, side_names, workbench
from sudowoodo.ui.jobs import watch
from sudowoodo.ui.pair_view import pair_table
from sudowoodo.ui.tabs import lazy_tabs
from sudowoodo.ui.tasks import spec_of
from sudowoodo.ui.text import plain

UMAP_SECONDS = 60

st.title("Explore", anchor=False)
project = session.pair_project()
bench = workbench(project)
result, item, names = recent(bench), spec_of(project).item, side_names(project)
task = result.task


def neighbours() -> None:
    side, other = "left", "right"
    if task.linking:
        titles = {side: f"Look in {plain(name)}" for side, name in names.items()}
        side = st.radio("Table", titles, 0, titles.__getitem__, horizontal=True, label_visibility="collapsed")
        other = "left" if side == "right" else "right"
    if (id := lists.pick_item(bench, side, f"Find a {item} to see what is most like it", "explore")) is None:
        return
    near = task.neighbours(id, side, lists.PAGE_ROWS)
    if near.empty:
        return
    rows = near.assign(**{f"{side}_id": id, f"{other}_id": near.id}, text=summaries(task, near.id, other).array)
    config = {**lists.pair_columns(bench), "text": st.column_config.TextColumn(names[other] or "Most alike", width=600)}
    row = lists.select_row(rows, ["id", "text", "similarity"], config, "neighbours")
    pair_table(project, task, (row.left_id, row.right_id))


def candidates() -> None:
    st.write(f"Comparing everything with everything is too slow, so each {item} is compared with those most like it.")
    k = st.slider(f"Neighbours per {item} (k)", 1, LARGEST_K, 5, help="Only for looking: it changes no result.")
    kept, match = result.keep(neighbour_ranks) <= k, result.match
    first, second, third = st.columns(3)
    first.metric("Candidate pairs at this k", f"{kept.sum():,}")
    second.metric("Matches among them", f"{(kept & match).sum():,} of {match.sum():,}")
    third.metric("Candidate pairs in use", f"{len(kept):,}")
    counts = histogram(task.scores.similarity, {"No match": kept & ~match, "Match": kept & match})
    charts.histogram(counts, [charts.GREY, charts.GREEN], "Similarity")


def layout() -> tuple[pd.DataFrame, str]:
    if not project.map_path.exists():
        return bench.keep(maps.pca_layout), "quick"
    layouts = pd.read_parquet(project.map_path)
    when = st.segmented_control("Pre-training", ["Before", "After"], default="After", required=True)
    return layouts[layouts.trained == (when == "After")], when


def item_map() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices = ["Table", "Cluster"]
        by = st.segmented_control("Colour by", choices, default="Table", required=True) if task.linking else "Cluster"
        places, version = layout()
    points = maps.described(task, places, result.match)
    if by == "Table":
        colours = {"left": charts.BLUE, "right": charts.ORANGE}
        groups: dict = {names[side]: (points.side == side, colour) for side, colour in colours.items()}
    else:
        alone = points.cluster < 0
        groups = {
            "Alone": (alone, charts.GREY),
            "In a cluster": (~alone, charts.cluster_colours(points.cluster[~alone])),
        }
    lassoed = charts.item_map(points, groups, f"map-{by}-{version}")
    st.caption(
        f"{len(points):,} of {len(task.ids):,} {item}s. Close points are alike. "
        "Point at one to read it, or draw around some to list them."
    )
    if lassoed:
        chosen = points.loc[lassoed].sort_values("cluster", ascending=False)
        shown = chosen.assign(table=chosen.side.map(names))[["table"] * task.linking + ["id", "text"]]
        st.dataframe(shown, hide_index=True, column_config={"text": st.column_config.TextColumn(item, width=800)})
    if version == "quick" and not watch(project, "draw_map", expected_seconds=UMAP_SECONDS):
        st.button("Draw the detailed map", on_click=jobs.start, args=(project, "draw_map"))
        st.caption(
            "This is a quick sketch (PCA). The detailed map (UMAP) takes about a minute, and shows before and after."
        )


lazy_tabs({"Neighbours": neighbours, "Candidates": candidates, "Map": item_map}, "explore-tab")
