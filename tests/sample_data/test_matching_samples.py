from pathlib import Path

import pytest

from sample_data.make_customers import customers
from sample_data.make_products import products
from sudowoodo.tables.read import read_table
from sudowoodo.tables.text import as_text

SAMPLES = Path(__file__).parents[2] / "sample_data"


@pytest.mark.parametrize(
    ("make", "names"),
    [(customers, ["dedupe/records", "dedupe/clusters"]), (products, ["link/left", "link/right", "link/matches"])],
)
def test_the_shipped_samples_are_what_their_script_makes(make, names):
    for table, name in zip(make(), names, strict=True):
        assert as_text(table).equals(read_table(SAMPLES / f"{name}.csv"))


def test_the_answers_cover_a_list_of_any_length():
    records, clusters = customers(137, seed=3)
    assert len(records) == 137
    assert clusters.id.tolist() == records.id.tolist()
    left, right, matches = products(50, seed=3)
    assert (len(left), len(right), len(matches)) == (50, 50, 34)
    assert matches.left_id.is_unique and matches.right_id.is_unique
