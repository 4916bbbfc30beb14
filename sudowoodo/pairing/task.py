"""What matching records and matching columns share: prepare once, then ask, be taught and refit at will."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.recipe import Recipe
from sudowoodo.encoding.search import unpacked
from sudowoodo.errors import InputError
from sudowoodo.pairing.clusters import components
from sudowoodo.pairing.ids import PAIR, Ids, lines
from sudowoodo.pairing.labels import Labels
from sudowoodo.pairing.learning import Adviser
from sudowoodo.pairing.pairs import distinct
from sudowoodo.pairing.prepared import Prepared
from sudowoodo.pairing.pseudo_labels import PseudoLabels
from sudowoodo.pairing.questions import QuestionPool
from sudowoodo.pairing.scores import Scores
from sudowoodo.progress import Progress, silent
lazy from sudowoodo.encoding.encoder import Encoder
lazy from sudowoodo.encoding.pretrain import load_encoder, new_encoder

# A label is doubted when the probability of the opposite answer is above this.
DOUBT = 0.8
ENCODER = "encoder"
# At 5, questions between clusters of ordinary size crowded out the others, and cost 10 points of F1 on one set.
MIN_PREFERRED_CLUSTER_SIZE = 30


class PairTask(ABC):
    """A task supplies its items, its pair features and its decision rule.

    Nothing that two tasks could share is changed in place, so `copy.copy` gives an independent task.
    """

    threshold = 0.5
    """The probability from which a pair counts as a match."""

    def __init__(self, ids: Ids, *, rho: float | None, recipe: Recipe, seed: int) -> None:
        if seed < 0:
            raise InputError(f"the seed must be 0 or more, not {seed}")
        self.ids, self.recipe, self.seed = ids, recipe, seed
        self._labels = Labels(len(ids))
        self._prepared: Prepared | None = None
        self._encoder: Callable[[], Encoder] | None = None
        self._scores: Scores | None = None
        self.advisers: Mapping[str, Adviser] = {}
        self.rho = rho

    @property
    @abstractmethod
    def corpus(self) -> Corpus:
        """The items as the encoder sees them."""

    @abstractmethod
    def describe(self, ids: Iterable[str], side: str = "left") -> pd.DataFrame:
        """What to show of these items, indexed by id."""

    @abstractmethod
    def _prepare(self, progress: Progress) -> tuple[Prepared, Encoder]:
        """Pre-train, find the candidates and compute their features."""

    @abstractmethod
    def _decide(self, scores: Scores) -> np.ndarray:
        """Which of `scores.pairs` are matches."""

    @property
    def linking(self) -> bool:
        return self.ids.right is not None

    @property
    def left_ids(self) -> pd.Index:
        return self.ids.left

    @property
    def right_ids(self) -> pd.Index:
        return self.ids.of_side("right")

    # Preparing

    def prepare(self, progress: Progress = silent) -> Self:
        """Do the slow work now, and not when it is first needed. Labels taught before this train the encoder too."""
        if self._prepared is None:
            self._prepared, encoder = self._prepare(progress)
            self._encoder = lambda: encoder
        return self

    @property
    def prepared(self) -> Prepared:
        self.prepare()
        assert self._prepared is not None
        return self._prepared

    @property
    def encoder(self) -> Encoder:
        """As pre-training left it."""
        self.prepare()
        assert self._encoder is not None
        return self._encoder()

    def save(self, folder: Path) -> None:
        """Keep what `prepare` made, in a folder that exists. Labels are no part of it."""
        self.prepared.save(folder)
        (folder / ENCODER).mkdir(exist_ok=True)
        self.encoder.save(folder / ENCODER)

    def load(self, folder: Path) -> Self:
        """Take what a task on the same tables saved, in place of `prepare`."""
        self._prepared, self._scores = Prepared.load(folder), None
        self._encoder = cache(partial(_load_encoder, folder / ENCODER))
        return self

    def warm_up(self) -> object:
        """Work out what `load` leaves until it is needed, for a caller with time to spare."""
        return self.corpus

    # Exploring

    @property
    def embeddings(self) -> np.ndarray:
        """A unit vector for each left item and then for each right one."""
        return unpacked(self.prepared.embeddings)

    @cached_property
    def untrained_embeddings(self) -> np.ndarray:
        return new_encoder(self.corpus, self.recipe).embed(self.corpus)

    def neighbours(self, id: str, side: str = "left", k: int = 10) -> pd.DataFrame:
        """The `k` items nearest to one, by the encoder's cosine. With two tables, they come from the other."""
        item, other = self.ids.items(pd.Series([id]), side)[0], "right" if side == "left" else "left"
        ids, first, vectors = self.ids.of_side(other), self.ids.first_item(other), self.prepared.embeddings
        similarity = np.einsum("ij,j->i", vectors[first : first + len(ids)], vectors[item], dtype=np.float32)
        order = pd.Series(similarity).nlargest(k + 1).index.to_numpy()
        order = order[order + first != item][:k]
        found = pd.DataFrame(
            {"id": ids[order], "similarity": unpacked(vectors[order + first]) @ unpacked(vectors[item])}
        )
        return found.sort_values("similarity", ascending=False, kind="stable", ignore_index=True)

    # Labelling

    @property
    def labels(self) -> pd.DataFrame:
        return self.ids.name(self._labels.pairs).assign(label=self._labels.answers.astype(int))

    def teach(self, labels: pd.DataFrame, *, strict: bool = True) -> Self:
        """Add labels (`left_id`, `right_id`, `label`), or change earlier ones. Rows with a blank label are skipped.

        A bad row is named by its index, and then none is taken. Unless `strict`, a "no" may contradict a
        chain of "yes" labels within one table; the oldest "yes" of the chain then gives way.
        """
        given = self.ids.read_labels(labels)
        pairs, answers = given[["first", "second"]].to_numpy(), given.label.to_numpy(bool)
        if strict and self._is_transitive:
            chains = components(len(self.ids), pairs[answers])[pairs]
            broken = chains[~answers & (chains[:, 0] == chains[:, 1]), 0]
            if len(broken):
                culprits = given[(chains == broken[0]).all(axis=1)]
                raise InputError(f"labels, {lines(culprits)}: a chain of yes joins two records that are labelled no")
        self._labels = self._labels.updated(pairs, answers)
        return self

    def forget(self, pairs: pd.DataFrame) -> Self:
        self._labels = self._labels.without(self.ids.read_pairs(pairs))
        return self

    @property
    def _is_transitive(self) -> bool:
        """Whether the result is clusters, in which no label can go against a chain of others."""
        return not self.linking

    def questions(self, count: int = 10, exclude: pd.DataFrame | None = None) -> pd.DataFrame:
        """The pairs whose labels would teach the most. None is labelled, follows from labels or is in `exclude`."""
        scores = self.scores
        askable = scores.askable
        if exclude is not None and len(exclude):
            excluded = self.prepared.places_of(self.ids.read_pairs(exclude))
            askable = askable[~np.isin(scores.places[askable], excluded)]
        rows, pairs = scores.places[askable], scores.pairs[askable]
        impact = np.bincount(scores.places + 1)[rows + 1].astype(float)
        if self._is_transitive:
            # An answer between two clusters settles the pairs of all their members.
            clusters = scores.clusters(self.threshold)
            pairs = clusters[pairs]
            size = np.sqrt(np.bincount(clusters)[pairs].prod(axis=1)) * np.not_equal(*pairs.T)
            impact *= np.maximum(1, size / MIN_PREFERRED_CLUSTER_SIZE)
        pool = QuestionPool(pairs, rows, scores.probability[askable], self.prepared.salience[rows], impact)
        chosen = askable[pool.select_questions(self.prepared.inputs, scores.unadvised.labelled, count)]
        return self.ids.name(scores.pairs[chosen]).assign(probability=scores.probability[chosen])

    def sheet(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """The pairs with both items' values and an empty `label`, to fill in and give to `teach`."""
        pairs = pairs[PAIR].reset_index(drop=True)
        shown = [
            self.describe(pairs[f"{side}_id"], side).reset_index(drop=True).add_prefix(f"{side}: ")
            for side in ("left", "right")
        ]
        values = pd.concat(shown, axis=1)
        # Columns of one name stand side by side.
        order = np.argsort(pd.factorize(values.columns.str.split(": ", n=1).str[1])[0], kind="stable")
        return pd.concat([pairs, values.iloc[:, order]], axis=1).assign(label="")

    def doubted_labels(self) -> pd.DataFrame:
        """The labels that a model fitted without them contradicts, the most doubted first."""
        labels = self.labels.assign(probability=self.scores.held_out_probability())
        doubt = (labels.label - labels.probability).abs().sort_values(ascending=False, kind="stable")
        return labels.loc[doubt.index[doubt > DOUBT]].reset_index(drop=True)

    def advise(self, name: str, adviser: Adviser | None) -> Self:
        """Have an adviser, in place of any other of that name, heard at each refit. Advisers go in order of name."""
        if adviser is not self.advisers.get(name):
            self.advisers = {key: one for key, one in {**self.advisers, name: adviser}.items() if one is not None}
        return self

    # Pseudo-labels

    @property
    def rho(self) -> float | None:
        """The share of the candidates that match. `None` leaves it to be estimated."""
        return self._rho

    @rho.setter
    def rho(self, rho: float | None) -> None:
        if rho is not None and not 0 <= rho <= 1:
            raise InputError(f"rho is the share of candidates that match, between 0 and 1, not {rho}")
        self._rho = rho

    @property
    def estimated_rho(self) -> float:
        return self.scores.lesson.estimated_rho

    def pseudo_labels(self, rho: float) -> PseudoLabels:
        """The thresholds on `scores.strength` for this rho, and masks over `candidates()`."""
        return self.scores.pseudo_labels(rho)

    def suggest_rho(self) -> float:
        """Climb from the estimate to the rho whose model best predicts held-out labels."""
        return self.scores.lesson.best_rho()

    # Results

    @property
    def scores(self) -> Scores:
        """The model's view of every candidate, fitted again if labels, rho or advisers have changed."""
        known = self._scores
        if (
            known is None
            or known.labels is not self._labels
            or (known.rho, known.advisers) != (self.rho, self.advisers)
        ):
            labels, settled = self._labels, self._labels.pairs
            if self.linking:
                settled = distinct(np.concatenate([settled, labels.implied_links(len(self.left_ids))]))
            known = Scores(
                self.prepared, labels, settled, self.rho, self.seed, self.recipe.pseudo_labels, self.advisers
            )
            self._scores = known
        return known

    def decisions(self) -> np.ndarray:
        """Which of `scores.pairs` are matches: that column of `candidates()`, without the cost of naming them."""
        return self._decide(self.scores)

    def candidates(self) -> pd.DataFrame:
        """Every candidate and labelled pair, with its `similarity`, `probability` and whether it is a `match`."""
        scores = self.scores
        named = self.ids.name(scores.pairs)
        return named.assign(similarity=scores.similarity, probability=scores.probability, match=self._decide(scores))


def _load_encoder(folder: Path) -> Encoder:
    """Naming `load_encoder` at the call site would resolve its lazy import, and so load torch."""
    return load_encoder(folder)
