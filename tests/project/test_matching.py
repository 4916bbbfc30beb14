import subprocess
import sys

import pandas as pd
import pytest

from sample_data.make_customers import customers
from sudowoodo import InputError
from sudowoodo.encoding.recipe import Recipe
from sudowoodo.project import orphans
from sudowoodo.project.answers import LABELLING
from sudowoodo.project.matching import MatchingProject

RECORDS = customers(60, 0)[0]
UNNUMBERED = RECORDS.drop(columns="id").drop_duplicates(ignore_index=True)


def labels(*rows):
    return pd.DataFrame(rows, columns=["left_id", "right_id", "label"])


def labelled_rows(project, table):
    """The labels by their records' content, which no renumbering changes."""
    rows = [tuple(row) for row in table.to_numpy()]
    return {(frozenset([rows[int(a) - 1], rows[int(b) - 1]]), label) for a, b, label in project.answers.labels().values}


@pytest.fixture
def project(tmp_path):
    project = MatchingProject.at(tmp_path / "project")
    project.recipe = Recipe(epochs=1)
    return project


def test_a_second_load_neither_trains_nor_imports_torch(project):
    project.keep_tables(RECORDS, id_column="ID")
    first = project.load(labels=labels((RECORDS.id[0], RECORDS.id[1], "yes")))
    project.keep_tables(RECORDS.copy(), id_column="id")
    script = (
        "import sys; from sudowoodo.project.matching import MatchingProject\n"
        "print(MatchingProject(sys.argv[1]).load().clusters().cluster.tolist(), 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, project.folder], text=True)
    assert printed.strip() == f"{first.clusters().cluster.tolist()} False"


def test_only_what_training_depends_on_makes_it_stale(project):
    project.keep_tables(RECORDS, id_column="id")
    project.load()
    project.update(rho=0.2, threshold=0.7)
    assert project.prepared and (project.load().rho, project.load().threshold) == (0.2, 0.7)
    project.update(ignore=["phone"])
    assert not project.prepared


def test_the_same_labels_again_change_nothing_and_a_bad_file_adds_none(project):
    project.keep_tables(UNNUMBERED)
    given = labels(("1", "2", "No"), ("4", "3", "TRUE"))
    task = project.load(labels=given, author="first")
    assert project.add_labels(task, given, "second") == 0
    with pytest.raises(InputError, match="999"):
        project.add_labels(task, labels(("5", "6", "1"), ("5", "999", "1")), "second")
    assert project.add_labels(task, labels(("2", "1", "yes")), "second") == 1
    assert project.answers.history().author.tolist() == ["first", "first", "second"]


def test_an_old_file_given_again_does_not_undo_a_correction(project):
    project.keep_tables(UNNUMBERED)
    project.add_labels(project.build(), labels(("1", "2", 1)), "first")
    project.answers.add(labels(("1", "2", 0)), "first", LABELLING)
    assert project.load(labels=labels(("1", "2", 1))).labels.label.tolist() == [0]


def test_labels_follow_reordered_rows_even_when_the_old_file_is_given_again(project):
    project.keep_tables(UNNUMBERED)
    given = labels(("1", "2", "0"), ("3", "4", "1"), ("5", "6", "0"))
    project.add_labels(project.build(), given, "first")
    before = labelled_rows(project, UNNUMBERED)
    shuffled = UNNUMBERED.drop(index=4).sample(frac=1, random_state=0)
    project.keep_tables(shuffled)
    project.load(labels=given)
    assert len(labelled_rows(project, shuffled)) == 2 and labelled_rows(project, shuffled) < before
    assert UNNUMBERED.street[4] in orphans.listed(project.answers).left.item()
    project.keep_tables(UNNUMBERED[::-1])
    assert labelled_rows(project, UNNUMBERED[::-1]) == before and project.answers.orphans().empty


def test_a_wrong_upload_loses_nothing(project):
    left, right = RECORDS[:30], RECORDS[30:]
    project.keep_tables(left, right, id_column="id")
    given = labels((left.id[0], right.id[30], 1))
    project.answers.add(given, "first", LABELLING)
    with pytest.raises(InputError, match="repeats"):
        project.keep_tables(pd.concat([left, left]), right, id_column="id")
    project.keep_tables(customers(60, 1)[0][:30], right, id_column="id")
    assert project.answers.labels().empty
    project.keep_tables(left)
    assert project.answers.labels().empty
    project.keep_tables(left.assign(city=left.city.str.upper())[::-1], right, id_column="id")
    assert project.answers.labels().values.tolist() == given.values.tolist()


def test_labels_survive_choosing_an_id_column(project):
    project.keep_tables(RECORDS)
    project.answers.add(labels(("1", "3", 1)), "first", LABELLING)
    project.keep_tables(RECORDS, id_column="id")
    assert project.answers.labels().values.tolist() == [[RECORDS.id[0], RECORDS.id[2], 1]]
