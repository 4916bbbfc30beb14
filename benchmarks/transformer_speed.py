"""The Transformer encoder beside a plain float32 `transformers` loop, on the same model and records.

python -m benchmarks.transformer_speed DATASETS/link/amazon-google [--model NAME]

Each trains on the same batches with the same loss, and embeds the same records, which are then matched by cosine.
"""

import argparse
import re
import time
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional

from benchmarks.matching_data import MatchingSet
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.losses import contrastive_loss
from sudowoodo.encoding.mining import mine_pairs
from sudowoodo.encoding.recipe import DEFAULT_TRANSFORMER, Recipe
from sudowoodo.encoding.trainer import Trainer
from sudowoodo.encoding.transformer import TransformerEncoder, load_pretrained

CELL_MARKER = re.compile(r"\[COL\] .*? \[VAL\]")
STEPS, BATCH_SIZE, RATE, TEMPERATURE = 30, 32, 5e-5, 0.07


class Plain:
    """As a tutorial would write it: tokenise each batch, pad it, and train every weight at the usual rate."""

    def __init__(self, name: str, corpus: Corpus) -> None:
        self.tokenizer, self.model = load_pretrained(name, "AutoModel")
        self.texts = np.array([CELL_MARKER.sub(",", corpus.serialize(item))[1:] for item in range(len(corpus))])

    def encode(self, texts: np.ndarray) -> Tensor:
        inputs = self.tokenizer(texts.tolist(), padding=True, truncation=True, max_length=128, return_tensors="pt")
        present = inputs.attention_mask[..., None]
        return (self.model(**inputs).last_hidden_state * present).sum(dim=1) / present.sum(dim=1)

    def train(self, batches: np.ndarray) -> None:
        optimizer = torch.optim.AdamW(self.model.train().parameters(), RATE)
        for batch in batches:
            contrastive_loss(*map(self.encode, self.texts[batch.T]), TEMPERATURE).backward()
            optimizer.step()
            optimizer.zero_grad()

    @torch.inference_mode()
    def embed(self) -> np.ndarray:
        self.model.eval()
        batches = np.split(self.texts, range(BATCH_SIZE, len(self.texts), BATCH_SIZE))
        return functional.normalize(torch.cat([self.encode(batch) for batch in batches])).numpy()


class Ours:
    def __init__(self, name: str, corpus: Corpus) -> None:
        self.encoder, self.corpus = TransformerEncoder(name), corpus

    def train(self, batches: np.ndarray) -> None:
        recipe = Recipe(augmentations=(), temperature=TEMPERATURE)
        trainer, corpus = Trainer(self.encoder, recipe, np.random.default_rng(0)), self.encoder.readable(self.corpus)
        for batch in batches:
            trainer.step(*map(corpus.take, batch.T))

    def embed(self) -> np.ndarray:
        return self.encoder.embed(self.corpus)


def f1(data: MatchingSet, ids: np.ndarray, vectors: np.ndarray, left_count: int) -> float:
    """Of the pairs that are each other's nearest."""
    similarity = vectors[:left_count] @ vectors[left_count:].T
    best = similarity.argmax(axis=1)
    mutual = np.flatnonzero(similarity.argmax(axis=0)[best] == np.arange(left_count))
    found = pd.DataFrame({"left_id": ids[mutual], "right_id": ids[left_count + best[mutual]]})
    return 200 * data.answers(found).sum() / (len(found) + len(data.truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("--model", default=DEFAULT_TRANSFORMER)
    args = parser.parse_args()
    data = MatchingSet(args.set)
    matcher = data.matcher()
    corpus, ids, left_count = matcher.corpus, np.append(matcher.left_ids, matcher.right_ids), len(matcher.left_ids)
    mined = mine_pairs(matcher.untrained_embeddings, np.arange(len(corpus)) < left_count).positives
    batches = np.resize(np.random.default_rng(0).permutation(mined), (STEPS, BATCH_SIZE, 2))
    print("| | Training, records/s | Embedding, records/s | F1 |\n|---|---|---|---|")
    for kind in (Plain, Ours):
        loop, start = kind(args.model, corpus), time.perf_counter()
        loop.train(batches)
        trained = time.perf_counter()
        vectors = loop.embed()
        speeds = batches.size / (trained - start), len(corpus) / (time.perf_counter() - trained)
        print(f"| {kind.__name__} | {speeds[0]:.0f} | {speeds[1]:.0f} | {f1(data, ids, vectors, left_count):.1f} |")


if __name__ == "__main__":
    main()
