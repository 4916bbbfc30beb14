import pandas as pd
import pytest

from sudowoodo import InputError
from sudowoodo.matching import exports
from sudowoodo.matching.fields import Field
from sudowoodo.matching.matcher import Matcher

PEOPLE = pd.DataFrame(
    [
        ["a", "Ada Byron", "", "9", "3 Feb 2020", "x"],
        ["b", "Alan Turing", "Wilmslow", "007", "1 Jan 2001", "x"],
        ["c", "Ada Byron King", "London", "1,200", "2019-12-25", "y"],
        ["d", "Ada Byron", "", "85", "14 Mar 2021", "z"],
    ],
    columns=["id", "name", "city", "spent", "seen", "cluster"],
)


def taught(matcher, *labels):
    return matcher.teach(pd.DataFrame(labels, columns=["left_id", "right_id", "label"]))


@pytest.fixture(scope="module")
def deduplicated():
    return taught(Matcher(PEOPLE, id_column="id"), ("a", "c", 1), ("c", "d", 1), ("a", "b", 0))


@pytest.fixture(scope="module")
def linked():
    left = pd.DataFrame({"name": ["Ada Byron", "Alan Turing"], "city": ["", "Wilmslow"]})
    right = pd.DataFrame({"first": ["Kurt", "Ada"], "last": ["Godel", "Byron King"], "city": ["Vienna", "London"]})
    matcher = Matcher(left, right, fields=[Field(("name",), ("first", "last"))])
    return taught(matcher, ("1", "2", 1), ("1", "1", 0), ("2", "1", 0), ("2", "2", 0))


def test_rows_keep_their_text_and_their_own_column_called_cluster(deduplicated):
    rows = exports.with_clusters(deduplicated)
    assert rows.pop("sudowoodo_cluster").tolist() == [1, 2, 1, 1]
    pd.testing.assert_frame_equal(rows, PEOPLE)
    assert exports.unmatched(deduplicated).id.tolist() == ["b"]


@pytest.mark.parametrize(
    ("column", "rule", "kept"),
    [
        ("name", "most common", "Ada Byron"),
        ("city", "most common", "London"),
        ("name", "longest", "Ada Byron King"),
        ("name", "all", "Ada Byron | Ada Byron King"),
        ("city", "first", "London"),
        ("spent", "last", "85"),
        ("name", "largest", "Ada Byron King"),
        ("seen", "largest", "14 Mar 2021"),
        ("seen", "smallest", "2019-12-25"),
    ],
)
def test_merging_follows_the_rule_and_passes_over_blanks(deduplicated, column, rule, kept):
    records = exports.merged(deduplicated, {column: rule})
    assert records.ids.tolist() == ["a | c | d", "b"]
    assert records[column].tolist() == [kept, PEOPLE[column][1]]


def test_the_largest_number_is_found_by_value():
    table = pd.DataFrame({"name": ["Ada Byron"] * 3, "spent": ["$9", "$1,200.50", "$85"]})
    matcher = taught(Matcher(table), ("1", "2", 1), ("2", "3", 1))
    assert exports.merged(matcher, {"spent": "largest"}).spent.item() == "$1,200.50"


def test_an_unknown_rule_is_named(deduplicated):
    with pytest.raises(InputError, match="'best'"):
        exports.merged(deduplicated, {"name": "best"})


def test_two_tables_share_cluster_numbers_and_merge_by_field(linked):
    assert [exports.with_clusters(linked, side).cluster.tolist() for side in ("left", "right")] == [[1, 2], [3, 1]]
    assert exports.unmatched(linked, "right")["last"].tolist() == ["Godel"]
    assert exports.joined(linked)[["left: name", "right: city"]].values.tolist() == [["Ada Byron", "London"]]
    assert exports.merged(linked, {"name": "longest"}).values.tolist() == [
        [1, "1", "2", "Ada Byron King", "London"],
        [2, "2", "", "Alan Turing", "Wilmslow"],
        [3, "", "1", "Kurt Godel", "Vienna"],
    ]
