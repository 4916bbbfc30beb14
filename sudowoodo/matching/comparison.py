"""From candidates to the features and the prior of each: the same for a first job, for added rows and for a lookup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from sudowoodo.encoding.search import UNIT
from sudowoodo.matching import prior, translation
from sudowoodo.matching.agreement import Agreement
from sudowoodo.matching.census import Census
from sudowoodo.matching.context import Context, PriorInputs
from sudowoodo.matching.features import compare_records
from sudowoodo.matching.field_features import compare_fields
from sudowoodo.matching.fields import Field
from sudowoodo.matching.records import Records
from sudowoodo.matching.support import discount_unsupported_pairs
from sudowoodo.matching.word_changes import compare_word_changes
from sudowoodo.pairing.candidates import random_pairs
from sudowoodo.pairing.judged import Judged
from sudowoodo.pairing.pairs import NO_PAIRS, dot_products
from sudowoodo.pairing.prepared import find_plausible_pairs, scale_for
from sudowoodo.pairing.rivals import EVIDENT_LEAD, margins
from sudowoodo.pairing.scale import Scale, blocks
from sudowoodo.threads import map_concurrently, run_concurrently

RANDOM_PAIR_COUNT = 5_000
MAX_NEGATIVE_COUNT = 3_000
MAX_SCALE_SAMPLE = 20_000
# Below this range threads gain nothing, and above it two stages at once would raise the peak memory.
CONCURRENT_PAIR_COUNTS = range(5_000, 2_000_000)
# What the model of the labels sees of each field, and of each item.
_LEARNED_FIELD_FEATURES = (
    *("equal", "edit", "prefix", "grams", "words", "contained", "rarity", "distance", "typo_commonness"),
    *("unexplained_share_low", "unexplained_words_low", "unexplained_words_high", "unexplained_numbers_low"),
)
_UNLEARNED_ITEM_FEATURES = ("best_density", "best_tail", "own_density", "own_tail", "copies")


class Verdict(NamedTuple):
    prior: np.ndarray
    similarity: np.ndarray
    salience: np.ndarray
    read_features: Callable[[np.ndarray], list[np.ndarray]]
    """Of the pairs at some indices, in the same order for any records with the same fields."""
    rivals: dict[str, np.ndarray]
    """What a `Judged` keeps of the pairs."""

    def fit_scale(self) -> Scale:
        """From a sample of all the pairs, and one of the more probable."""
        samples = np.arange(len(self.prior)), find_plausible_pairs(self.prior)
        rows = np.union1d(*(sample[:: 1 + len(sample) // MAX_SCALE_SAMPLE] for sample in samples))
        return scale_for(self.read_features(rows), self.prior[rows])

    def encode_inputs(self, scale: Scale, rows: np.ndarray) -> np.ndarray:
        """Block by block, since all the features at once would take twice the memory of the rest."""
        row_blocks = [rows[block] for block in blocks(max(1, len(rows)), 32_768)]
        return np.concatenate(map_concurrently(lambda block: scale.encode(self.read_features(block)), row_blocks))


@dataclass(frozen=True)
class Comparison:
    """Of the `records`, those that are `new` are in neither the `census` nor the `earlier` pairs."""

    records: Records
    embeddings: np.ndarray
    own_similarity: np.ndarray
    """See `Context`."""
    fields: Sequence[Field]
    value_types: Sequence[str]
    census: Census
    new: np.ndarray
    earlier: Judged = field(default_factory=Judged)
    negatives: np.ndarray = field(default_factory=lambda: NO_PAIRS)
    """Pairs of nearest neighbours within a linked table, which show how different records differ."""
    multilingual: bool = False

    def judge(self, pairs: np.ndarray) -> Verdict:
        if not len(pairs):
            empty = np.empty(0, np.float32)
            return Verdict(empty, empty, empty, lambda _: [], {})
        context = self.build_context(pairs)
        belief, inputs = prior.estimate_probabilities(context)
        belief = discount_unsupported_pairs(belief, inputs)
        if self.multilingual or translation.COUNTS in self.census.earlier:
            lead = inputs.of_items["encoder_lead"].min(axis=0).astype(np.float32)
            belief = translation.across_languages(belief, inputs.of_pairs | {"encoder_lead_low": lead}, self.census)
        features = partial(_read_learned_features, inputs, context.agreement.compute_evidence("matches", belief))
        similarity = inputs.of_pairs["similarity"]
        salience = similarity + context.agreement.find_best_similarity()
        return Verdict(belief, similarity, salience, features, context.get_rival_scores(belief))

    def build_context(self, pairs: np.ndarray) -> Context:
        records, is_counted = self.records, self.new & self.records.is_representative
        cosine = dot_products(self.embeddings, pairs) / UNIT**2
        lead = margins(*self.earlier.after(pairs, "encoder_lead", cosine))[: len(pairs)].min(axis=1)
        sampled, negatives = NO_PAIRS, self.negatives[:: 1 + len(self.negatives) // MAX_NEGATIVE_COUNT]
        if "random pairs" not in self.census.earlier:  # Later rows come with their neighbours, which are not random.
            sampled = random_pairs(
                records.distinct_items, records.left_count, RANDOM_PAIR_COUNT, np.random.default_rng(0)
            )
        all_pairs = np.concatenate([pairs, sampled, negatives])
        of_records, compared, of_changes = run_concurrently(
            [
                partial(compare_records, records, pairs, pairs[lead > EVIDENT_LEAD], self.census, is_counted),
                partial(compare_fields, records, self.fields, self.value_types, all_pairs, self.census, is_counted),
                partial(compare_word_changes, records, pairs, lead > 0, self.negatives, self.census, is_counted),
            ],
            is_worthwhile=len(pairs) in CONCURRENT_PAIR_COUNTS,
        )
        of_records = {"encoder": cosine} | of_records | of_changes
        agreement = Agreement(compared, len(pairs), len(sampled), self.value_types, self.census)
        return Context(pairs, of_records, agreement, self.earlier, records.left_count, self.new, self.own_similarity)


def _read_learned_features(inputs: PriorInputs, evidence: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """Labels can tell the left table from the right one. Within one table, a pair's items have no order."""
    of_items = [
        values[:, rows].astype(np.float32)
        for name, values in inputs.of_items.items()
        if name not in _UNLEARNED_ITEM_FEATURES
    ]
    if not inputs.of_job["linking"]:
        of_items = [np.array([np.fmin(*values), np.fmax(*values)]) for values in of_items]
    compared = inputs.compared.select_pairs(rows)
    of_fields = [compared.gather_values(compared.features[name]) for name in _LEARNED_FIELD_FEATURES]
    of_pairs = [values[rows] for values in inputs.of_pairs.values()]
    return [*of_pairs, *(row for values in (*of_items, *of_fields, evidence[:, rows]) for row in values)]
