"""The tables of a matcher: how they are prepared and stored, and how other rows follow them."""

import copy
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.recipe import Recipe
from sudowoodo.errors import InputError, some_of
from sudowoodo.matching import newcomers
from sudowoodo.matching.explanation import explain_fields
from sudowoodo.matching.fields import Field
from sudowoodo.matching.inputs import InputTable, drop_uninformative_columns
from sudowoodo.matching.learned import Learned
from sudowoodo.matching.memory import Memory
from sudowoodo.matching.numbering import Numbering
from sudowoodo.matching.preparation import Preparation
from sudowoodo.matching.records import Records
from sudowoodo.matching.retraining import is_better_encoder, split_training_pairs
from sudowoodo.matching.rules.rule import Rule
from sudowoodo.matching.rules.rulebook import ADVISER, Rulebook, rulebook_of
from sudowoodo.pairing.ids import Ids
from sudowoodo.pairing.labels import Labels
from sudowoodo.pairing.links import RELATIONS
from sudowoodo.pairing.prepared import Prepared
from sudowoodo.pairing.task import PairTask
from sudowoodo.progress import Progress, silent
lazy from sudowoodo.encoding.encoder import Encoder


class RecordTask(PairTask):
    """All of `Matcher` but its results. The arguments are described there."""

    numbering = Numbering()
    """The numbers that clusters had before, which they keep. A project sets it."""

    def __init__(
        self,
        left: pd.DataFrame,
        right: pd.DataFrame | None = None,
        *,
        id_column: str | tuple[str | None, str | None] | None = None,
        ignore: Collection[str] = (),
        fields: Sequence[Field] | None = None,
        relation: str | None = None,
        rho: float | None = None,
        pairs: pd.DataFrame | None = None,
        recipe: Recipe = Recipe(),  # noqa: B008 (it is frozen)
        seed: int = 0,
    ) -> None:
        id_columns = id_column if isinstance(id_column, tuple) else (id_column, id_column)
        frames = {"the table": left} if right is None else {"the left table": left, "the right table": right}
        self._tables = [
            InputTable.check(frame, name, title)
            for (title, frame), name in zip(frames.items(), id_columns, strict=False)
        ]
        super().__init__(Ids(*(table.ids for table in self._tables)), rho=rho, recipe=recipe, seed=seed)
        if unknown := [name for name in ignore if not any(name in table.cells for table in self._tables)]:
            raise InputError(f"there is no column {some_of(unknown)} to ignore")
        self._preparation = cache(partial(_preparation, self._tables, ignore, fields))
        self._given_fields = fields
        self._memory: Callable[[], Memory] | None = None
        self._learned: Learned | None = None
        self._given_pairs = None if pairs is None else self.ids.read_pairs(pairs)
        self.relation = relation

    @property
    def left(self) -> pd.DataFrame:
        return self._tables[0].cells

    @property
    def right(self) -> pd.DataFrame | None:
        return self._tables[1].cells if self.linking else None

    @property
    def corpus(self) -> Corpus:
        return (self.memory if self._memory else self._preparation()).records.corpus

    @property
    def fields(self) -> list[Field]:
        """Which columns are compared with which: as given, or as their values suggest. Needs no `prepare`."""
        if self._given_fields:
            return list(self._given_fields)
        stored = self._preparation().fields if self._prepared is None else self._prepared.notes["fields"]
        return sorted(
            (Field(*map(tuple, field)) for field in stored), key=lambda field: list(self.left).index(field.left[0])
        )

    @property
    def memory(self) -> Memory:
        self.prepare()
        assert self._memory is not None
        return self._memory()

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.memory.save(folder)

    def load(self, folder: Path) -> Self:
        super().load(folder)
        self._memory = cache(partial(Memory.load, folder, self.prepared.embeddings))
        return self

    def warm_up(self) -> object:
        return explain_fields(self.memory, np.array([0, len(self.ids) - 1]))

    def describe(self, ids: Iterable[str], side: str = "left") -> pd.DataFrame:
        ids, table = pd.Series(list(ids), dtype=str), self._tables[-1 if side == "right" else 0]
        rows = table.cells.iloc[self.ids.items(ids, side) - self.ids.first_item(side)]
        return rows.drop(columns=table.id_column or []).set_axis(pd.Index(ids))

    def _prepare(self, progress: Progress) -> tuple[Prepared, Encoder]:
        preparation = self._preparation()
        tables = self._list_described_tables()
        encoder = preparation.train(self.recipe, self._labels.together, self._labels.apart, self.seed, progress, tables)
        prepared, memory = preparation.run(encoder, self._given_pairs, progress)
        self._memory = lambda: memory
        self._preparation.cache_clear()
        return prepared, encoder

    @property
    def _is_transitive(self) -> bool:
        return not self.linking and self._given_pairs is None

    @property
    def relation(self) -> str | None:
        """How many partners a record may have: "one-to-many" lets a left record have several. `None` infers it."""
        return self._relation

    @relation.setter
    def relation(self, relation: str | None) -> None:
        if relation is not None and relation not in RELATIONS:
            raise InputError(f"the relation must be one of {some_of(RELATIONS)}, not {relation!r}")
        self._relation = relation

    def follow(self, rules: Iterable[Rule]) -> Self:
        """Weigh these rules, in place of any others."""
        rulebook = Rulebook(self, rules)
        if rulebook.rules != self.rules:
            self.advise(ADVISER, rulebook if rulebook.rules else None)
        return self

    @property
    def rules(self) -> tuple[Rule, ...]:
        rulebook = rulebook_of(self)
        return rulebook.rules if rulebook else ()

    # Reuse

    @property
    def learned(self) -> Learned:
        if self._learned is None or self._learned.scores is not self.scores:
            self._learned = Learned.of(self.scores, rulebook_of(self))
        return self._learned

    def add(
        self, left: pd.DataFrame | None = None, right: pd.DataFrame | None = None, progress: Progress = silent
    ) -> Self:
        """A matcher on these tables with more rows. A row with a known id replaces the old one.

        Nothing is trained and labels and rules carry over, so pairs of old rows keep their probabilities.
        """
        grown, memory, added, rows = self._successor(left, right), self.memory, [], []
        for side, frame in enumerate([left, right][: len(self._tables)]):
            cells, places = self._tables[side].cells.head(0), np.arange(0)
            if frame is not None and len(frame):
                grown._tables[side], cells, places = self._tables[side].with_rows(frame, memory.records.spellings[side])
            added.append(cells)
            rows.append(places)
        if not any(map(len, rows)):
            return copy.copy(self)
        grown.ids, records = Ids(*(table.ids for table in grown._tables)), Records.read(added, memory.records)
        if len(self.prepared.pairs):
            grown._hold(*newcomers.add(self.prepared, memory, self.encoder, records, rows, progress))
        else:  # There is nothing to keep.
            preparation = Preparation(memory.records.with_rows(records, rows), memory.fields)
            grown._hold(*preparation.run(self.encoder, None, progress))
        labelled = newcomers.moved(self._labels.pairs, memory.records, grown.memory.records)
        grown._labels = Labels(len(grown.ids), labelled, self._labels.answers)
        return grown.follow(self.rules)

    def apply(
        self, left: pd.DataFrame | None = None, right: pd.DataFrame | None = None, progress: Progress = silent
    ) -> Self:
        """A matcher on other tables with the same columns, which starts from what this one has learned.

        A table that is not given stays as it is.
        """
        other, memory = self._successor(left, right), self.memory
        for side, frame in enumerate([left, right]):
            if frame is not None:
                other._tables[side] = self._tables[side].like(frame, memory.records.spellings[side])
        other.ids, other.rho = Ids(*(table.ids for table in other._tables)), None
        records = Records.read([table.cells for table in other._tables], memory.records)
        prepared, memory = Preparation(records, memory.fields).run(self.encoder, None, progress, memory.scale)
        other._hold(prepared, memory)
        prior = self.learned.label_model.combine(prepared.features.prior.to_numpy(), Rulebook(other, self.rules).found)
        learned = self.learned.pair_model.probability(prepared.inputs, prior)
        other._hold(replace(prepared, features=prepared.features.assign(prior=learned)), memory)
        other._labels = Labels(len(other.ids))
        return other

    def retrain(self, progress: Progress = silent) -> Self:
        """A matcher whose encoder has also learned from the labels and pseudo-labels, with its candidates found again.

        If that encoder does no better on held-out pairs, the result is this matcher itself.
        """
        (pairs, answers), held_out = split_training_pairs(self.scores, self.corpus, self.seed)
        preparation = Preparation(self.memory.records, self.memory.fields)
        encoder = preparation.train(
            self.recipe, pairs[answers], pairs[~answers], self.seed, progress, self._list_described_tables()
        )
        if not is_better_encoder(encoder, self.corpus, self.prepared.embeddings, held_out):
            return self
        retrained = self._copy_without_results()
        retrained._hold(*preparation.run(encoder, self._given_pairs, progress))
        retrained._encoder = lambda: encoder
        return retrained.follow(self.rules)

    def _list_described_tables(self) -> list[pd.DataFrame]:
        return [table.cells.drop(columns=table.id_column or []) for table in self._tables]

    def _successor(self, left: pd.DataFrame | None, right: pd.DataFrame | None) -> Self:
        if self._given_pairs is not None:
            raise InputError("this matcher decides only the pairs that it was given, so it takes no other rows")
        if right is not None and not self.linking:
            raise InputError("this matcher finds the duplicates in one table, so it takes no right table")
        successor = self._copy_without_results()
        vars(successor).pop("numbering", None)
        return successor

    def _copy_without_results(self) -> Self:
        successor = copy.copy(self.prepare())
        successor._tables, successor.advisers = list(self._tables), {}
        successor._scores = successor._learned = None
        for cached in ("untrained_embeddings", "_is_alternative"):
            vars(successor).pop(cached, None)
        return successor

    def _hold(self, prepared: Prepared, memory: Memory) -> None:
        self._prepared, self._memory = prepared, lambda: memory


def _preparation(tables: Sequence[InputTable], ignore: Collection[str], fields: Sequence[Field] | None) -> Preparation:
    named = [{name for field in fields or () for name in field[side]} for side in (0, 1)]
    fields = fields and sorted(fields)
    compared = [table.select_columns(ignore, names) for table, names in zip(tables, named, strict=False)]
    return Preparation(Records.read(compared if fields else drop_uninformative_columns(compared)), fields)
