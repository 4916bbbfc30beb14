"""Statistics of how each field agrees in this job, and summaries of a pair's fields that suit any number of them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sudowoodo.matching import evidence
from sudowoodo.matching.census import Census
from sudowoodo.matching.evidence import BLANK, EQUAL, VARIANT, compute_log_shares, count_levels
from sudowoodo.matching.features import Features
from sudowoodo.matching.field_features import FieldComparison
from sudowoodo.values.types import VALUE_TYPES

_MIN_FIRM_EVIDENCE = _MIN_DISTINCTIVE_WORTH = 2.0
# Pairs with a lower probability add nothing to the statistics of matches.
_MIN_COUNTED_WEIGHT = 0.01


class Agreement:
    """`compared` covers the `pair_count` candidates, then `random_count` random pairs, then known non-matches."""

    def __init__(
        self, compared: FieldComparison, pair_count: int, random_count: int, value_types: Sequence[str], census: Census
    ) -> None:
        self.value_levels, self.census = evidence.assign_levels(compared.features), census
        levels, random_levels, negative_levels = np.split(
            compared.gather_values(self.value_levels, BLANK), [pair_count, pair_count + random_count], axis=1
        )
        self.compared, self._levels = compared.select_pairs(slice(pair_count)), levels
        self._random_counts = census.total("random pairs", count_levels(random_levels))
        self._negative_counts = census.total("negatives", count_levels(negative_levels))
        is_filled, agrees = levels != BLANK, (levels == VARIANT) | (levels == EQUAL)
        bits = np.uint64(1) << np.arange(len(levels), dtype=np.uint64)
        self.patterns, pattern_keys = pd.factorize(sum(bit * row for bit, row in zip(bits, agrees, strict=True)))
        """A code for each pair's set of agreeing fields."""
        self.pattern_counts = census.per_key("patterns", pattern_keys, np.bincount(self.patterns))[self.patterns]
        self._profiles = self._profile_fields(is_filled, agrees, value_types)
        self.averages = self._average_fields(is_filled)

    def compute_evidence(self, name: str, belief: np.ndarray) -> np.ndarray:
        """[fields, pairs]: the evidence for a match, if matches are like the pairs believed in. A blank gives 0."""
        matches, compared = self._count_levels(name, belief), self.compared
        values = evidence.compute_evidence(
            compared.field_indices, self.value_levels, compared.features["rarity"], matches, self._random_counts
        )
        return compared.gather_values(values, 0)

    def find_best_similarity(self) -> np.ndarray:
        """Each pair's highest similarity in a field of text that is no mere category."""
        profiles = self._profiles
        is_eligible = (profiles["worth"] > _MIN_DISTINCTIVE_WORTH) & ~(
            profiles["is_number"] | profiles["is_coordinate"] | profiles["is_date"]
        )
        similarity = self.compared.gather_values(evidence.compute_similarity(self.compared.features), 0)
        return similarity[is_eligible].max(axis=0, initial=0)

    def weigh_fields(
        self, round_index: int, belief: np.ndarray, lookalike: np.ndarray, log_odds: float
    ) -> tuple[Features, Features, np.ndarray]:
        """Features of pairs, features of [fields, levels], and each pair's total evidence.

        `lookalike` weighs the similar pairs that are not believed in. `log_odds` are those of a random pair.
        """
        name = f"matches {round_index}"
        by_field = self.compute_evidence(name, belief)
        total, differs = by_field.sum(axis=0), by_field < 0
        against, difference_count = np.minimum(by_field, 0).sum(axis=0), differs.sum(axis=0, dtype=np.int8)
        # Relatives differ in several fields at once. Taken for matches, they would make such differences look harmless.
        counts = {
            "match": self._count_levels(name, belief) + evidence.MATCH_PSEUDO_COUNTS,
            "strict": self._count_levels(f"strict {round_index}", belief, difference_count == differs)
            + evidence.MATCH_PSEUDO_COUNTS,
            "lookalike": self._count_levels(f"lookalikes {round_index}", lookalike) + 0.5,
            "random": self._random_counts + evidence.RANDOM_PSEUDO_COUNTS,
            "negative": self._negative_counts + 0.5,
        }
        of_levels = {name: profile[:, None] for name, profile in self._profiles.items()}
        for population, level_counts in counts.items():
            shares = compute_log_shares(level_counts)
            agreeing = np.logaddexp(shares[:, VARIANT], shares[:, EQUAL])[:, None]
            of_levels |= {f"{population}_level": shares, f"{population}_agreeing": agreeing}
        of_levels |= {f"level_{level}": np.arange(BLANK) == level for level in range(evidence.OTHER_NUMBER, EQUAL)}
        of_pairs = {
            "disagreements": np.log1p(difference_count, dtype=np.float32),
            "odds": squash(total + log_odds),
            "in_favour": squash(total - against),
            "against": squash(against),
            "worst_field": np.minimum(by_field.min(axis=0), 0),
            "without_best_field": squash(total - by_field.max(axis=0)),
            "agreements": np.log1p((by_field > _MIN_FIRM_EVIDENCE).sum(axis=0, dtype=np.int8), dtype=np.float32),
        }
        return (
            of_pairs,
            {name: np.broadcast_to(values, (len(by_field), BLANK)) for name, values in of_levels.items()},
            total,
        )

    def _count_levels(self, name: str, weights: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
        rows = np.flatnonzero(weights > _MIN_COUNTED_WEIGHT)
        masked = weights[rows] if mask is None else weights[rows] * mask[:, rows]
        return self.census.total(name, count_levels(self._levels[:, rows], masked))

    def _profile_fields(self, is_filled: np.ndarray, agrees: np.ndarray, value_types: Sequence[str]) -> Features:
        """One value per field. `coupling` is high for a key, and for the parts of an address: others agree with it."""
        agreeing, filled = agrees.sum(axis=0, dtype=np.int8), is_filled.sum(axis=0, dtype=np.int8)
        rarity = self.compared.gather_values(self.compared.features["rarity"].astype(np.float32), 0)
        others = [
            (agreeing - 1) / np.maximum(filled - 1, 1, dtype=np.float32),
            agreeing / np.maximum(filled - 1, 1, dtype=np.float32),
        ]
        sums = [
            [
                field_rarity.sum(),
                field_filled.sum(),
                field.sum(),
                others[0] @ field,
                others[1] @ (field_filled & ~field),
            ]
            for field_rarity, field_filled, field in zip(rarity, is_filled, agrees, strict=True)
        ]
        rarity_sum, filled_count, agree_count, if_agrees, if_differs = self.census.total("profiles", np.array(sums)).T
        worth = (rarity_sum / filled_count.clip(1) + 0.1) * (filled_count > 0)
        return {
            "worth": worth,
            "worth_share": worth / worth.sum().clip(1e-3),
            "fill_rate": filled_count / filled_count.max().clip(1),
            "coupling": if_agrees / (agree_count + 1),
            "coupling_if_different": if_differs / (filled_count - agree_count + 1),
            **{f"is_{name}": np.array(value_types) == name for name in VALUE_TYPES},
        }

    def _average_fields(self, is_filled: np.ndarray) -> Features:
        """A field with rare values counts for more."""
        features, worth = self.compared.features, self._profiles["worth"].astype(np.float32)
        compared_worth = (worth @ is_filled).clip(1e-3)
        explained = (
            1 - np.add(features["unexplained_share_low"], features["unexplained_share_high"], dtype=np.float32) / 2
        )
        agreeing_rarity = features["rarity"].astype(np.float32) * np.isin(self.value_levels, [VARIANT, EQUAL])
        averaged = {
            "field_similarity": evidence.compute_similarity(features),
            "explained": explained,
            "equal_fields": features["equal"].astype(np.float32),
        }
        return {
            "filled": compared_worth / worth.sum().clip(1e-3),
            "coincidence": self.compared.gather_values(agreeing_rarity, 0).sum(axis=0),
            "field_count": np.log1p(is_filled.sum(axis=0, dtype=np.int8), dtype=np.float32),
            **{
                name: worth @ self.compared.gather_values(values, 0) / compared_worth
                for name, values in averaged.items()
            },
        }


def squash(values: np.ndarray) -> np.ndarray:
    return np.copysign(np.log1p(np.abs(values)), values)
