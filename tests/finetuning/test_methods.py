from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import expit

from sudowoodo.finetuning.methods import consistency, writing
from sudowoodo.finetuning.methods.mixing import mixda, mixed
from sudowoodo.finetuning.methods.operators import Augmenter
from sudowoodo.finetuning.methods.policy import LEAST_TRUST, Policy
from sudowoodo.finetuning.methods.practice import Practice

RNG = np.random.default_rng


def texts(examples):
    return np.array([[examples.corpus.serialize(item) for item in pair] for pair in examples.pairs])


def unchanged(examples, *_):
    return examples


class Parrot:
    """A writer that keeps its lessons, and answers with its prompt in reverse."""

    def learn(self, sources, targets, rng):
        self.lessons = list(zip(sources, targets, strict=True))

    def write(self, sources):
        return [" ".join(source.split()[::-1]) for source in sources]


def test_entry_swap_turns_pairs_round(examples):
    swapped = Augmenter(["entry_swap"])(examples, RNG(0))
    assert (texts(swapped) == texts(examples)[:, ::-1]).all() and (swapped.targets == examples.targets).all()


@pytest.mark.parametrize("seed", range(3))
def test_span_replacement_edits_one_item_with_words_of_the_same_column(examples, seed):
    edited = Augmenter(["span_repl"])(examples, RNG(seed))
    assert (texts(edited) != texts(examples)).sum(axis=1).max() == 1
    before, after = ({*zip(one.corpus.tokens, one.corpus.columns, strict=True)} for one in (examples, edited))
    assert after <= before


@pytest.mark.parametrize("seed", range(3))
def test_mixup_mixes_features_and_targets_in_the_same_shares(seed):
    targets = torch.rand(8, generator=torch.Generator().manual_seed(seed))
    features, mixed_targets = mixed(torch.eye(8), targets, 0.8, RNG(seed))
    torch.testing.assert_close(features @ targets, mixed_targets)
    assert (features.diagonal() >= 0.5).all() and (features.diagonal() < 1).any()


def test_mixda_lies_between_an_example_and_its_view(practice, monkeypatch):
    network, batch = practice.network, practice.batch
    view = Augmenter(["token_del"])(batch, RNG(0))
    monkeypatch.setattr(Practice, "error", lambda _, features, targets: (features, targets))
    features, targets = mixda(replace(practice, augmenter=lambda *_: view))
    one, other = network.features(batch), network.features(view)
    detour = (features - one).norm(dim=1) + (features - other).norm(dim=1) - (one - other).norm(dim=1)
    assert detour.abs().max() < 1e-4 and not torch.allclose(features, one)
    assert targets.tolist() == batch.targets.tolist()


def test_uda_teaches_a_view_the_sharpened_guess_where_that_is_confident(practice, monkeypatch):
    guesses, viewed = expit(practice.network.log_odds(practice.unlabelled)), []
    confidence = np.maximum(guesses, 1 - guesses)
    monkeypatch.setattr(consistency, "UDA_CONFIDENCE", np.median(confidence))
    consistency.uda(replace(practice, augmenter=lambda some, _: viewed.append(some) or some))
    rows = np.searchsorted(practice.unlabelled.pairs[:, 0], viewed[0].pairs[:, 0])
    assert len(rows) == 8 and confidence[rows].mean() > confidence.mean()
    sharpened = guesses[rows] ** 2 / (guesses[rows] ** 2 + (1 - guesses[rows]) ** 2)
    np.testing.assert_allclose(viewed[0].targets, sharpened, atol=0.02)


def test_mixmatch_gives_all_views_of_a_pair_one_guess(practice, monkeypatch):
    given = []
    monkeypatch.setattr(consistency, "mixed", lambda *parts: given.append(parts[1]) or parts[:2])
    consistency.mixmatch(practice)
    labelled, first, second = given[0].split([16, 8, 8])
    assert labelled.tolist() == practice.batch.targets.tolist()
    assert first.tolist() == second.tolist() and len(set(first.tolist())) > 1


def test_views_disagree_only_as_far_as_edits_move_the_answer(network, examples):
    assert consistency.disagreement(network, examples, unchanged, RNG(0)).max() == 0
    assert consistency.disagreement(network, examples, Augmenter(["token_del"]), RNG(0)).max() > 0


def test_the_policy_learns_to_drop_an_operator_that_flips_the_meaning(practice, examples):
    class Flipping(Augmenter):
        def __call__(self, some, rng, operator=None):
            # Neighbouring examples have opposite labels.
            return replace(some, pairs=some.pairs ^ 1) if operator == "flip" else some

    class Reading(torch.nn.Module):
        """Sees nothing but whether the second item says "new"."""

        targets = practice.network.targets

        def features(self, some):
            return torch.tensor(some.pairs[:, 1:] % 2 * 2.0 - 1).float()

        def classify(self, features):
            return features[:, 0]

    policy, practice = Policy(2), replace(practice, network=Reading(), augmenter=Flipping(["keep", "flip"]))
    optimizer = torch.optim.Adam(policy.parameters(), 0.01)
    for step in range(40):
        optimizer.zero_grad()
        policy(replace(practice, batch=examples.sample(16, RNG(step)))).backward()
        optimizer.step()
    keep, flip = policy.trust(torch.tensor([0, 1]), torch.ones(2), torch.zeros(2))
    assert flip < LEAST_TRUST < 0.5 < keep


def test_invda_learns_to_undo_corruptions_and_rewrites_only_the_longest_cell(examples):
    writer = Parrot()
    corpus, rewritten = writing.invda(writer, examples.corpus, examples.pairs[:1], RNG(0))
    assert all(set(source.split()) <= set(target.split()) for source, target in writer.lessons)
    assert any(source != target for source, target in writer.lessons)
    name = examples.corpus.serialize(0).split()[3]
    assert corpus.serialize(rewritten[0]) == f"[COL] name [VAL] box {name} [COL] size [VAL] 7"
    assert rewritten[1] == 1


def test_generation_is_prompted_with_the_label_that_its_pair_gets(examples):
    writer = Parrot()
    made = writing.generate(writer, examples, RNG(0))
    assert all(source.startswith("same") == target.endswith("new") for source, target in writer.lessons)
    assert ["same:" in text for text in texts(made)[:, 1]] == (made.targets == 1).tolist()


def test_the_writer_learns_its_lessons(tiny_writer, monkeypatch):
    monkeypatch.setattr(writing, "LEARNING_RATE", 1e-2)
    monkeypatch.setattr(writing, "TOP_K", 1)
    torch.manual_seed(0)
    writer = writing.Writer(tiny_writer, "cpu")
    writer.learn(["a", "b"], ["x", "y"], RNG(0))
    assert writer.write(["b", "a"]) == ["y", "x"]
