"""An exception is not always an error. How far each kind of repair is to be trusted, before labels and after."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sudowoodo.repairing.codes import UNKNOWN
from sudowoodo.repairing.contest import Kind
from sudowoodo.repairing.dependencies import Dependency
from sudowoodo.repairing.lexicon import Lexicon
from sudowoodo.repairing.shapes import WORD

TYPO_TRUST = 0.99
MOST_TRUST = 0.95
# At this share of exceptions, or of blanks, they are as likely to be real as not.
NATURAL_DISSENT = 0.1
NATURAL_GAPS = 0.12
ECHO = 0.1
PRIOR_LABELS = 2.0
OTHER_COLUMNS = 0.5  # what a label in another column is worth


def prior_trust(lines: pd.DataFrame, lexicon: Lexicon, dependencies: Sequence[Dependency]) -> np.ndarray:
    """The rarer the exceptions to a dependency, or the blanks in a column, the likelier that they are mistakes."""
    dissent = np.array([dependency.dissent for dependency in dependencies] or [1.0])[lines.dependency]
    gaps = lexicon.missing[lexicon.codes].mean()
    swap, gap = (MOST_TRUST / (1 + ratio**3) for ratio in (dissent / NATURAL_DISSENT, gaps / NATURAL_GAPS))
    return np.select([lines.kind == Kind.TYPO, lines.kind == Kind.GAP], [TYPO_TRUST, gap], swap)


def echoes(lines: pd.DataFrame, lexicon: Lexicon, table: Sequence[Lexicon]) -> pd.Index:
    """The candidates that would replace a word which another cell of the row holds: "ak" in "ak_12" beside "ak"."""
    likely = lines[lines.posterior > ECHO]
    found = []
    for line, row, code in zip(likely.index, likely.row, likely.code, strict=True):
        old, new = (set(WORD.findall(lexicon.values[value].casefold())) for value in (lexicon.codes[row], code))
        if old & new and old - new and new - old:
            beside = {other.values[other.codes[row]].casefold() for other in table}
            if old - new <= beside and not new - old <= beside and all(map(str.isalpha, old - new)):
                found.append(line)
    return pd.Index(found, dtype=int)


def trusted(lines: pd.DataFrame, written: np.ndarray, truth: np.ndarray) -> pd.DataFrame:
    """Add `probability`: the posterior, times the share of such repairs that the labels found to be needed.

    `written` and `truth` are codes, [columns, rows].
    """
    column, row, kind = (lines[name].to_numpy() for name in ("column", "row", "kind"))
    weight = lines.posterior.to_numpy() * (truth[column, row] != UNKNOWN)
    needed = weight * (truth[column, row] != written[column, row])
    pattern, prior = column * len(Kind) + kind, lines.trust.to_numpy()
    own_needed, own_tried = (np.bincount(pattern, amounts)[pattern] for amounts in (needed, weight))
    # A needless repair elsewhere counts only as far as it was trusted, and all those labels count as a few at most.
    far_needed, far_tried = (
        np.bincount(kind, amounts)[kind] - np.bincount(pattern, amounts)[pattern]
        for amounts in (needed, needed + (weight - needed) * prior)
    )
    far = OTHER_COLUMNS / (1 + far_tried * OTHER_COLUMNS / (2 * PRIOR_LABELS))
    trust = (own_needed + far * far_needed + PRIOR_LABELS * prior) / (own_tried + far * far_tried + PRIOR_LABELS)
    return lines.assign(trust=trust, probability=lines.posterior * trust)
