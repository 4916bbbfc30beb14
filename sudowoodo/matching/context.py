"""A pair among its rivals and within its job, in features that mean the same for any table.

Some depend on a belief: an estimate of each pair's probability, which each round of the prior improves.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.ndimage import convolve1d
from scipy.special import logit

from sudowoodo.matching.agreement import Agreement, squash
from sudowoodo.matching.features import Features
from sudowoodo.matching.field_features import FieldComparison
from sudowoodo.pairing.judged import Judged
from sudowoodo.pairing.pairs import dot_products
from sudowoodo.pairing.rivals import margins, standings

_MIN_CLEAR_LEAD = 0.02
_MIN_PARTNER_BELIEF = 0.02
_COSINE_BINS = 25
# The prior has seen few larger tables.
_MAX_DISTINGUISHED_SIZE = 6_000
_AVERAGED = ("similarity", "field_similarity", "contained", "same_code", "odds", "against", "agreements", "coincidence")


class PriorInputs(NamedTuple):
    of_pairs: Features
    of_items: Features
    """Each [2, pairs]: about either item of the pair."""
    of_tables: Features
    """One value per table."""
    of_job: dict[str, float]
    of_levels: Features
    """Each [fields, levels]."""
    compared: FieldComparison
    value_levels: np.ndarray


class Context:
    """The `earlier` pairs are rivals too. Items that are not `new` are in the agreement's census already.

    `of_records` has features of pairs and, as [2, pairs], of their items. `own_similarity` is each item's cosine with
    its nearest neighbour in its own table: when linking, that is how alike two different records are.
    """

    def __init__(
        self,
        pairs: np.ndarray,
        of_records: Features,
        agreement: Agreement,
        earlier: Judged,
        left_count: int | None,
        new: np.ndarray,
        own_similarity: np.ndarray,
    ) -> None:
        self.pairs, self.agreement, self._earlier, self._census = pairs, agreement, earlier, agreement.census
        self.is_linking, self._item_count = left_count is not None, len(new)
        items = np.flatnonzero(np.bincount(pairs.ravel(), minlength=len(new)) * new)
        self._tables = [items] if left_count is None else [items[items < left_count], items[items >= left_count]]
        self._sizes = self._census.total("items", np.array([len(items) for items in self._tables]))
        self._rival_scores: Features = {}
        self._of_pairs = {name: values for name, values in of_records.items() if values.ndim == 1} | agreement.averages
        cosines = of_records["encoder"] + of_records["grams"] + of_records["words"]
        self._of_pairs["similarity"] = np.nan_to_num(cosines).clip(0, 3) / 3
        self._of_pairs["pattern_share"] = np.log(agreement.pattern_counts / np.float32(self._sizes.sum() + 1) + 1e-3)
        # Above 0, a row is not expected to have a partner by chance that agrees in such rare values.
        self._of_pairs["coincidence"] = squash(
            self._of_pairs["coincidence"] - np.log1p(self._sizes.max(), dtype=np.float32)
        )
        of_items = {name: values for name, values in of_records.items() if values.ndim == 2}
        of_items |= self._compare_with_rivals(of_items) | self._compare_with_own_table(own_similarity)
        self._of_items = {name: values.astype(np.float16, order="C") for name, values in of_items.items()}

    def estimate_first_belief(self) -> np.ndarray:
        """The similarity of pairs that beat all their rivals, or are nearly equal."""
        similarity = self._of_pairs["similarity"]
        return np.where(self._of_items["lead"].min(axis=0) > _MIN_CLEAR_LEAD, similarity, similarity**8)

    def compute_inputs(self, round_index: int, belief: np.ndarray) -> PriorInputs:
        pairs, beliefs = self._earlier.after(self.pairs, "belief", belief)
        is_held = beliefs > _MIN_PARTNER_BELIEF
        partners = np.bincount(pairs[is_held].ravel(), np.repeat(beliefs[is_held], 2), self._item_count).astype(
            np.float32
        )
        counts = [[(partners[items] - taken).clip(0, 1).sum() for items in self._tables] for taken in (0, 1)]
        matched, crowded = self._census.total(f"partners {round_index}", np.array(counts))
        of_tables = {
            "size": np.log1p(np.minimum(self._sizes, _MAX_DISTINGUISHED_SIZE)),
            "matched": matched / self._sizes.clip(1),
            "log_matched": np.log(matched / self._sizes.clip(1) + 0.01),
            "crowding": crowded / (matched + 1),
        }

        possible_pairs = self._sizes.prod() if self.is_linking else self._sizes[0] * (self._sizes[0] - 1) / 2
        log_odds = np.log((self._census.total(f"believed {round_index}", belief.sum()) + 1) / max(1, possible_pairs))
        is_near = self._of_items["rank"].min(axis=0) < np.log(3.5)
        lookalike = (1 - belief) * self._of_pairs["similarity"] ** 2 * is_near
        weighed, of_levels, total = self.agreement.weigh_fields(round_index, belief, lookalike, float(log_odds))
        others = (partners[self.pairs.T] - belief).clip(0)
        common = self._count_common_partners(pairs[is_held], beliefs[is_held], others)
        of_pairs = self._of_pairs | weighed
        of_pairs |= {"belief": logit(belief.clip(1e-3, 1 - 1e-3)), "common_partners": np.log1p(common)}
        of_items = self._of_items | {
            "evidence_lead": squash(self._compute_lead("evidence_lead", total.clip(min=0))),
            "belief_lead": self._compute_lead("belief", belief),
            "other_partners": np.log1p(others),
            "partners_in_common": common / (others + 0.5),
        }
        of_job = {"linking": float(self.is_linking), **self._average_matches(round_index, of_pairs, belief)}
        compared, levels = self.agreement.compared, self.agreement.value_levels
        return PriorInputs(of_pairs, of_items, of_tables, of_job, of_levels, compared, levels)

    def get_rival_scores(self, belief: np.ndarray) -> Features:
        """The scores by which these pairs will be `earlier` ones."""
        return {name: scores.astype(np.float16) for name, scores in {**self._rival_scores, "belief": belief}.items()}

    def _compute_lead(self, name: str, scores: np.ndarray) -> np.ndarray:
        self._rival_scores[name] = scores
        return margins(*self._earlier.after(self.pairs, name, scores))[: len(scores)].T

    def _compare_with_rivals(self, of_items: Features) -> Features:
        of_pairs, count = self._of_pairs, len(self.pairs)
        scores = {
            "lead": of_pairs["similarity"],
            "encoder_lead": of_pairs["encoder"],
            "contained_lead": of_pairs["contained"],
            "shared_lead": of_pairs["shared"],
            "kept_lead": of_items["kept"].mean(axis=0),
            "code_lead": of_pairs["similarity"] + np.nan_to_num(np.fmax(*of_items["code"]) * of_pairs["numbers"]),
            "same_code_lead": of_pairs["same_code"],
            "cells_lead": of_items["shared_cells"].max(axis=0),
            "field_lead": of_pairs["field_similarity"],
            "explained_lead": of_pairs["explained"],
        }
        ranks = standings(*self._earlier.after(self.pairs, "lead", of_pairs["similarity"]))._asdict()
        # A row with many candidates that agree in the same fields is one of a series, such as monthly payments.
        groups = pd.factorize((self.pairs.T * (self.agreement.patterns.max() + 1) + self.agreement.patterns).ravel())[0]
        return {
            **{name: self._compute_lead(name, score) for name, score in scores.items()},
            **{name: values[:count].T for name, values in ranks.items()},
            "same_pattern": np.log(np.bincount(groups), dtype=np.float32)[groups].reshape(2, -1),
        }

    def _compare_with_own_table(self, own_similarity: np.ndarray) -> Features:
        """Locate the pair's cosine among the rows' best cosines with candidates, and with their own table.

        Matches are the excess of the first distribution over the second.
        """
        cosine, best = self._of_pairs["encoder"], np.zeros(self._item_count, np.float32)
        np.maximum.at(best, self.pairs.ravel(), cosine.repeat(2))
        bins, features = _bin_cosines(cosine), {}
        for name, values in {"best": best, "own": own_similarity}.items():
            histograms = [np.bincount(_bin_cosines(values[items]), minlength=_COSINE_BINS) for items in self._tables]
            counts = self._census.total(f"{name} cosines", np.array(histograms))[[0, -1]]
            counts = convolve1d(counts, [0.25, 0.5, 0.25], mode="nearest") + 0.2
            shares = (counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)
            features[f"{name}_density"] = np.log(shares + 1e-3)[:, bins]
            features[f"{name}_tail"] = np.log(shares[:, ::-1].cumsum(axis=1)[:, ::-1] + 1e-3)[:, bins]
        features["own_lead"] = cosine - own_similarity[self.pairs.T]
        if not self.is_linking:
            features |= {name: np.full_like(values, np.nan) for name, values in features.items() if "own" in name}
        return features

    def _count_common_partners(self, pairs: np.ndarray, beliefs: np.ndarray, others: np.ndarray) -> np.ndarray:
        common, rows = np.zeros(len(self.pairs), np.float32), np.flatnonzero(others.min(axis=0) > 0)
        if not self.is_linking and len(rows):
            # Earlier pairs may hold one more item, which stands for all those outside the records.
            entries = (np.tile(beliefs, 2), tuple(np.concatenate([pairs, pairs[:, ::-1]]).T.astype(np.int32)))
            common[rows] = dot_products(sparse.csr_array(entries, shape=(self._item_count + 1,) * 2), self.pairs[rows])
        return common

    def _average_matches(self, round_index: int, of_pairs: Features, belief: np.ndarray) -> dict[str, float]:
        rows = np.flatnonzero(belief > _MIN_PARTNER_BELIEF)
        values = np.array([*(of_pairs[name][rows] for name in _AVERAGED), of_pairs["similarity"][rows] ** 2])
        sums = np.array([np.nan_to_num(values) @ belief[rows], ~np.isnan(values) @ belief[rows]])
        totals, weights = self._census.total(f"typical {round_index}", sums)
        *means, square = totals / (weights + 1e-3)
        typical = {f"typical_{name}": mean for name, mean in zip(_AVERAGED, means, strict=True)}
        return typical | {"spread": np.sqrt(max(0, square - typical["typical_similarity"] ** 2))}


def _bin_cosines(cosines: np.ndarray) -> np.ndarray:
    return (cosines * _COSINE_BINS).astype(np.int16).clip(0, _COSINE_BINS - 1)
