"""A small sequence-to-sequence model that writes new examples: InvDA, and generation for a given label.

It rewrites an item's longest cell, which is where wording varies, and leaves the others as they are.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import torch
from numpy.random import Generator

from sudowoodo.encoding.augment import OPERATORS
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.pretrained import load_pretrained
from sudowoodo.encoding.trainer import AdamW
from sudowoodo.encoding.transformer import mixed_precision
from sudowoodo.encoding.vocabulary import Vocabulary
from sudowoodo.finetuning.examples import Examples, joined
from sudowoodo.progress import Progress, Step, silent
from sudowoodo.values.text import fold

CORRUPTIONS, CORRUPTIONS_EACH = ("token_del", "span_del", "span_shuffle", "token_swap"), 2
STEPS, BATCH_SIZE, LEARNING_RATE = 60, 16, 5e-4
LONGEST_TEXT = 32  # pieces
TEXTS_AT_ONCE, TOP_K = 64, 10
MOST_WRITTEN = 640
PROMPTS = ("different: ", "same: ")


class Writer:
    def __init__(self, name: str, device: torch.device, progress: Progress = silent) -> None:
        self._tokenizer, self._model = load_pretrained(name, "AutoModelForSeq2SeqLM")
        self._model.to(device).eval().get_input_embeddings().requires_grad_(False)
        self._progress = progress

    def learn(self, sources: Sequence[str], targets: Sequence[str], rng: Generator) -> None:
        optimizer = AdamW(self._model, LEARNING_RATE)
        for step in range(STEPS):
            rows = rng.integers(len(sources), size=BATCH_SIZE)
            wanted = self._read([targets[row] for row in rows])
            labels = wanted.input_ids.masked_fill(wanted.attention_mask == 0, -100)  # The library's "no target".
            with mixed_precision(self._model.device):
                loss = self._model(**self._read([sources[row] for row in rows]), labels=labels).loss
            loss.backward()
            optimizer.step()
            self._progress(Step("Learning to write examples", step + 1, STEPS))

    @torch.no_grad()
    def write(self, sources: Sequence[str]) -> list[str]:
        written: list[str] = []
        for start in range(0, len(sources), TEXTS_AT_ONCE):
            self._progress(Step("Writing examples", start, len(sources)))
            inputs = self._read(sources[start : start + TEXTS_AT_ONCE])
            with mixed_precision(self._model.device):
                ids = self._model.generate(**inputs, do_sample=True, top_k=TOP_K, max_new_tokens=LONGEST_TEXT)
            written += self._tokenizer.batch_decode(ids, skip_special_tokens=True)
        return written

    def _read(self, texts: Sequence[str]) -> Any:
        inputs = self._tokenizer(
            list(texts), padding=True, truncation=True, max_length=LONGEST_TEXT, return_token_type_ids=False
        )
        return inputs.convert_to_tensors("pt").to(self._model.device)


def invda(writer: Writer, corpus: Corpus, pairs: np.ndarray, rng: Generator) -> tuple[Corpus, np.ndarray]:
    """Teach the writer to undo corruptions, which takes no labels, and have it "restore" the items of `pairs`.

    Gives the corpus with those rewritings after its own items, and for each item its rewriting or else itself.
    """
    items = rng.permutation(np.unique(pairs))[:MOST_WRITTEN]
    whole = corrupted = _longest_cells(corpus.take(rng.integers(len(corpus), size=STEPS * BATCH_SIZE)))
    for name in rng.choice(CORRUPTIONS, CORRUPTIONS_EACH, replace=False):
        corrupted = OPERATORS[name](corrupted, rng)
    writer.learn(_texts(corrupted), _texts(whole), rng)
    longer = with_texts(corpus, items, writer.write(_texts(_longest_cells(corpus.take(items)))))
    rewritten = np.arange(len(longer))
    rewritten[items] = len(corpus) + np.arange(len(items))
    return longer, rewritten


def generate(writer: Writer, examples: Examples, rng: Generator) -> Examples:
    """Teach the writer to go from an item and a label to its partner, and have it make up new partners."""

    def prompts(some: Examples) -> list[str]:
        texts = _texts(_longest_cells(some.sides[0]))
        return [PROMPTS[round(target)] + text for target, text in zip(some.targets, texts, strict=True)]

    writer.learn(prompts(examples), _texts(_longest_cells(examples.sides[1])), rng)
    chosen = examples.sample(MOST_WRITTEN, rng)
    longer = with_texts(examples.corpus, chosen.pairs[:, 1], writer.write(prompts(chosen)))
    partners = len(examples.corpus) + np.arange(len(chosen))
    return Examples(longer, np.column_stack([chosen.pairs[:, 0], partners]), chosen.targets)


def with_texts(corpus: Corpus, items: np.ndarray, texts: Sequence[str]) -> Corpus:
    """The corpus, and then copies of `items` that have these texts in their longest cells."""
    batch, words = corpus.take(items), fold(pd.Series(texts, dtype=str)).str.split().explode().dropna()
    known, owners = pd.Index(corpus.vocabulary.texts, dtype=str), words.index.to_numpy()
    words, owners = words[batch.lengths[owners] > 0], owners[batch.lengths[owners] > 0]
    known = known.append(pd.Index(words, dtype=str).difference(known))
    replaced = _in_longest_cell(batch) & np.isin(batch.items, owners)
    spots = np.flatnonzero(replaced & batch.cell_starts)
    spots = spots[np.searchsorted(batch.items[spots], owners)]
    places = np.append(np.flatnonzero(~replaced), spots)
    order = np.argsort(places, kind="stable")
    copies = replace(
        batch.pick_tokens(places[order]),
        tokens=np.append(batch.tokens[~replaced], known.get_indexer(words))[order],
        vocabulary=Vocabulary(pa.array(known.tolist(), pa.large_string())),
    )
    return joined(corpus, copies)


def _in_longest_cell(batch: Corpus) -> np.ndarray:
    cells = np.cumsum(batch.cell_starts) - 1
    longest = pd.Series(np.bincount(cells)).groupby(batch.items[batch.cell_starts]).idxmax()
    return np.isin(cells, longest)


def _longest_cells(batch: Corpus) -> Corpus:
    return batch.pick_tokens(np.flatnonzero(_in_longest_cell(batch)))


def _texts(batch: Corpus) -> list[str]:
    words = batch.vocabulary.texts.take(batch.tokens).to_pylist()
    return [" ".join(words[start : start + length]) for start, length in zip(batch.starts, batch.lengths, strict=True)]
