"""The public matching sets, and a matcher's F1 on them. A set is a folder under `pairs/`, `link/` or `dedupe/`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sudowoodo import Matcher, read_table
from sudowoodo.pairing.ids import PAIR

QUESTIONS_PER_ROUND = 10


class Output(NamedTuple):
    """A tool's file, read as a matcher's result would be."""

    path: Path

    def matches(self) -> pd.DataFrame:
        return read_table(self.path, header_row=1)

    clusters = matches


@dataclass(frozen=True)
class MatchingSet:
    folder: Path

    @property
    def kind(self) -> str:
        return self.folder.parent.name

    def read(self, name: str) -> pd.DataFrame:
        return read_table(self.folder / f"{name}.csv")

    def matcher(self, **settings: Any) -> Matcher:
        tables = map(self.read, ["records"] if self.kind == "dedupe" else ["left", "right"])
        pairs = pd.concat([self.read("train"), self.read("test")]) if self.kind == "pairs" else None
        return Matcher(*tables, id_column="id", pairs=pairs, **settings)

    @cached_property
    def truth(self) -> pd.DataFrame:
        """Each id's `cluster`, or the matching pairs; for fixed pairs, the matches among the test pairs."""
        if self.kind == "dedupe":
            return self.read("clusters").set_index("id")
        return self.read("matches") if self.kind == "link" else self.read("test").query("label == '1'")[PAIR]

    def answers(self, pairs: pd.DataFrame) -> np.ndarray:
        if self.kind == "dedupe":
            return self.truth.cluster[pairs.left_id].to_numpy() == self.truth.cluster[pairs.right_id].to_numpy()
        return pd.MultiIndex.from_frame(pairs[PAIR]).isin(pd.MultiIndex.from_frame(self.truth))

    def teach(self, matcher: Matcher, count: int) -> Matcher:
        """Answer the matcher's own questions or, for fixed pairs, give it training labels drawn at random."""
        if self.kind == "pairs":
            return matcher.teach(self.read("train").sample(count, random_state=matcher.seed).drop_duplicates(PAIR))
        for _ in range(count // QUESTIONS_PER_ROUND):
            questions = matcher.questions(QUESTIONS_PER_ROUND)
            matcher.teach(questions.assign(label=self.answers(questions)))
        return matcher

    def f1(self, matcher: Matcher | Output) -> float:
        if self.kind == "dedupe":
            both = self.truth.assign(found=matcher.clusters().set_index("id").cluster)
            sizes = (both.groupby(keys).size() for keys in (["cluster", "found"], "found", "cluster"))
            hits, found, true = ((size * (size - 1)).sum() for size in sizes)
            return 200 * hits / (found + true)
        matches = matcher.matches() if self.kind == "link" else self.read("test")[PAIR].merge(matcher.matches())
        return 200 * self.answers(matches).sum() / (len(matches) + len(self.truth))
