import copy

import numpy as np
import pandas as pd
import pytest
import torch

from sudowoodo import InputError, Recipe
from sudowoodo.encoding.augment import OPERATORS
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.pretrain import load_encoder, pretrain
from sudowoodo.encoding.trainer import AdamW
from tests.encoding.conftest import build_product_corpus

PLAIN = {"augmentations": (), "cutoffs": (), "clustered_batches": False, "mined_positives": False, "barlow_weight": 0}


def embedded(corpus, seed=0, **recipe):
    return pretrain(corpus, Recipe(**recipe), seed=seed).embed(corpus)


def found_first(vectors, left_count, matches):
    return (left_count + (vectors[matches[:, 0]] @ vectors[left_count:].T).argmax(axis=1) == matches[:, 1]).mean()


@pytest.mark.parametrize("seed", range(4))
def test_pretraining_without_labels_brings_matches_closer(seed):
    """With 150 rows, too few pairs are mined for a gain on average."""
    corpus, left_count, matches = build_product_corpus(500, seed)
    before, after = embedded(corpus, epochs=0), pretrain(corpus, Recipe(), left_count=left_count).embed(corpus)
    assert found_first(after, left_count, matches) > found_first(before, left_count, matches)


def test_labelled_positives_are_learned(shop):
    corpus, left_count, matches = shop
    unaided, taught = (pretrain(corpus, Recipe(), positives=pairs).embed(corpus) for pairs in (matches[:0], matches))
    assert found_first(taught, left_count, matches) > found_first(unaided, left_count, matches) + 0.1


def test_the_seed_fixes_the_result(shop):
    first, again, other = (embedded(shop[0], seed, projector_size=8) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize(
    "part",
    [
        *({"augmentations": (name,)} for name in ("token_del", "token_repl", "token_insert", "span_del", "col_del")),
        *({"cutoffs": (kind,)} for kind in ("token", "feature", "span")),
        {"clustered_batches": True},
        {"mined_positives": True},
        {"barlow_weight": 0.5},
        {"projector_size": 32},
    ],
    ids=str,
)
def test_each_part_can_be_switched_on_alone_and_has_an_effect(shop, part):
    plain = {**PLAIN, "epochs": 1, "batch_size": 64}
    assert not np.allclose(embedded(shop[0], **plain), embedded(shop[0], **plain | part))


def test_a_transformer_learns_in_the_same_loop(shop, tiny_transformer):
    steps = []
    recipe = Recipe(tiny_transformer, epochs=6, items=64, learning_rate=3e-3, augmentations=tuple(OPERATORS))
    pretrain(shop[0], recipe, progress=steps.append)
    assert steps[-1].done == steps[-1].total and steps[-1].loss < steps[0].loss


@pytest.mark.parametrize("kind", ["ngram", "transformer"])
def test_a_saved_encoder_embeds_new_items_as_before(shop, tiny_transformer, tmp_path, kind):
    encoder = pretrain(shop[0], Recipe(tiny_transformer if kind == "transformer" else kind, epochs=1, items=40))
    encoder.save(tmp_path)
    unseen = Corpus.from_cells(pd.DataFrame({"name": ["quixotic kettle", ""]}))
    vectors = load_encoder(tmp_path).embed(unseen)
    assert np.array_equal(vectors, encoder.embed(unseen))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 0], abs=1e-5)


def test_a_missing_model_names_the_ways_on(shop, tmp_path):
    with pytest.raises(InputError, match=r"folder.*'ngram'"):
        pretrain(shop[0], Recipe(str(tmp_path)))


@pytest.mark.parametrize("mistake", [{"augmentations": ("token_dell",)}, {"cutoffs": ("word",)}, {"temperature": 0}])
def test_a_bad_recipe_is_refused_by_name(shop, mistake):
    with pytest.raises(InputError, match=next(iter(mistake))):
        pretrain(shop[0], Recipe(**mistake))


def test_the_optimizer_takes_the_steps_of_torchs_own():
    ours, reference = (copy.deepcopy(layer) for layer in [torch.nn.Linear(3, 2)] * 2)
    optimizers = AdamW(ours, 0.1), torch.optim.AdamW(reference.parameters(), 0.1)
    for inputs in torch.randn(4, 5, 3):
        reference.zero_grad()
        for layer, optimizer in zip((ours, reference), optimizers, strict=True):
            layer(inputs).square().sum().backward()
            optimizer.step()
    torch.testing.assert_close(ours.weight, reference.weight)
