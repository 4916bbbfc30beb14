"""Several views of every column, laid side by side so that one dot product says how alike two columns are."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from sudowoodo.columns import shapes
from sudowoodo.columns.samples import distinct_values, halves
from sudowoodo.pairing.pairs import dot_products

# docs/figures.md says on which collections these were chosen.
WEIGHTS = {"meaning": 4, "words": 1, "characters": 1, "shapes": 1, "distribution": 3}
WEIGHTS_WITHOUT_MEANING = {"words": 2, "characters": 2, "shapes": 1, "distribution": 2}
HEADER_WEIGHT = 0.4
# Two headers speak for a match when their cosine is above this, and against one when it is below.
NEUTRAL_HEADERS = 0.35
# How well the halves of a column are taken to agree when it has one value, and the least that they count as agreeing.
LONE_VALUE_AGREEMENT = 0.65
LEAST_AGREEMENT = 0.3

HEADER, HAS_HEADER, NEIGHBOURS = "header", "has header", "neighbours"
# Neighbouring columns count only as far as labels show that they should.
_SIGNS = {HAS_HEADER: -1, NEIGHBOURS: 0}


@dataclass(frozen=True)
class Views:
    """One row for each column, or for each group of columns. `widths` names the stretches of a row, in order."""

    vectors: np.ndarray
    widths: Mapping[str, int]

    @classmethod
    def of(
        cls,
        columns: pd.DataFrame,
        encoded_halves: Mapping[str, np.ndarray],
        header_meaning: np.ndarray | None = None,
        values_only: bool = False,
    ) -> Views:
        """`encoded_halves` has the encoders' views, as unit vectors of the `halves` of the `distinct_values`."""
        parts = _of_values(columns, encoded_halves)
        if not values_only:
            parts |= _of_headers(columns.header, header_meaning)
            parts[NEIGHBOURS] = _of_neighbours(columns.table, np.hstack([parts["shapes"], parts["distribution"]]))
        return cls(np.hstack(list(parts.values()), dtype=np.float32), {name: v.shape[1] for name, v in parts.items()})

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: np.ndarray) -> Views:
        return replace(self, vectors=self.vectors[rows])

    @cached_property
    def signs(self) -> np.ndarray:
        """What each place of a row counts for in the affinity."""
        return np.repeat(np.array([_SIGNS.get(name, 1) for name in self.widths], np.float32), [*self.widths.values()])

    def affinity(self, others: Views) -> np.ndarray:
        """[rows, other rows]: about 0.3 for strangers, and 1 or more for two samples of one column."""
        return (self.vectors * self.signs) @ others.vectors.T

    def compare(self, pairs: np.ndarray) -> pd.DataFrame:
        """For these pairs of rows, the product in each view and their `affinity`."""
        parts = np.split(self.vectors, np.cumsum([*self.widths.values()])[:-1], axis=1)
        products = pd.DataFrame(
            {name: dot_products(part, pairs) for name, part in zip(self.widths, parts, strict=True)}
        )
        return products.assign(affinity=sum(products[name] * _SIGNS.get(name, 1) for name in self.widths))

    def pooled(self, groups: np.ndarray) -> Views:
        """A row for each group, numbered from 0. Two groups' affinity is then the mean over their members' pairs."""
        shares = (1 / np.bincount(groups)[groups]).astype(np.float32)
        return replace(self, vectors=sparse.csr_array((shares, (groups, np.arange(len(groups))))) @ self.vectors)

    def typicality(self, groups: np.ndarray) -> np.ndarray:
        """How near each row is to the middle of its group."""
        middles = self.pooled(groups).vectors * np.abs(self.signs)
        products = dot_products(self.vectors, np.column_stack([np.arange(len(self)), groups]), middles)
        return products / self._lengths

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(np.einsum("ij,ij,j->i", self.vectors, self.vectors, np.abs(self.signs))).clip(1e-6)


def _of_values(columns: pd.DataFrame, encoded_halves: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    count, values = len(columns), distinct_values(columns)
    split = halves(values)
    whole = {name: shapes.unit(vectors[:count] + vectors[count:]) for name, vectors in encoded_halves.items()}
    halved = dict(encoded_halves)
    for view in (shapes.characters, shapes.shapes, shapes.distribution):
        whole[view.__name__] = view(columns["values"].tolist() if view is shapes.distribution else values)
        halved[view.__name__] = view(split)

    weights = pd.Series(WEIGHTS if "meaning" in whole else WEIGHTS_WITHOUT_MEANING)[list(whole)]
    weights /= weights.sum()
    agreement = sum(weights[name] * (both[:count] * both[count:]).sum(axis=1) for name, both in halved.items())
    agreement = np.where([len(sample) > 1 for sample in values], agreement, LONE_VALUE_AGREEMENT)
    # Film titles are less like other film titles than years are like years. A column whose own halves
    # disagree is therefore held to a lower standard, which lets one threshold serve every type.
    scale = np.maximum(agreement, LEAST_AGREEMENT)[:, None] ** -0.25
    return {name: (np.sqrt(weights[name]) * scale * vectors).astype(np.float32) for name, vectors in whole.items()}


def _of_headers(headers: pd.Series, meaning: np.ndarray | None) -> dict[str, np.ndarray]:
    spelling = shapes.characters([[header] if header else [] for header in headers])
    vectors = spelling if meaning is None else shapes.unit(np.hstack([spelling, meaning]))
    present = (headers != "").to_numpy()[:, None]
    return {HEADER: np.sqrt(HEADER_WEIGHT) * vectors, HAS_HEADER: np.sqrt(HEADER_WEIGHT * NEUTRAL_HEADERS) * present}


def _of_neighbours(tables: pd.Series, looks: np.ndarray) -> np.ndarray:
    """What the other columns of each column's table look like."""
    centred = pd.DataFrame(looks - looks.mean(axis=0))
    return shapes.unit((centred.groupby(tables.to_numpy()).transform("sum") - centred).to_numpy())
