"""The Review and Export pages, on prepared projects."""

import pytest

from sudowoodo.matching import review
from sudowoodo.project.answers import REVIEW
from tests.app.headless import click, open_page, open_tab, pair_in, text_of

ANY_TWO, STRICTNESS = "Why did these two not match?", "Stricter or looser"


def matched(project):
    return set(project.answers.keys(project.load().matches()))


def test_rejecting_the_least_certain_match_is_a_label_that_can_be_undone(linked):
    app = open_page("review", linked)
    pair = pair_in(app)
    assert pair == tuple(review.least_certain_first(linked.load()).iloc[0, :2]) and "Evidence" in text_of(app)
    assert pair_in(click(app, "No match")) != pair
    assert pair not in matched(linked) and linked.answers.count(REVIEW) == 1
    click(app, "Undo")
    assert pair in matched(linked)


def test_matches_can_be_searched(linked):
    pair = max(matched(linked))
    app = open_page("review", linked)
    assert pair_in(app.text_input(key="match-search").set_value(pair[1]).run())[1] == pair[1]
    assert "No match holds" in text_of(app.text_input(key="match-search").set_value("qqqq").run())


def test_two_records_that_were_never_compared_can_be_matched(linked):
    task = linked.load()
    left, compared = task.left_ids[0], set(linked.answers.keys(task.candidates()))
    right = next(id for id in task.right_ids if (left, id) not in compared)
    app = open_tab(open_page("review", linked), "review-tab", ANY_TWO)
    app.text_input(key="any-right").set_value(right)
    assert "never compared" in text_of(open_tab(app, "review-tab", ANY_TWO))
    app.session_state["review-tab"] = ANY_TWO
    assert "These two match" in text_of(click(app, "Match")) and (left, right) in matched(linked)


def test_a_threshold_shows_its_effect_before_it_is_applied(linked):
    before = len(matched(linked))
    app = open_tab(open_page("review", linked), "review-tab", STRICTNESS)
    app.slider[0].set_value(95)
    said = text_of(open_tab(app, "review-tab", STRICTNESS))
    assert len(matched(linked)) == before
    app.session_state["review-tab"] = STRICTNESS
    click(app, "Apply")
    assert linked.get("threshold") == 0.95 and f"0 gained and {before - len(matched(linked))} lost" in said


def test_a_member_can_be_ejected_from_its_cluster(deduplicated):
    clusters = review.Clusters(deduplicated.load())
    app = open_page("review", deduplicated)
    app.text_input(key="cluster-search").set_value(clusters.members(clusters.summary["size"].idxmax())[0]).run()
    members = app.dataframe[1].value.index.tolist()
    ticked = {"selection": {"rows": [0], "columns": []}}
    app.session_state[app.dataframe[1].key] = ticked
    app.run()
    app.session_state[app.dataframe[1].key] = ticked
    click(app, "Eject")
    cluster = deduplicated.load().clusters().set_index("id").cluster
    assert cluster[members[0]] not in cluster[members[1:]].tolist()


@pytest.mark.parametrize("kind", ["linked", "deduplicated"])
def test_every_export_has_a_preview_and_three_formats(request, kind):
    app = open_page("export", request.getfixturevalue(kind))
    first_columns = {
        "joined": "left_id",
        "pairs": "left_id",
        "clusters": "cluster",
        "merged": "cluster",
        "unmatched": "id",
    }
    for shape, first in first_columns.items():
        app.radio[0].set_value(shape).run()
        assert app.dataframe[-1].value.columns[0] == first and len(app.dataframe[-1].value)
        assert [button.label for button in app.download_button] == ["CSV", "Excel", "Parquet"]
