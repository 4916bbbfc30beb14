"""What the slow stages leave behind, which labels do not change."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file

from sudowoodo.pairing.pairs import keys
from sudowoodo.pairing.scale import Scale

FIRST_PAIRS = "first_pairs"
"""The note that says, once rows have been added, how many pairs there were before any."""
_PLAUSIBLE, _FEWEST_PLAUSIBLE = 0.02, 200
_ARRAYS = ("embeddings", "twins", "candidates", "pairs", "inputs")


@dataclass(frozen=True)
class Prepared:
    embeddings: np.ndarray
    """[items, width], in a small type. `search.unpacked` makes unit vectors of them."""
    twins: np.ndarray
    """For each item, the item identical to it that stands for it: most often itself."""
    candidates: np.ndarray
    """The pairs of items to decide."""
    pairs: np.ndarray
    """The pairs that the model sees: the candidates with twins replaced, and any others that serve as rivals."""
    features: pd.DataFrame
    """One row for each of `pairs`: `similarity`, from 0 to 1, the `prior` probability of a match, and any others."""
    inputs: np.ndarray
    """One row for each of `pairs`, as `model_inputs` makes them."""
    notes: dict[str, Any] = field(default_factory=dict)
    """Whatever else the task needs again, as JSON values."""

    @property
    def salience(self) -> np.ndarray:
        """How much each of `pairs` looks like a match in any one respect."""
        return self.features.get("salience", self.features.similarity).to_numpy()

    @cached_property
    def candidate_places(self) -> np.ndarray:
        return self.places_of(self.candidates)

    @cached_property
    def live_places(self) -> np.ndarray:
        """The places of all the candidates, each once."""
        return np.flatnonzero(np.bincount(self.candidate_places + 1)[1:])

    @cached_property
    def learned_from(self) -> np.ndarray:
        """The places of the candidates on which the model rests. Rows added later leave it as it was."""
        return np.arange(self.notes[FIRST_PAIRS]) if FIRST_PAIRS in self.notes else self.live_places

    @cached_property
    def _places(self) -> pd.Series:
        """By the pairs' keys. A pair that was compared again, after a row changed, stands in its last place."""
        places = pd.Series(np.arange(len(self.pairs)), keys(self.pairs))
        return places if places.index.is_unique else places[~places.index.duplicated("last")]

    def places_of(self, pairs: np.ndarray) -> np.ndarray:
        """The row of `features` for each pair of items, or -1."""
        found = self._places.index.get_indexer(keys(np.sort(self.twins[pairs], axis=1)))
        found[found >= 0] = self._places.to_numpy()[found[found >= 0]]
        return found

    def save(self, folder: Path) -> None:
        arrays = {name: np.ascontiguousarray(getattr(self, name)) for name in _ARRAYS}
        save_file(arrays, folder / "arrays.safetensors")
        self.features.to_parquet(folder / "features.parquet", use_dictionary=False)
        (folder / "notes.json").write_text(json.dumps(self.notes))

    @classmethod
    def load(cls, folder: Path) -> Prepared:
        return cls(
            **load_file(folder / "arrays.safetensors"),
            features=pd.read_parquet(folder / "features.parquet"),
            notes=json.loads((folder / "notes.json").read_text()),
        )


def scale_for(features: Sequence[np.ndarray], prior: np.ndarray) -> Scale:
    """The scale of the pairs that might match. Most candidates are far from that, and would set it."""
    return Scale.of(features, find_plausible_pairs(prior))


def find_plausible_pairs(prior: np.ndarray) -> np.ndarray:
    return np.flatnonzero(prior >= min(_PLAUSIBLE, np.sort(prior)[-_FEWEST_PLAUSIBLE:].min(initial=1)))


def model_inputs(features: Iterable[np.ndarray], prior: np.ndarray) -> np.ndarray:
    features = list(features)
    return scale_for(features, prior).encode(features)
