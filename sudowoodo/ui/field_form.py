"""Which columns of a matching project to ignore and, with two tables, which to compare with which."""

import streamlit as st

from sudowoodo.matching.fields import Field
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.orphans import SIDES
from sudowoodo.ui.bench import side_names, workbench
from sudowoodo.ui.text import plain


def choose_columns(project: MatchingProject) -> None:
    stored = project.sides()
    left, right = (
        [name for name in project.head(stored[side], 1) if name != id_column] if side in stored else []
        for side, id_column in zip(SIDES, project.id_columns, strict=True)
    )
    ignore = st.multiselect(
        "**Should any column be ignored?** Choose those that say nothing about which thing a row describes.",
        list(dict.fromkeys(left + right)),
        [name for name in project.get("ignore", []) if name in left + right],
        placeholder="None: use them all",
    )
    if ignore != project.get("ignore", []):
        project.ignore(ignore)
        st.rerun()
    if right:
        _pair_up(project, *([name for name in side if name not in ignore] for side in (left, right)))


def _pair_up(project: MatchingProject, left: list[str], right: list[str]) -> None:
    st.write("**Which columns say the same thing?** Change any row that is wrong, or add one in the last.")
    edition, names, chosen = project.edition, side_names(project), []
    fields = _fields_in_use(edition, project)
    with st.container(gap="xsmall"):
        for number, field in enumerate([*fields, Field((), ())]):
            sides = (
                place.multiselect(
                    plain(names[side]),
                    options,
                    default,
                    key=f"field-{edition}-{number}-{side}",
                    label_visibility="collapsed" if number else "visible",
                    placeholder="Choose a column",
                    select_all=False,
                )
                for side, options, default, place in zip(SIDES, (left, right), field, st.columns(2), strict=True)
            )
            chosen.append(Field(*map(tuple, sides)))
    chosen = [field for field in chosen if any(field)]
    if not chosen or not all(map(all, chosen)):
        st.info("A row counts once both its sides are filled in, and is removed once both are empty.")
    elif chosen != fields:
        project.update(fields=chosen)
        st.rerun()
    if project.get("fields"):
        st.button("Back to the suggestion", on_click=project.update, kwargs={"fields": None})


@st.cache_data(max_entries=8, show_spinner="Looking for the columns that belong together")
def _fields_in_use(edition: str, _project: MatchingProject) -> list[Field]:
    return (workbench(_project).latest().task if _project.prepared else _project.build()).fields
