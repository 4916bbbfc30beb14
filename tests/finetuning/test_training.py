from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from sudowoodo import InputError
from sudowoodo.encoding import checkpoint
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.finetuning import loop
from sudowoodo.finetuning.guesses import Guesses
from sudowoodo.finetuning.judging import judge, new_encoder
from sudowoodo.finetuning.marks import NEAREST_NUMBER, SHARED, UNSHARED, Side
from sudowoodo.finetuning.network import PairNetwork
from sudowoodo.finetuning.presets import METHODS, PAPER, preset


class Stopped(Exception):
    pass


def test_the_head_sees_the_pair_together_and_the_difference_of_its_items(examples, tuning):
    encoder, some = new_encoder(tuning), examples[:5]
    network = PairNetwork(encoder, examples.corpus, replace(tuning, difference=True, marks=False))
    first, second = some.sides
    expected = torch.cat(
        [encoder.pooled(encoder.reader.read(first, second)), (encoder(first) - encoder(second)).abs()], 1
    )
    torch.testing.assert_close(network.features(some), expected, atol=0.03, rtol=0)


def test_it_learns_what_only_the_words_tell(examples, tuning):
    found = judge(examples[:64], examples.pairs[64:], replace(tuning, epochs=25))
    assert ((found.asked > 0) == examples.targets[64:]).all()


def test_a_held_out_score_owes_nothing_to_its_own_label(examples, tuning, monkeypatch):
    taught = []
    monkeypatch.setattr("sudowoodo.finetuning.judging.fine_tune", lambda _, course, *rest: taught.append(course))
    monkeypatch.setattr(
        PairNetwork, "log_odds", lambda _, some, *rest: np.isin(some.pairs[:, 0], taught[-1].examples.pairs)
    )
    found = judge(examples, examples.pairs[:1], replace(tuning, folds=3))
    assert len(taught) == 3 and (found.held_out == 0).all()


@pytest.mark.parametrize("stage", ["Pre-training", "Fine-tuning"])
def test_a_stopped_job_goes_on_to_the_same_result(examples, tuning, stage, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(checkpoint, "WORK_PER_SAVE", 0)
    tuning = replace(tuning, recipe=replace(PAPER.recipe, encoder=tuning.recipe.encoder, items=128, projector_size=8))
    whole, first, second = [], [], []

    def run(steps, checkpoints, stop_after=None):
        def progress(step):
            steps.extend([step] * (step.stage == stage and step.loss is not None))
            if len(steps) == stop_after:
                raise Stopped

        return judge(examples, examples.pairs[:9], tuning, checkpoints=checkpoints, progress=progress).asked

    expected = run(whole, None)
    with pytest.raises(Stopped):
        run(first, tmp_path, stop_after=3)
    np.testing.assert_allclose(run(second, tmp_path), expected, atol=1e-5)
    assert len(second) == len(whole) - 3


def test_the_best_epoch_is_kept(examples, tuning, monkeypatch):
    seen = []
    log_odds = PairNetwork.log_odds
    monkeypatch.setattr(PairNetwork, "log_odds", lambda *given: seen.append(log_odds(*given)) or seen[-1])
    monkeypatch.setattr(loop, "f1", lambda *_: [0.2, 0.9, 0.5][len(seen) - 1])
    found = judge(examples, examples.pairs, replace(tuning, epochs=3, best_epoch=True))
    assert np.allclose(found.asked, seen[1]) and not np.allclose(found.asked, seen[2])


def test_pseudo_labels_multiply_the_examples_and_leave_the_steps():
    assert 500 + PAPER.pseudo_label_count(500) == 8 * 500
    assert PAPER.steps(500) == preset("paper", without=["pseudo-labels"]).steps(500) == 50 * 8


def test_the_papers_pseudo_labels_are_the_extremes_of_similarity_in_the_ratio_rho(examples):
    angles = np.append(np.zeros(96), np.linspace(0, 1.5, 96))
    guesses = Guesses(examples, np.zeros(96), np.ones(96, bool), rho=0.25)
    found = guesses.by_similarity(40, np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32))
    assert found.pairs[found.targets == 1, 0].tolist() == list(range(10))
    assert found.pairs[found.targets == 0, 0].tolist() == list(range(66, 96))


def test_marks_tell_shared_words_codes_and_near_numbers():
    corpus = Corpus.from_cells(pd.DataFrame({"name": ["red lamp kx-200", "lamp kx200b"], "price": ["100", "104"]}))
    marks = Side(corpus.take([0])).against(Side(corpus.take([1])))
    assert marks.tolist() == [UNSHARED, SHARED, SHARED, NEAREST_NUMBER]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_runs_in_the_one_loop_and_changes_the_result(examples, tuning, method, monkeypatch):
    monkeypatch.setattr("sudowoodo.finetuning.methods.writing.STEPS", 2)
    monkeypatch.setattr("sudowoodo.finetuning.methods.consistency.UDA_CONFIDENCE", 0.5)
    plain, changed = (
        judge(examples[:32], examples.pairs[32:48], replace(tuning, **one)) for one in ({}, METHODS[method])
    )
    assert np.isfinite(changed.asked).all()
    assert not np.array_equal([plain.asked, plain.disagreement], [changed.asked, changed.disagreement])


def test_methods_that_exclude_each_other_are_refused():
    assert preset("deep", methods=["rotom", "invda"]).operators == ("invda",)
    with pytest.raises(InputError, match="only one of"):
        preset("deep", methods=["uda", "mixup"])
