import shutil

import pandas as pd
import pytest

from sample_data.make_customers import customers
from sample_data.make_products import products
from sudowoodo import InputError
from sudowoodo.project import reuse, workspace
from sudowoodo.project.answers import LABELLING
from sudowoodo.project.matching import MatchingProject, load_matcher
from sudowoodo.project.reuse import NewFile, Reuse

RECORDS, CLUSTERS = customers(260, 0)
OLD, MAY, JUNE = RECORDS[:200], RECORDS[200:230], RECORDS[230:]
LEFT, RIGHT, MATCHES = products(100, 0)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared")
    for name, tables, id_column in [
        ("named", [OLD], "id"),
        ("numbered", [OLD.drop(columns="id")], None),
        ("linked", [LEFT[:80], RIGHT[:80]], "id"),
    ]:
        project = MatchingProject.at(folder / name)
        project.keep_tables(*tables, id_column=id_column)
        project.load()
    return folder


@pytest.fixture
def opened(prepared, tmp_path):
    return lambda name: MatchingProject(shutil.copytree(prepared / name, tmp_path / name))


@pytest.fixture
def project(opened):
    return opened("named")


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr("sudowoodo.matching.matcher.Matcher._prepare", lambda *_: pytest.fail("trained again"))


def add(project, *tables, side=None, **options):
    added = Reuse(project).add(*(NewFile(table, "later.csv", side) for table in tables), **options)
    project.hand_out(added.matcher)
    return added


def exported(project):
    project.hand_out(matcher := project.load())
    return matcher.clusters().set_index("id").cluster


def answer(project, left, right, label):
    project.answers.add(pd.DataFrame({"left_id": [left], "right_id": [right], "label": [label]}), "first", LABELLING)


def test_the_changes_bring_last_months_export_up_to_date(project, no_training):
    held = exported(project)
    parted = held.index[held == held.mode()[0]][:2]
    answer(project, *parted, 0)
    for rows in (MAY, RECORDS):
        listed = add(project, rows).changes.table()
        held = pd.Series(dict(held) | dict(zip(listed.id, listed.cluster, strict=True)))
        assert dict(held) == dict(exported(project)) and len(listed) < len(held) / 2
    assert held[parted].is_unique and project.table("left").equals(RECORDS)
    truth = CLUSTERS.set_index("id").cluster[RECORDS.id]
    first_of_kind = truth.index.to_series().groupby(truth).transform("first")
    assert (held[first_of_kind].to_numpy() == held[truth.index])[200:][truth.duplicated()[200:]].mean() > 0.85


def test_a_later_answer_leaves_the_numbers_of_other_clusters_alone(project):
    before = exported(project)
    one, other = before.index[~before.duplicated(keep=False)][:2]
    answer(project, one, other, 1)
    after = exported(project)
    assert after[other] == before[one] and (after == before).mean() > 0.95


def test_a_file_given_again_adds_nothing_and_takes_back_no_later_correction(project, no_training):
    first = add(project, MAY).changes.table()
    again = add(project, MAY[list(MAY)[::-1]])
    assert again.arrivals[0].known == len(MAY) and again.changes.table().equals(first)
    corrected = add(project, MAY[:1].assign(city="Hull"))
    assert corrected.changes.table().query("row == 'corrected'").id.tolist() == [MAY.id.iloc[0]]
    assert not len(add(project, MAY).changes) and project.table("left").city[200] == "Hull"


def test_rows_without_ids_are_numbered_on(opened, no_training):
    listed = add(opened("numbered"), RECORDS.drop(columns="id")).changes.table()
    assert sorted(map(int, listed.id[listed.row == "new"])) == list(range(201, 261))


def test_the_original_table_given_again_keeps_the_added_rows(project, no_training):
    add(project, pd.concat([OLD[:1].assign(city="Hull"), MAY]))
    edition = project.edition
    project.keep_tables(OLD, id_column="id")
    assert project.edition == edition and len(project.load().left) == 230 and project.additions.can_undo


def test_a_replaced_table_gets_the_additions_that_it_predates(project):
    add(project, MAY)
    add(project, JUNE)
    project.keep_tables(pd.concat([OLD[1:], MAY[1:]]), id_column="id")
    assert project.table("left").id.tolist() == [*OLD.id[1:], *MAY.id[1:], *JUNE.id]
    with pytest.raises(InputError, match=r"would be lost.*start a new project"):
        project.keep_tables(LEFT, id_column="id")
    with pytest.raises(InputError, match="nothing to take back"):
        reuse.undo(project)


def test_a_correction_outlasts_an_older_table_and_gives_way_to_a_newer(project):
    add(project, OLD[:2].assign(city="Hull"))
    project.keep_tables(OLD.assign(city=OLD.city.mask(OLD.index == 1, "York")), id_column="id")
    assert project.table("left").city[:2].tolist() == ["Hull", "York"]


def test_changes_that_were_never_handed_out_are_listed_again(project, no_training):
    exported(project)
    Reuse(project).add(NewFile(pd.concat([OLD[:1].assign(city="Hull"), MAY])))
    assert add(project, JUNE).changes.table().row.value_counts()[["new", "corrected"]].tolist() == [60, 1]


def test_numbers_follow_their_rows_into_a_replaced_table(opened):
    project = opened("numbered")
    before = exported(project)
    project.keep_tables(OLD.drop(columns="id")[::-1])
    assert (exported(project).to_numpy()[::-1] == before.to_numpy()).mean() > 0.95


def test_a_downloaded_project_is_rebuilt_with_its_additions_and_numbers(project, tmp_path):
    add(project, MAY)
    restored = MatchingProject(workspace.Workspace(tmp_path / "home").restore(workspace.pack(project), "packed.zip"))
    assert not restored.prepared and (exported(restored) == exported(project)).mean() > 0.95
    assert reuse.last_changes(restored.load(), restored).table().row.eq("new").sum() == len(MAY)


def test_undoing_restores_the_result_and_adding_again_the_answers(project, no_training):
    before = exported(project)
    highest = add(project, pd.concat([MAY, JUNE])).matcher.clusters().cluster.max()
    answer(project, OLD.id[0], MAY.id[200], 0)
    reuse.undo(project)
    assert exported(project).equals(before) and project.answers.labels().empty and not project.additions.all()
    added = add(project, MAY)
    fresh = set(added.matcher.clusters().cluster) - set(before)
    assert len(added.matcher.labels) == 1 and min(fresh) > highest


def test_an_addition_that_was_overtaken_is_refused(project):
    slow = Reuse(project)
    add(project, MAY)
    with pytest.raises(InputError, match="changed meanwhile"):
        slow.add(NewFile(JUNE))
    assert project.prepared and len(project.table("left")) == 230


def test_a_failure_while_saving_leaves_the_project_as_it_was(project, monkeypatch, no_training):
    before = exported(project)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("sudowoodo.project.orphans.bring_back", lambda *_: 1 / 0)
        add(project, MAY)
    assert exported(project).equals(before) and not project.additions.all()
    assert add(project, MAY).arrivals[0].new.equals(MAY.reset_index(drop=True))


def test_either_of_two_tables_can_grow(opened, no_training):
    project = opened("linked")
    held = set(project.answers.keys(project.load().matches()))
    for rows in (RIGHT[80:], LEFT[80:]):
        listed = add(project, rows).changes.table()
        held |= set(project.answers.keys(listed[listed.change == "new"]))
        held -= set(project.answers.keys(listed[listed.change == "lost"]))
    assert held == set(project.answers.keys(project.load().matches()))
    assert len(held & set(project.answers.keys(MATCHES))) > 0.8 * len(MATCHES)


def test_applying_leaves_the_project_as_it_is(opened, no_training):
    project = opened("linked")
    edition = project.edition
    matcher = Reuse(project).apply(NewFile(LEFT[80:].rename(columns=str.upper)))
    assert list(matcher.left_ids) == list(LEFT.id[80:]) and len(matcher.right) == 80 and len(matcher.matches())
    assert project.edition == edition


def test_a_record_is_looked_up_in_a_project(project, no_training):
    add(project, MAY)
    record = MAY.iloc[3]
    assert record.id in load_matcher(project.folder).lookup(record.drop("id").to_dict()).id[:3].tolist()
