"""What becomes of the fine-tuned model's scores: in a matcher, a project and the commands."""

import shutil

import numpy as np
import pandas as pd
import pytest

from sample_data.make_products import products
from sudowoodo import InputError, Matcher, read_table, train_deeper
from sudowoodo.bundled import SAMPLES
from sudowoodo.cli import main
from sudowoodo.finetuning import judging
from sudowoodo.finetuning.deeper import changed_decisions, disputed_questions
from sudowoodo.pairing.ids import PAIR
from sudowoodo.project import deeper
from sudowoodo.project.matching import MatchingProject
from sudowoodo.repairing.deeper import CellSyllabus
from sudowoodo.repairing.repairer import Repairer

LEFT, RIGHT, MATCHES = products(150, seed=4)


def is_match(pairs):
    return pd.MultiIndex.from_frame(pairs[PAIR]).isin(pd.MultiIndex.from_frame(MATCHES))


@pytest.fixture(scope="module")
def labels():
    questions = Matcher(LEFT, RIGHT, id_column="id").questions(30)
    return questions[PAIR].assign(label=is_match(questions).astype(int))


@pytest.fixture
def matcher(labels):
    return Matcher(LEFT, RIGHT, id_column="id").prepare().teach(labels)


@pytest.fixture
def opinions(monkeypatch):
    """Replaces training by a model that is right on the labels, or wrong, and says "no" to all else."""

    def set_opinions(right):
        def judge(labels, asked, *_, **__):
            held_out = (2 * labels.targets - 1) * (9 if right else -9)
            return judging.Judgement(np.full(len(asked), -30.0), held_out, np.linspace(0, 0.2, len(asked)))

        monkeypatch.setattr(judging, "judge", judge)

    return set_opinions


def test_a_model_that_is_worse_on_held_out_labels_changes_nothing(matcher, opinions):
    opinions(right=False)
    before, advice = matcher.candidates(), train_deeper(matcher)
    assert advice.check.after.squared > advice.check.before.squared
    assert matcher.candidates().equals(before)


def test_a_better_one_moves_only_the_pairs_in_doubt(matcher, opinions):
    opinions(right=True)
    before = matcher.candidates()
    assert train_deeper(matcher).helps
    moved = matcher.candidates().probability != before.probability
    assert moved.any() and before.probability[moved].between(0.02, 0.98).all()
    changed = changed_decisions(matcher)
    assert len(changed) and (changed.probability <= changed.before).all()


def test_the_pairs_whose_views_disagree_most_are_asked_first(matcher, opinions):
    opinions(right=True)
    train_deeper(matcher)
    disagreement = matcher.advisers["transformer"].scores.disagreement.to_numpy()
    asked = matcher.prepared.places_of(matcher.ids.read_pairs(disputed_questions(matcher, 1)))
    assert disagreement[asked] == np.nanmax(disagreement)


def test_without_labels_no_gain_can_be_shown():
    with pytest.raises(InputError, match="needs 20 labels"):
        train_deeper(Matcher(LEFT, RIGHT, id_column="id"))


def test_a_project_keeps_the_scores_with_the_records_and_not_their_places(labels, opinions, tmp_path):
    opinions(right=True)
    project = MatchingProject.at(tmp_path)
    project.keep_tables(LEFT, RIGHT, id_column="id")
    project.load(labels=labels)
    project.train_deeper(lambda step: None)

    def scored():
        task = MatchingProject(tmp_path).load()
        pairs = task.ids.name(task.prepared.pairs[task.advisers["transformer"].scores.log_odds.notna()])
        return set(pairs.itertuples(index=False))

    before = scored()
    project.keep_tables(LEFT[::-1], RIGHT, id_column="id")
    assert scored() == before
    deeper.use(project, False)
    assert not project.load().advisers


@pytest.mark.parametrize("right", [True, False])
def test_cells_follow_the_model_only_if_it_helps(opinions, quick_presets, right):
    opinions(right)
    table, examples = (read_table(SAMPLES / "repair" / f"{name}.csv") for name in ("dirty", "examples"))
    repairer = Repairer(table).teach(examples)
    before = repairer.candidates().probability.sum()
    assert CellSyllabus(repairer, quick_presets["deep"]).train().gain == right
    assert (repairer.candidates().probability.sum() < before) == right


@pytest.mark.parametrize("preset", ["deep", "paper"])
@pytest.mark.parametrize("task", ["match", "repair", "columns"])
def test_each_command_states_the_time_and_fine_tunes(
    task, preset, labels, quick_presets, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    if task == "match":
        for name, table in {"left": LEFT, "right": RIGHT, "labels": labels}.items():
            table.to_csv(f"{name}.csv", index=False)
        words = ["left.csv", "right.csv", "--id", "id", "--labels", "labels.csv"]
    elif task == "repair":
        words = [str(SAMPLES / "repair" / "dirty.csv"), "--examples", str(SAMPLES / "repair" / "examples.csv")]
    else:
        shutil.copy(SAMPLES / "columns" / "tables.zip", tmp_path)
        words, types = ["tables.zip", "--encoder", "ngram"], read_table(SAMPLES / "columns" / "types.csv")
        main([task, *words, "--out", "out.csv", "--ask", "40", "--questions", "labels.csv", "--project", "project"])
        asked, types = read_table("labels.csv"), types.set_index(types.table + ":" + types.column).type
        asked.assign(label=types[asked.left_id].to_numpy() == types[asked.right_id].to_numpy()).to_csv("labels.csv")
        words += ["--labels", "labels.csv"]
    main([task, *words, "--out", "instant.csv", "--project", "project"])
    main([task, *words, "--out", "out.csv", "--project", "project", "--preset", preset])
    said = capsys.readouterr().err
    assert "will take about" in said and ("held-out labels" in said) == (preset == "deep")
    if preset == "paper":
        assert not read_table("out.csv").equals(read_table("instant.csv"))
