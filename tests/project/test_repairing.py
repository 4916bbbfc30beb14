import pandas as pd
import pytest

from sudowoodo.project import repair_bench
from sudowoodo.project.ledger import APPROVED, EDITED, REJECTED, REPEATED, Ledger
from sudowoodo.project.repair_bench import RepairBench
from sudowoodo.project.repairing import RepairProject

TABLE = pd.DataFrame({"item": ["ale", "stout", "cider", "cider"], "size": ["12 oz", "16 oz", "24 oz", "24 oz"]})
EXAMPLE = pd.DataFrame({"_row": [1], "item": ["ale"], "size": ["12"]})
NEXT = pd.DataFrame({"item": ["mead", "perry"], "size": ["8 oz", "10 oz"]})


@pytest.fixture
def project(tmp_path):
    project = RepairProject.at(tmp_path)
    project.keep_table(TABLE)
    project.ledger().add_examples(EXAMPLE, "me")
    return project


def test_only_what_people_approved_is_in_the_log_and_any_decision_can_be_undone(project):
    repairer, ledger = project.open()
    proposals = repairer.proposals()
    approved = ledger.decide(proposals[:2], APPROVED, "me")
    ledger.decide(proposals[2:], REJECTED, "me")
    edited = ledger.decide(proposals[:1].assign(new="17"), EDITED, "me")
    assert ledger.change_log().new.tolist() == ["12", "17", "24"]
    project.decisions.withdraw([*edited, approved[1]])
    assert ledger.change_log().new.tolist() == ["12", "16"]
    assert RepairProject(project.folder).open()[0].proposals().row.tolist() == [3]
    assert project.table("table").equals(TABLE)


def test_a_ledger_sees_what_others_undid_and_decided_meanwhile(project):
    ledger, other = project.ledger(), project.ledger()
    project.decisions.withdraw(ledger.history().index[1:])
    other.add_examples(EXAMPLE.assign(size="13"), "you")
    assert ledger.labels().value.tolist() == ["ale", "13"]


def test_the_same_examples_are_kept_once(project):
    assert project.ledger().add_examples(EXAMPLE, "me") == []
    assert project.ledger().add_examples(EXAMPLE[:0], "me") == []


def test_decisions_follow_their_rows_and_wait_for_rows_that_are_gone(project):
    backwards = TABLE[::-1].reset_index(drop=True)
    assert Ledger(project, backwards).change_log().row.tolist() == [4]
    assert Ledger(project, backwards[:3]).change_log().empty


def test_approvals_reach_every_later_table_even_past_an_unrelated_one(project):
    repairer, ledger = project.open()
    approved = ledger.decide(repairer.proposals(), APPROVED, "me")
    for table in (NEXT.assign(item=["gin", "rum"]), pd.DataFrame({"other": ["1 oz"]}), NEXT):
        project.keep_table(table)
    repairer, ledger = RepairProject(project.folder).open()
    assert repairer.proposals().empty
    assert ledger.change_log(repairer.repeats())[["new", "action"]].to_numpy().tolist() == [
        ["8", REPEATED],
        ["10", REPEATED],
    ]
    project.decisions.withdraw(approved)
    assert project.open()[0].proposals().new.tolist() == ["8", "10"]


def test_a_large_table_obeys_a_decision_at_once_and_learns_from_it_later(project, monkeypatch):
    monkeypatch.setattr(repair_bench, "QUICK_CELLS", 0)
    bench = RepairBench(project)
    before = bench.latest().proposals()
    numbers = bench.ledger.decide(before[:1], APPROVED, "me")
    assert bench.latest().proposals().probability.tolist() == before.probability[1:].tolist()
    assert bench.behind
    assert (bench.current().proposals().probability > before.probability.max()).all()
    project.decisions.withdraw(numbers)
    assert bench.latest().proposals().row.tolist() == before.row.tolist()
