import pandas as pd

from sudowoodo.columns.sources import read_collection
from sudowoodo.project import orphans
from sudowoodo.project.columns import ColumnsProject

TOWNS, YEARS = ["Leeds", "York"], ["1984", "1990"]


def add(project, **tables):
    return project.add_tables(read_collection({name: pd.DataFrame(cells) for name, cells in tables.items()}).columns)


def test_the_same_tables_again_change_nothing(tmp_path):
    project = ColumnsProject.at(tmp_path)
    add(project, b={"town": TOWNS}, a={"blank": ["", ""]})
    edition = project.edition
    assert add(project, b={"town": TOWNS}) == ["b"]
    assert project.edition == edition


def test_labels_and_names_never_pass_to_another_column_that_takes_a_numbered_header(tmp_path):
    project = ColumnsProject.at(tmp_path)
    add(project, a={"c0": TOWNS, "c1": YEARS}, b={"town": TOWNS})
    project.answers.add(pd.DataFrame({"left_id": ["a:c0"], "right_id": ["b:town"], "label": [1]}), "tester", "import")
    project.name_columns({"a:c0": "town", "b:town": "town"}, "tester")

    add(project, a={"c0": YEARS, "c1": TOWNS}, b={"town": ["Hull", "Bath"]})
    assert project.answers.labels().empty
    assert "Leeds" in orphans.listed(project.answers).left.item()
    assert project.names() == {"b:town": "town"}

    add(project, a={"c0": TOWNS, "c1": YEARS})
    assert len(project.answers.labels()) == 1
