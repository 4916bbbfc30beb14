import shutil
import time

import numpy as np
import pytest

from sample_data.make_customers import customers
from sudowoodo import Matcher
from sudowoodo.progress import silent
from sudowoodo.project import auditing, jobs, retraining
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.workbench import Workbench

RECORDS, TRUTH = customers(600, seed=21)
CLUSTER = TRUTH.set_index("id").cluster
FIRST_ROUND = retraining.ROUND_LABEL_COUNTS[0]


def add_labels(project, count):
    matcher = project.load()
    pairs = matcher.questions(count)
    is_match = CLUSTER[pairs.left_id].to_numpy() == CLUSTER[pairs.right_id].to_numpy()
    project.add_labels(matcher, pairs.assign(label=is_match), "first")


@pytest.fixture(scope="module")
def template_directory(tmp_path_factory):
    project = MatchingProject.at(tmp_path_factory.mktemp("template"))
    project.keep_tables(RECORDS, id_column="id")
    add_labels(project, FIRST_ROUND - 1)
    return project.folder


@pytest.fixture
def project(template_directory, tmp_path):
    return MatchingProject(shutil.copytree(template_directory, tmp_path / "project"))


@pytest.fixture
def started_rounds(monkeypatch):
    started = []
    monkeypatch.setattr(jobs, "start", lambda *_, label_count: started.append(label_count))
    return started


def test_a_round_starts_once_when_its_label_count_is_reached(project, started_rounds):
    retraining.start_due_round(project)
    assert started_rounds == []
    add_labels(project, 1)
    retraining.start_due_round(project)
    retraining.start_due_round(project)
    assert started_rounds == [FIRST_ROUND]


def test_no_round_starts_or_is_kept_during_an_audit(project, started_rounds):
    add_labels(project, 1)
    auditing.start(Workbench(project), 20)
    retraining.start_due_round(project)
    project.retrain(silent, FIRST_ROUND)
    assert started_rounds == [] and not project.find_encoder_round(project.edition)


def test_a_round_without_a_gain_leaves_the_project_unchanged(project, monkeypatch):
    revision = project.revision()
    monkeypatch.setattr(Matcher, "retrain", lambda matcher, _: matcher)
    project.retrain(silent, FIRST_ROUND)
    assert project.revision() == revision


def test_an_open_workbench_takes_up_a_round_and_keeps_labels_and_the_pair_on_screen(project):
    add_labels(project, 1)
    bench = Workbench(project)
    before, pair = bench.current().task, bench.question("first")
    retraining.start_due_round(project)
    while retraining.is_running(project):
        time.sleep(0.1)
    after = bench.current().task
    assert jobs.status(project, retraining.JOB).state == jobs.DONE
    assert not np.array_equal(after.embeddings, before.embeddings) and after.labels.equals(before.labels)
    assert bench.question("first") == pair and bench.answer([pair], 0, "first", "label")
    assert np.array_equal(project.load().embeddings, after.embeddings)
