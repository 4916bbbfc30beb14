import networkx as nx
import pandas as pd
import pytest

from sudowoodo import InputError, TypeFinder
from sudowoodo.columns import edits
from sudowoodo.columns.browsing import Catalogue


def edited(finder, names):
    finder.names = {**finder.names, **names}
    return Catalogue(finder)


def ids(catalogue, name):
    return set(catalogue.members(name).index)


def test_rename_merge_and_move_do_just_that(finder):
    start = Catalogue(finder)
    first, second, third = start.types.index[:3]
    now = edited(finder, edits.rename(start.columns, first, "  My   type "))
    assert ids(now, "My type") == ids(start, first)
    assert now.types.named.tolist()[:2] == [True, False]
    now = edited(finder, edits.merge(now.columns, second, "My type"))
    assert ids(now, "My type") == ids(start, first) | ids(start, second)
    stray = start.members(third).index[0]
    now = edited(finder, edits.move(now.columns, [stray], "My type"))
    assert now.columns.name[stray] == "My type"
    assert ids(now, third) == ids(start, third) - {stray}


def test_a_name_must_be_new_and_not_blank(finder):
    catalogue = Catalogue(finder)
    with pytest.raises(InputError, match="another type is called"):
        edits.rename(catalogue.columns, *catalogue.types.index[:2])
    with pytest.raises(InputError, match="needs 1 to"):
        edits.rename(catalogue.columns, catalogue.types.index[0], " ")


def test_split_parts_two_kinds_that_were_merged(finder, drive):
    truth = drive[1]
    catalogue = edited(finder, dict.fromkeys(truth.index[truth.isin(["date", "rating"])], "mixed"))
    catalogue = edited(finder, edits.split(finder, catalogue.columns, "mixed"))
    for name in ("mixed", "mixed (2)"):
        assert truth[catalogue.members(name).query("origin == 'given'").index].nunique() == 1


def test_identical_columns_cannot_be_split():
    finder = TypeFinder([pd.DataFrame({"town": ["Leeds", "York"]})] * 3, encoder="ngram")
    with pytest.raises(InputError, match="too alike"):
        edits.split(finder, finder.clusters(), "town")


def test_named_types_are_recognised_in_the_other_tables(finder, drive):
    tables, truth = drive
    known = finder.columns.table.isin(list(tables)[:20])
    later = edited(finder, truth[known].to_dict()).columns[~known]
    recognised = later[later.origin == "recognised"]
    assert len(recognised) > 0.6 * len(later)
    assert (recognised.name == truth[recognised.index]).mean() > 0.8


def test_search_finds_a_type_by_value_or_name_and_its_graph_is_connected(finder, drive):
    start = Catalogue(finder)
    column = start.members(start.types.index[0]).index[0]
    catalogue = edited(finder, {column: "Électronique"})
    assert catalogue.search("electronique").index.tolist() == ["Électronique"]
    assert "Électronique" in catalogue.search(finder.columns["values"][column][-1].upper()).index
    assert catalogue.search("no such thing (").empty
    graph, weakest = catalogue.graph("Électronique")
    assert set(graph) == ids(start, start.types.index[0])
    assert nx.is_connected(graph)
    assert graph.has_edge(*weakest)
    rating = drive[1].index[drive[1] == "rating"][0]
    assert set(drive[1][catalogue.like(rating, 3).index]) == {"rating"}
