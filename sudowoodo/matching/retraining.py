"""Training pairs for another round of contrastive learning, and the check that decides whether the round is kept."""

from typing import NamedTuple

import numpy as np
lazy from sklearn.metrics import roc_auc_score

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.search import unpacked
from sudowoodo.encoding.tfidf import term_counts, tfidf
from sudowoodo.pairing.labels import UNKNOWN
from sudowoodo.pairing.pairs import dot_products
from sudowoodo.pairing.scores import Scores
lazy from sudowoodo.encoding.encoder import Encoder

MIN_CONFIDENCE = 0.9
MAX_PSEUDO_LABELS_PER_CLASS = 2_000
HELD_OUT_SHARE = 0.3
# Per class. With fewer held-out pairs, the check would be noise.
MIN_HELD_OUT_PAIRS = 10


class LabelledPairs(NamedTuple):
    pairs: np.ndarray
    answers: np.ndarray


def split_training_pairs(scores: Scores, corpus: Corpus, seed: int) -> tuple[LabelledPairs, LabelledPairs]:
    """The labels and confident pseudo-labels, as a training part and a held-out part.

    The negative pseudo-labels are the rejected pairs that look most like matches, since others teach nothing.
    """
    rng, probability, indices = np.random.default_rng(seed), scores.probability, scores.askable
    positives = rng.permutation(indices[probability[indices] >= MIN_CONFIDENCE])[:MAX_PSEUDO_LABELS_PER_CLASS]
    rejected = indices[probability[indices] <= 1 - MIN_CONFIDENCE]
    # Pairs that were chosen for the present encoder's errors would make any other encoder look better.
    lexical = dot_products(tfidf(term_counts(corpus, corpus.vocabulary.terms)), scores.pairs[rejected])
    negatives = rejected[np.argsort(-lexical, kind="stable")[: len(positives)]]
    labelled = np.flatnonzero((scores.verdicts != UNKNOWN) & (scores.places >= 0))
    chosen = np.concatenate([positives, negatives, labelled[: 2 * MAX_PSEUDO_LABELS_PER_CLASS]])
    is_held_out = rng.random(len(chosen)) < HELD_OUT_SHARE
    training, held_out = chosen[~is_held_out], chosen[is_held_out]
    return (
        LabelledPairs(scores.pairs[training], probability[training] >= 0.5),
        LabelledPairs(scores.pairs[held_out], probability[held_out] >= 0.5),
    )


def is_better_encoder(encoder: Encoder, corpus: Corpus, embeddings: np.ndarray, held_out: LabelledPairs) -> bool:
    """Whether the `encoder`'s cosine separates the `held_out` pairs better than that of the present `embeddings`."""
    if np.bincount(held_out.answers, minlength=2).min() < MIN_HELD_OUT_PAIRS:
        return False
    items, pairs = np.unique(held_out.pairs, return_inverse=True)
    before, after = (
        roc_auc_score(held_out.answers, dot_products(vectors, pairs))
        for vectors in (unpacked(embeddings[items]), encoder.embed(corpus.take(items)))
    )
    return after > before
