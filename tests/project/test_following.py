import numpy as np
import pandas as pd
import pytest

from sudowoodo.project.following import follow_rows

PEOPLE = [
    ["Ada Byron", "London"],
    ["Alan Turing", "Wilmslow"],
    ["Kurt Godel", "Princeton"],
    ["Emmy Noether", "Bryn Mawr"],
]


def table(rows, ids="1234", columns=("name", "city")):
    return pd.DataFrame(rows, index=list(ids)[: len(rows)], columns=list(columns), dtype=str)


def test_a_corrected_row_follows_its_id():
    new = table([["Kurt Gödel", "Princeton"], *PEOPLE[:2]], ids="312")
    assert follow_rows(table(PEOPLE), new, by_id=True).to_dict() == {"1": "1", "2": "2", "3": "3"}


def test_ids_dealt_out_anew_are_not_believed():
    new = table([PEOPLE[1], PEOPLE[0], ["Kurt Godel junior", "Princeton"]])
    assert follow_rows(table(PEOPLE), new, by_id=True).to_dict() == {"1": "2", "2": "1"}


def test_strangers_under_the_same_ids_are_not_followed():
    assert follow_rows(table(PEOPLE[:2]), table(PEOPLE[2:]), by_id=True).empty


def test_rows_that_differ_only_in_a_dropped_column_cannot_be_told_apart():
    old = table([["Ada Byron", "London"], ["Ada Byron", "Leeds"], PEOPLE[1]])
    assert follow_rows(old, old[["name"]].set_axis(["3", "2", "1"]), by_id=False).to_dict() == {"3": "1"}


@pytest.mark.parametrize("by_id", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_shuffled_and_renumbered_rows_land_on_their_own_content(seed, by_id):
    rng = np.random.default_rng(seed)
    old = pd.DataFrame(rng.choice(["ash", "birch", "cedar"], (30, 3)), columns=list("xyz")).rename(index=str)
    new = old.sample(25, random_state=seed).reset_index(drop=True).rename(index=str)
    found = follow_rows(old, new, by_id=by_id)
    assert len(found) == 25 and found.is_unique and found.index.is_unique
    assert (old.loc[found.index].to_numpy() == new.loc[found].to_numpy()).all()
