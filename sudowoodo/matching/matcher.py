"""Link two tables, or find the duplicates in one."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from sudowoodo.errors import InputError
from sudowoodo.matching import newcomers
from sudowoodo.matching.explanation import explain_decision, explain_fields
from sudowoodo.matching.record_task import RecordTask
from sudowoodo.pairing.links import choose_links, infer_relation, ties
from sudowoodo.pairing.pairs import locate
from sudowoodo.pairing.scores import Scores
from sudowoodo.values.identifiers import find_id_columns
from sudowoodo.values.text import fold


class Matcher(RecordTask):
    """Finds the matches between `left` and `right` or, without `right`, within `left`.

    `id_column` names the rows, in both tables or as a pair of names; without it they are numbered from 1.
    Neither it nor the columns in `ignore` are compared. `fields`, `relation` and `rho` are inferred unless given.
    `pairs` (`left_id`, `right_id`) takes the place of the candidates. The same input and `seed` give the same result.

    >>> people = pd.DataFrame({"name": ["Ada Quillon", "Ruben Abara", "Ada Quilon"], "town": ["York", "Hull", "York"]})
    >>> matcher = Matcher(people)
    >>> matcher.clusters().cluster.tolist()
    [1, 2, 1]
    >>> matcher.teach(pd.DataFrame({"left_id": [1], "right_id": [3], "label": ["no"]})).clusters().cluster.tolist()
    [1, 2, 3]
    """

    @property
    def inferred_relation(self) -> str:
        return infer_relation(self.scores.pairs, self.scores.probability, self._is_alternative)

    @cached_property
    def _is_alternative(self) -> np.ndarray:
        """True for the items with exactly one twin, from which they differ in a column that is not compared."""
        twins = self.prepared.twins
        is_alternative = np.bincount(twins)[twins] == 2
        for table, start in zip(self._tables, (0, len(self.left)), strict=False):
            rows = np.flatnonzero(is_alternative[start : start + len(table.ids)])
            cells = table.cells.iloc[rows].drop(
                columns=[*find_id_columns(table.cells), table.id_column], errors="ignore"
            )
            is_alternative[start + rows] = ~cells.apply(fold).duplicated(keep=False).to_numpy(bool)
        return is_alternative

    def _decide(self, scores: Scores) -> np.ndarray:
        if self._is_transitive:
            clusters = scores.clusters(self.threshold)
            return clusters[scores.pairs[:, 0]] == clusters[scores.pairs[:, 1]]
        likely = (scores.probability >= self.threshold) & (scores.verdicts != 0)
        if self.linking:
            bound, relation = scores.verdicts[likely] == 1, self.relation or self.inferred_relation
            likely[likely] = choose_links(scores.pairs[likely], scores.probability[likely], bound, relation)
        return likely

    def matches(self) -> pd.DataFrame:
        """The matching pairs, in the order of the tables' rows. `tie` marks one that another pair equals."""
        scores = self.scores
        chosen, tied = self._decide(scores), np.zeros(len(scores.pairs), bool)
        if self.linking:
            relation = self.relation or self.inferred_relation
            tied = ties(scores.pairs, scores.probability, chosen, relation) & (scores.verdicts != 1)
        places = np.flatnonzero(chosen)[np.lexsort(scores.pairs[chosen].T[::-1])]
        return self.ids.name(scores.pairs[places]).assign(probability=scores.probability[places], tie=tied[places])

    def clusters(self) -> pd.DataFrame:
        """Every row's `id` and `cluster`, in the table's order. Clusters are numbered from 1 as they first appear."""
        if self.linking:
            raise InputError("clusters are for the duplicates in one table; for two tables, use matches()")
        return pd.DataFrame({"id": self.left_ids, "cluster": self.numbering.of(self.scores.clusters(self.threshold))})

    def judge_pairs(self) -> pd.DataFrame:
        """The given `pairs`, in their order, each with its `probability` and `match` (1 or 0)."""
        if self._given_pairs is None:
            raise InputError("this matcher was given no pairs; use matches() or candidates()")
        scores = self.scores
        places = locate(np.sort(self._given_pairs, axis=1), scores.pairs)
        matching = self._decide(scores)[places].astype(int)
        return self.ids.name(self._given_pairs).assign(probability=scores.probability[places], match=matching)

    def explain(self, left_id: str, right_id: str) -> pd.DataFrame:
        """For any two records, each field's `left` and `right` value, their `similarity` and its `evidence`.

        Evidence is in log-odds: above 0 it speaks for a match. A blank has no similarity and no evidence. Further
        rows, named in brackets, give the effect of rivals, rules and labels, so that all the evidence adds up to the
        decision. It is infinite for what settles the pair outright.
        """
        given = self.ids.read_pairs(pd.DataFrame({"left_id": [left_id], "right_id": [right_id]}))
        pair, memory, scores = np.sort(given[0]), self.memory, self.scores
        similarity, evidence = explain_fields(memory, pair)
        if self._is_transitive:
            is_match = np.equal(*scores.clusters(self.threshold)[pair])
        else:
            is_match = np.append(self.decisions(), False)[locate(pair[None], scores.pairs)[0]]
        terms = explain_decision(memory, scores, pair, float(evidence.sum()), bool(is_match), self.threshold)
        left, right = self.describe([left_id]).iloc[0], self.describe([right_id], "right").iloc[0]
        rows = [
            (
                field.title,
                " ".join(left[list(field.left)]).strip(),
                " ".join(right[list(field.right)]).strip(),
                similarity[index],
                evidence[index],
            )
            for field in self.fields
            for index in [list(memory.fields).index(field)]
        ]
        rows += [(name, "", "", np.nan, value) for name, value in terms.items()]
        return pd.DataFrame(rows, columns=["field", "left", "right", "similarity", "evidence"])

    def lookup(self, record: Mapping[str, object], side: str = "left") -> pd.DataFrame:
        """The rows nearest to a record, by `id`, with the `probability` that each matches it, the likeliest first.

        The record has the columns of the table on `side`, or some of them. With two tables, rows come from the other.
        """
        table, other = int(self.linking and side == "right"), "right" if side == "left" else "left"
        cells = self._tables[table].cells_of(record)
        items, inputs, prior, twin = newcomers.look_up(
            self.memory, self.prepared.embeddings, self.encoder, table, cells
        )
        rows = items - self.ids.first_item(other)
        if self.rules:
            both = [
                pd.DataFrame([cells] * len(rows), columns=list(cells), dtype=str),
                self._tables[-1 - table].cells.take(rows),
            ]
            prior = self.learned.label_model.judge(prior, *both[:: -1 if table else 1])
        probability = np.where(twin, 1, self.learned.pair_model.probability(inputs, prior))
        order = np.argsort(-probability, kind="stable")
        return pd.DataFrame({"id": self.ids.of_side(other)[rows[order]], "probability": probability[order]})
