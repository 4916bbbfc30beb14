"""Decide which columns hold the same kind of thing."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file
from scipy.special import expit

from sudowoodo.columns import candidates, catalogue
from sudowoodo.columns.bindings import Bindings
from sudowoodo.columns.encoders import encode, serialize
from sudowoodo.columns.forest import Forest
from sudowoodo.columns.grouping import Grouping
from sudowoodo.columns.odds import EVEN_ODDS, SOFTNESS, level_for
from sudowoodo.columns.questions import most_useful
from sudowoodo.columns.samples import distinct_values
from sudowoodo.columns.settings import AVERAGE, RECIPE, check_settings
from sudowoodo.columns.sources import Collection, Sources, read_collection
from sudowoodo.columns.views import Views
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.recipe import Recipe
from sudowoodo.finetuning.advice import adviser_of
from sudowoodo.pairing.clusters import bound_groups
from sudowoodo.pairing.ids import Ids
from sudowoodo.pairing.pairs import NO_PAIRS, distinct
from sudowoodo.pairing.prepared import Prepared
from sudowoodo.pairing.scores import Scores
from sudowoodo.pairing.task import PairTask
from sudowoodo.progress import Progress, Step, silent
lazy from sudowoodo.encoding.encoder import Encoder

VIEWS_FILE = "views.safetensors"


class TypeFinder(PairTask):
    """Clusters the columns of many tables by type. A column's id is `table:column`.

    `tables` is a mapping of names to DataFrames, or paths of files, folders and zips; files that cannot be read are
    listed in `skipped`. `detail` goes from -5 (coarse types) to 5 (fine ones). `names` maps the ids of columns to the
    types that they are known to have, which bind like labels. `detail`, `linkage` and `names` can be set later.
    `encoder` takes the place of the recipe's: "ngram", or a Hugging Face model's name or folder.
    """

    def __init__(
        self,
        tables: Sources | Collection,
        *,
        detail: float = 0,
        linkage: str = AVERAGE,
        names: Mapping[str, str] = MappingProxyType({}),
        values_only: bool = False,
        rho: float | None = None,
        recipe: Recipe = RECIPE,
        encoder: str | None = None,
        seed: int = 0,
    ) -> None:
        check_settings(detail, linkage)
        self.columns, self.skipped = tables if isinstance(tables, Collection) else read_collection(tables)
        recipe = replace(recipe, encoder=encoder or recipe.encoder)
        super().__init__(Ids(self.columns.index), rho=rho, recipe=recipe, seed=seed)
        self.detail, self.linkage, self.names, self.values_only = detail, linkage, names, values_only
        self._forest: Forest | None = None
        self._grouping: Grouping | None = None

    @cached_property
    def corpus(self) -> Corpus:
        return serialize(distinct_values(self.columns))

    def describe(self, ids: Iterable[str], side: str = "left") -> pd.DataFrame:
        return catalogue.describe(self.columns.iloc[self.ids.items(pd.Series(list(ids), dtype=str), side)])

    def _prepare(self, progress: Progress) -> tuple[Prepared, Encoder]:
        views, encoder = encode(self.columns, self.recipe, self.seed, self.values_only, progress)
        # Rounded as they are stored, so that a loaded task decides as this one does.
        self._views = replace(views, vectors=views.vectors.astype(np.float16).astype(np.float32))
        progress(Step("Comparing columns"))
        return candidates.prepare(self._views, np.flatnonzero(self.columns.filled), self.seed), encoder

    def save(self, folder: Path) -> None:
        super().save(folder)
        save_file({"vectors": np.ascontiguousarray(self.views.vectors, np.float16)}, folder / VIEWS_FILE)

    def load(self, folder: Path) -> Self:
        super().load(folder)
        self._views = Views(load_file(folder / VIEWS_FILE)["vectors"].astype(np.float32), self.prepared.notes["widths"])
        self._forest = self._grouping = None
        return self

    @property
    def views(self) -> Views:
        return self.prepare()._views

    @cached_property
    def untrained_embeddings(self) -> np.ndarray:
        views, _ = encode(self.columns, replace(self.recipe, epochs=0), self.seed, self.values_only, silent)
        return candidates.embeddings_of(views, self.seed)

    def neighbours(self, id: str, side: str = "left", k: int = 10) -> pd.DataFrame:
        """The `k` columns most like one."""
        item = self.ids.items(pd.Series([id]), side)
        affinity = self.views[item].affinity(self.views)[0]
        order = np.argsort(-affinity, kind="stable")
        order = order[order != item[0]][:k]
        return pd.DataFrame({"id": self.left_ids[order], "similarity": candidates.similarity(affinity[order])})

    def questions(self, count: int = 10, exclude: pd.DataFrame | None = None) -> pd.DataFrame:
        """The pairs whose labels would put the most columns right. Each column stands for a group of lookalikes."""
        excluded = NO_PAIRS if exclude is None or exclude.empty else self.ids.read_pairs(exclude)
        pairs, probability = most_useful(self._current_grouping(), self._current_forest(), count, excluded)
        return self.ids.name(pairs).assign(probability=probability)

    def clusters(self) -> pd.DataFrame:
        """Every column's `table`, `column`, `cluster` (from 1), its type's `name` and that name's `origin`, by id."""
        return catalogue.name_clusters(self.columns, self._clusters() + 1, self.names)

    def _decide(self, scores: Scores) -> np.ndarray:
        return np.equal(*self._clusters()[scores.pairs.T])

    def _clusters(self) -> np.ndarray:
        check_settings(self.detail, self.linkage)
        if self.linkage == AVERAGE:
            return self._current_grouping().clusters
        scores, bindings = self.scores, self._bindings()
        accepted = np.argsort(-scores.probability, kind="stable")[: (scores.probability >= expit(self.detail)).sum()]
        together = np.concatenate([bindings.namesakes, bindings.labels.together, scores.pairs[accepted]])
        return bound_groups(len(self.ids), together, bindings.apart)

    def _bindings(self) -> Bindings:
        names = np.full(len(self.ids), None)
        names[self.ids.items(pd.Series(list(self.names), dtype=str), "left")] = list(self.names.values())
        return Bindings(self._labels, pd.factorize(names)[0])

    def _current_forest(self) -> Forest:
        blocks = np.array(self.prepared.notes["blocks"])
        self._forest = Forest.grow(self.views, blocks, distinct(self._labels.apart), self._forest)
        return self._forest

    def _current_grouping(self) -> Grouping:
        affinity, bindings, known = self.prepared.features.affinity.to_numpy(), self._bindings(), self._grouping
        level = EVEN_ODDS + SOFTNESS * self.detail
        if self.rho is not None and len(affinity):
            level += level_for(self.rho, affinity) - level_for(self.estimated_rho, affinity)
        adviser = adviser_of(self)
        if known is None or (known.level, known.adviser) != (level, adviser) or not known.bindings.same_as(bindings):
            known = self._grouping = Grouping(self.views, self._current_forest().cut(level), level, bindings, adviser)
        return known
