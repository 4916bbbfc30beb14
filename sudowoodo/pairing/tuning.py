"""What a rho or a threshold would do, worked out before anyone commits to it."""

import copy
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sudowoodo.pairing.exploring import histogram
from sudowoodo.pairing.labels import UNKNOWN
from sudowoodo.pairing.pairs import locate
from sudowoodo.pairing.task import PairTask

BORDER_PAIRS = 5


@dataclass(frozen=True)
class RhoPreview:
    """Of the `compared` labels on pairs that get a pseudo-label, `agreeing` say the same as it."""

    lower: float
    upper: float
    histogram: pd.DataFrame
    compared: int
    agreeing: int
    last_positives: pd.DataFrame
    first_negatives: pd.DataFrame


def preview_rho(task: PairTask, rho: float) -> RhoPreview:
    """The histogram has the columns `negative`, `open` and `positive`. Borders are the pairs nearest each threshold."""
    scores, pseudo = task.scores, task.pseudo_labels(rho)
    similarity, settled = scores.strength, np.flatnonzero(scores.verdicts != UNKNOWN)
    labelled = settled[locate(scores.labels.pairs, scores.pairs[settled])]
    guessed = pseudo.positive | pseudo.negative

    def border(mask: np.ndarray, sign: int) -> pd.DataFrame:
        places = pd.Series(sign * similarity[mask], np.flatnonzero(mask)).nsmallest(BORDER_PAIRS).index
        return task.ids.name(scores.pairs[places]).assign(similarity=similarity[places])

    return RhoPreview(
        pseudo.lower,
        pseudo.upper,
        histogram(similarity, {"negative": pseudo.negative, "open": ~guessed, "positive": pseudo.positive}),
        compared=int(guessed[labelled].sum()),
        agreeing=int((guessed[labelled] & (pseudo.positive[labelled] == scores.labels.answers)).sum()),
        last_positives=border(pseudo.positive, 1),
        first_negatives=border(pseudo.negative, -1),
    )


def matches_at(task: PairTask, threshold: float) -> np.ndarray:
    """Which of the task's `candidates()` would be matches at another threshold."""
    trial = copy.copy(task)
    trial.threshold = threshold
    return trial.decisions()
