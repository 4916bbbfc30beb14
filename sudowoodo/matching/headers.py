"""A later file put into the columns of the table that it continues."""

import re
from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from sudowoodo.errors import InputError, some_of
from sudowoodo.matching.inputs import InputTable
from sudowoodo.tables.text import as_text


class Fitted(NamedTuple):
    """`table` has exactly the earlier table's columns: the `missing` ones are blank, and the `extra` ones are gone."""

    table: InputTable
    missing: list[str]
    extra: list[str]
    ignored: Collection[str]

    @property
    def notes(self) -> list[str]:
        """What to tell the user."""
        title = self.table.title
        notes = {
            f"{title} has no column {some_of(self.missing)}, so its rows count as blank there.": self.missing,
            f"The project has no column {some_of(self.extra)}, so that part of {title} is left out.": self.extra,
        }
        return [note for note, columns in notes.items() if columns]


def fit(frame: pd.DataFrame, title: str, earlier: InputTable, ignored: Collection[str] = ()) -> Fitted:
    """Columns are found in any order, and whatever their case, spaces and punctuation.

    >>> earlier = InputTable.check(pd.DataFrame({"first_name": ["Ada"], "town": ["York"]}), None, "the table")
    >>> fit(pd.DataFrame({"TOWN": ["Hull"], "First Name": ["Ruben"]}), "may.csv", earlier).table.cells.to_dict("list")
    {'first_name': ['Ruben'], 'town': ['Hull']}
    """
    cells, wanted = as_text(frame), list(earlier.cells)
    unclaimed = {_bare(name): name for name in reversed(wanted) if name not in cells}
    cells = cells.rename(columns=lambda name: name if name in wanted else unclaimed.pop(_bare(name), name))
    missing, extra = [name for name in wanted if name not in cells], [name for name in cells if name not in wanted]
    if earlier.id_column in missing:
        raise InputError(f"{title} has no column {earlier.id_column!r}, which names the rows of {earlier.title}")
    compared = [name for name in wanted if name != earlier.id_column and name not in ignored]
    lacking = [name for name in compared if name in missing]
    if 2 * len(lacking) > len(compared):
        raise InputError(f"{title} lacks most columns of {earlier.title}: {some_of(lacking)}")
    if lacking and extra:
        raise InputError(
            f"{title} lacks the column {some_of(lacking)} and has {some_of(extra)} instead: "
            "give a renamed column its old name, and delete one that is new"
        )
    table = InputTable.check(cells.reindex(columns=wanted, fill_value=""), earlier.id_column, title)
    return Fitted(table, missing, extra, ignored)


def likeness(frame: pd.DataFrame, earlier: InputTable) -> float:
    """The share of all their headers that a file and a table have in common."""
    given, wanted = ({_bare(str(name)) for name in table} for table in (frame, earlier.cells))
    return len(given & wanted) / len(given | wanted)


def _bare(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold()) or header
