"""The Label, Your labels, Explore, Tune and Can I stop? pages, on prepared projects."""

import pandas as pd
import pytest

from sudowoodo.pairing import maps
from sudowoodo.project import auditing, jobs
from sudowoodo.project.answers import LABELLING, MATCH, NO_MATCH, UNSURE
from sudowoodo.project.matching import MatchingProject
from tests.app.headless import click, open_page, open_tab, pair_in, steps_in, text_of


def give(project, pairs, label, author):
    project.answers.add(pd.DataFrame(pairs, columns=["left_id", "right_id"]).assign(label=label), author, LABELLING)


def test_each_answer_is_kept_with_its_author_and_undo_brings_the_pair_back(linked):
    app = open_page("label", linked)
    app.sidebar.text_input[0].set_value("first").run()
    seen = []
    for word in ("Match", "No match", "Unsure"):
        seen.append(pair_in(app))
        click(app, word)
    history = linked.answers.history()
    assert linked.answers.keys(history) == seen and pair_in(app) not in seen
    assert history.label.tolist() == [MATCH, NO_MATCH, UNSURE] and set(history.author) == {"first"}
    assert pair_in(click(app, "Undo")) == seen[-1] and linked.answers.count() == 2
    assert pair_in(open_page("label", linked)) != seen[-1]


def test_markup_in_cells_and_headers_stays_text_and_questions_run_out(home):
    project = home.create(MatchingProject, "![name](x)")
    project.keep_tables(pd.DataFrame({"<b>name</b>": ["<img src=x> Ada Byron", "<img src=x> Ada King"]}))
    project.load()
    app = open_page("label", project)
    assert "<img" not in app.main.html[-1].value and "&lt;b&gt;name" in app.main.html[-1].value
    assert "![" not in app.sidebar.subheader[0].value
    assert "nothing left to ask" in text_of(click(app, "Match"))


def test_a_label_can_be_changed_and_a_disagreement_is_listed(linked):
    assert "no labels yet" in text_of(open_page("labels", linked))
    pair = tuple(linked.load().questions(1).iloc[0, :2])
    give(linked, [pair], MATCH, "someone else")
    app = click(open_page("labels", linked), "Change to No match")
    assert linked.answers.labels().label.tolist() == [NO_MATCH]
    assert open_tab(app, "labels-tab", "Disagreements").dataframe[0].value.answer.tolist() == ["Match", "No match"]
    assert "Every answer is about" in text_of(open_tab(app, "labels-tab", "Set aside"))


def test_a_label_that_contradicts_the_rest_is_pointed_out(deduplicated):
    by_similarity = deduplicated.load().candidates().sort_values("similarity").values[:, :2]
    give(deduplicated, [by_similarity[0], *by_similarity[-10:]], MATCH, "first")
    give(deduplicated, by_similarity[1:11], NO_MATCH, "first")
    app = open_tab(open_page("labels", deduplicated), "labels-tab", "Doubted")
    assert set(pair_in(app)) == set(by_similarity[0])


def test_an_import_is_taken_whole_or_not_at_all(linked):
    left, right = linked.load().questions(1).iloc[0, :2]
    for rows, said, count in ((f"{left},nobody,no\n", "line 3", 0), ("", "1 label added", 1)):
        app = open_tab(open_page("labels", linked), "labels-tab", "Import and export")
        app.file_uploader[0].upload("labels.csv", f"left_id,right_id,label\n{left},{right},yes\n{rows}".encode())
        app = open_tab(app, "labels-tab", "Import and export")
        app.session_state["labels-tab"] = "Import and export"
        assert said in text_of(click(app, "Import")) and linked.answers.count() == count


@pytest.mark.parametrize("kind", ["linked", "deduplicated"])
def test_explore_finds_neighbours_counts_candidates_and_draws_the_map(request, kind, monkeypatch):
    project = request.getfixturevalue(kind)
    task = project.load()
    app = open_page("explore", project)
    app.text_input(key="explore").set_value(task.left_ids[5]).run()
    assert pair_in(app) == (task.left_ids[5], task.neighbours(task.left_ids[5]).id[0])
    open_tab(app, "explore-tab", "Candidates")
    at_five = int(app.metric[0].value.replace(",", ""))
    app.slider[0].set_value(1)
    assert int(open_tab(app, "explore-tab", "Candidates").metric[0].value) < at_five
    assert "quick sketch" in text_of(open_tab(app, "explore-tab", "Map"))
    monkeypatch.setattr(jobs, "status", lambda project, name: jobs.Job(jobs.RUNNING, "Drawing the map"))
    assert "Drawing the map" in text_of(open_tab(app, "explore-tab", "Map"))
    # UMAP takes a minute to compile; a map of too few items for it is drawn without.
    monkeypatch.setattr(maps, "FEWEST_FOR_UMAP", 1_000)
    project.draw_map(lambda step: None)
    assert open_tab(app, "explore-tab", "Map").segmented_control[-1].options == ["Before", "After"]


def test_moving_rho_changes_the_guesses_and_only_apply_changes_the_project(linked):
    app = open_page("tune", linked)
    guessed = int(app.metric[0].value)
    app.slider[0].set_value(app.slider[0].max).run()
    assert int(app.metric[0].value) > guessed and linked.get("rho") is None
    click(app, "Apply")
    assert linked.load().rho == app.slider[0].max / 100 and "as applied" in text_of(app)
    click(app, "Back to automatic")
    assert linked.get("rho") is None
    give(linked, linked.load().questions(12).values[:, :2], [MATCH, NO_MATCH] * 6, "first")
    click(app.run(), "Suggest")
    assert app.slider[0].value == pytest.approx(100 * linked.load().suggest_rho(), abs=0.06)


def test_an_audit_from_its_start_to_its_estimate(linked):
    app = click(open_page("audit", linked), "Start the check")
    click(app, "Match")
    assert "1 of " in text_of(app) and linked.answers.labels().empty and "running" in steps_in(app.run())
    give(linked, auditing.waiting(linked, auditing.in_progress(linked)), NO_MATCH, "first")
    said = text_of(click(app.run(), "Show the estimate"))
    assert f"About {auditing.last_estimate(linked).wrong.best:.0f} of these" in said and "cannot see" in said
    assert "has changed since" in said
