"""Which of a table's proposals were in effect decided on an earlier table.

No pattern is stored. The earlier rows are in the contest, so each pattern shows again what it would do to them, and
that is held against their labels.
"""

import numpy as np
import pandas as pd

from sudowoodo.repairing.rules.moves import MOVE

ASK, REPEAT, DROP = 0, 1, 2
NEARLY_ALL = 0.9
FEWEST_APPROVED = 3
# Who approved only the surest repairs of a pattern has not approved the others.
LEVELS = (0.5, 0.9)


def verdicts(proposals: pd.DataFrame) -> np.ndarray:
    """For each proposal, whether to `REPEAT` an approval, `DROP` it as rejected, or `ASK`.

    Besides a candidate's columns, they need the `file` and `drawn` of their rows and the `label` of their cells.
    """
    taken = proposals.label == proposals.new
    proposals = proposals.assign(taken=taken, refused=proposals.label.notna() & ~taken)
    verdict = np.full(len(proposals), ASK)
    for level in LEVELS:
        sure = ((proposals.probability > level) & (proposals.drawn | proposals.label.isna())).to_numpy()
        verdict[np.flatnonzero(sure)[_in_force(proposals[sure], ["column", "pattern"], FEWEST_APPROVED) == REPEAT]] = (
            REPEAT
        )
    # What was said of this very change comes before what was said of its pattern.
    exact = _in_force(proposals, ["column", "old", "new"], 1)
    exact[(exact == REPEAT) & (proposals.probability <= min(LEVELS))] = ASK
    verdict = np.where(np.isnan(exact), verdict, exact)

    # Half a move would lose or double a value.
    halves = np.flatnonzero(proposals.pattern.str.startswith(MOVE) & proposals.label.isna())
    moves = proposals.iloc[halves].assign(verdict=verdict[halves]).groupby(["row", "pattern"]).verdict
    verdict[halves[moves.transform("nunique") > 1]] = ASK
    return verdict


def _in_force(proposals: pd.DataFrame, kind: list[str], fewest: int) -> np.ndarray:
    """The last verdict of an earlier file on each proposal's kind, or NaN. Refusals in its own file suspend that."""
    groups = proposals.groupby([*kind, "file"])
    taken, refused, count = groups.taken.sum(), groups.refused.mean(), groups.size()
    approved, doubted = (taken >= NEARLY_ALL * count) & (taken >= fewest), refused > 1 - NEARLY_ALL
    own = pd.Series(np.select([approved, refused >= NEARLY_ALL, doubted], [REPEAT, DROP, ASK], np.nan), count.index)
    before = own.groupby(kind).ffill().groupby(kind).shift()
    return before.mask(doubted & (before == REPEAT), ASK).to_numpy()[groups.ngroup()]
