import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from sample_data.make_customers import customers
from sudowoodo import InputError
from sudowoodo.project import auditing
from sudowoodo.project.answers import LABELLING, OPEN_AUDIT, UNSURE
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.workbench import TREND_LABELS, Workbench

RECORDS, CLUSTERS = customers(150, 0)
CLUSTER = CLUSTERS.set_index("id").cluster


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    project = MatchingProject.at(tmp_path_factory.mktemp("prepared"))
    project.keep_tables(RECORDS, id_column="id")
    project.load()
    return project.folder


@pytest.fixture
def bench(prepared, tmp_path):
    return Workbench(MatchingProject(shutil.copytree(prepared, tmp_path / "project")))


def answer(bench, pair, origin=LABELLING):
    return bench.answer([pair], int(CLUSTER[pair[0]] == CLUSTER[pair[1]]), "first", origin)


def test_four_people_at_once_get_different_pairs_and_lose_none(bench):
    def label(person):
        seen = []
        for _ in range(12):
            seen.append(bench.question(person))
            assert bench.question(person) == seen[-1]
            answer(bench, seen[-1])
        return seen

    with ThreadPoolExecutor(4) as pool:
        seen = [pair for pairs in pool.map(label, "abcd") for pair in pairs]
    assert len(set(seen)) == len(bench.current().task.labels) == 48


def test_an_unsure_pair_does_not_come_back_even_after_a_restart(bench):
    pair = bench.question("a")
    bench.answer([pair], UNSURE, "first", LABELLING)
    assert pair not in Workbench(bench.project).current().questions
    assert bench.current().task.labels.empty


def test_a_result_is_not_changed_by_later_answers(bench):
    before = bench.current()
    answer(bench, bench.question("a"))
    assert len(bench.pending(before)) == 1 and before.task.labels.empty
    assert bench.pending(bench.current()).empty


def test_the_trend_counts_changes_to_other_pairs(bench):
    before = bench.current().match
    for _ in range(TREND_LABELS):
        answer(bench, bench.question("a"))
        result = bench.current()
    after = result.match[: len(before)]
    changed = (before != after) & (result.task.scores.verdicts[: len(before)] < 0)
    assert result.trend[:2] == (TREND_LABELS, changed.sum())


def test_an_answer_about_replaced_tables_is_refused(bench):
    pair = bench.question("a")
    bench.project.keep_tables(RECORDS[::-1].drop(columns="id"))
    with pytest.raises(InputError, match="changed meanwhile"):
        answer(bench, pair)
    assert not bench.answers.count()


def test_audit_answers_teach_only_once_they_are_counted(bench):
    project = bench.project
    auditing.start(bench, 20)
    for pair in auditing.waiting(project, auditing.in_progress(project)):
        answer(bench, pair, OPEN_AUDIT)
    assert bench.current().task.labels.empty
    auditing.count(project)
    assert len(bench.current().task.labels) == 20
    assert auditing.last_estimate(project).matches > 0 and auditing.is_current(project)
    answer(bench, bench.question("a"))
    assert not auditing.is_current(project)


def test_the_answers_of_an_audit_cut_short_by_retraining_become_labels(bench):
    auditing.start(bench, 20)
    answer(bench, auditing.waiting(bench.project, auditing.in_progress(bench.project))[0], OPEN_AUDIT)
    bench.project.start_afresh()
    assert len(bench.project.load().labels) == 1 and not auditing.in_progress(bench.project)
