import pandas as pd
import pytest

from sudowoodo.project.repairing import RepairProject
from tests.app.headless import click, open_page, text_of

MARKUP = "<b>![x](y)</b>"
TABLE = pd.DataFrame(
    {
        "note": [MARKUP] * 60,
        "size": [f"{10 + row} oz" for row in range(60)],
        "count": [str(7 * row) for row in range(59)] + ["#VALUE!"],
    }
)


@pytest.fixture
def project(home):
    project = home.create(RepairProject, "Sizes")
    project.keep_table(TABLE, "sizes.csv")
    project.ledger().add_examples(TABLE.head(1).assign(size="10", _row=1), "me")
    project.open()
    return project


def saved_value(app, value):
    next(field for field in app.text_input if field.label.startswith("The right value")).set_value(value)
    return click(app, "Save")


def test_rows_saved_in_the_grid_count_as_checked_until_undone(project):
    app = click(open_page("repair_examples", project), "Save 10 rows")
    assert "11 rows checked" in text_of(app)
    assert "1 row checked" in text_of(click(app, "Undo"))


def test_an_edit_is_kept_and_can_be_undone_from_the_list_of_decisions(project):
    app = open_page("repair_review", project)
    assert "In size, remove ' oz': 59 cells" in text_of(app)
    assert MARKUP not in text_of(app)
    assert "58 proposed" in text_of(saved_value(app, "11"))
    assert project.ledger().change_log().action.tolist() == ["example", "edited"]
    click(open_page("repair_decisions", project), "Undo this decision")
    assert project.ledger().change_log().action.tolist() == ["example"]


def test_approving_by_confidence_takes_only_the_repairs_above_it(project):
    app = open_page("repair_review", project)
    assert next(button for button in app.button if button.label == "Approve 0 repairs").disabled
    app.slider[0].set_value(60).run()
    assert "No repair is waiting" in text_of(click(app, "Approve 59 repairs"))
    assert "**60 cells** changed" in text_of(open_page("repair_export", project))


def test_a_flagged_cell_can_be_corrected(project):
    app = open_page("repair_review", project)
    app.segmented_control[0].set_value("flags").run()
    assert "0 flagged" in text_of(saved_value(app, "413"))
    assert project.ledger().change_log().iloc[-1][["row", "old", "new"]].tolist() == [60, "#VALUE!", "413"]


def test_the_next_table_shows_only_what_is_new_and_a_repeat_can_be_rejected(project):
    click(open_page("repair_review", project), "Approve all 59")
    project.keep_table(TABLE.head(20).assign(size=[f"{row} oz" for row in range(70, 90)]), "next.csv")
    project.open()
    assert not project.has("approved")
    app = open_page("repair_review", project)
    assert "0 proposed, 20 approved earlier" in text_of(app)
    app.segmented_control[0].set_value("repeats").run()
    next(button for button in app.button if button.label == "Reject").click().run()
    assert "Of those, 19 follow" in text_of(open_page("repair_export", project))
