"""When tables are replaced, each answer follows its two records or is set aside until an upload brings them back."""

from collections.abc import Mapping, Sequence

import pandas as pd

from sudowoodo.matching.inputs import InputTable
from sudowoodo.pairing.ids import PAIR
from sudowoodo.project.answers import Answers
from sudowoodo.project.following import follow_table

SIDES = ("left", "right")


def replace_tables(
    answers: Answers, old: Sequence[InputTable], new: Sequence[InputTable], *, edition: str, was_linking: bool
) -> None:
    """`old` and `new` hold the left and the right table, or the one table twice. `edition` names the old ones."""
    replaced = [table.cells.set_axis(table.ids) for table in old]
    context = {"edition": edition, "id_columns": [table.id_column for table in old], "linking": was_linking}
    history = answers.history()
    left, right = (table.loc[history[ids]].to_dict("records") for table, ids in zip(replaced, PAIR, strict=True))
    for number, on_left, on_right in zip(history.index, left, right, strict=True):
        answers.set_aside(number, {**context, "left": on_left, "right": on_right})
    bring_back(answers, new, {edition: replaced})


def bring_back(
    answers: Answers, new: Sequence[InputTable], whole: Mapping[str, list[pd.DataFrame]] | None = None
) -> None:
    """Attach the answers that are set aside to their records, where the tables have both.

    Records are found more surely if the `whole` tables of the edition that they were in are at hand.
    """
    orphans, new = answers.orphans(), [new[0], new[-1]]
    for given_in, group in orphans.groupby([known["edition"] for known in orphans.orphan]):
        known = group.orphan.iloc[0]
        if known["linking"] != answers.linking:
            continue
        tables = (whole or {}).get(str(given_in)) or _remembered(group, answers.linking)
        left_ids, right_ids = (
            group[PAIR[side]].map(follow_table(tables[side], known["id_columns"][side], new[side])) for side in (0, 1)
        )
        for number in group.index[left_ids.notna() & right_ids.notna()]:
            answers.move(number, left_ids[number], right_ids[number])


def listed(answers: Answers) -> pd.DataFrame:
    """The answers that are set aside, with the ids and the text that their records had."""
    orphans = answers.orphans()
    texts = {side: [" · ".join(filter(None, known[side].values())) for known in orphans.orphan] for side in SIDES}
    return orphans.drop(columns="orphan").assign(**texts)


def _remembered(orphans: pd.DataFrame, linking: bool) -> list[pd.DataFrame]:
    """As much of the left and the right table as these answers kept of them."""
    tables = [
        pd.DataFrame([known[side] for known in orphans.orphan], index=orphans[ids].to_numpy())
        for side, ids in zip(SIDES, PAIR, strict=True)
    ]
    if not linking:
        tables = [pd.concat(tables)] * 2
    return [table[~table.index.duplicated()] for table in tables]
