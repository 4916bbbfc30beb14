import numpy as np
import pandas as pd
import pytest

from sudowoodo.columns import shapes
from sudowoodo.columns.schema import column_affinity


@pytest.mark.parametrize("view", [shapes.characters, shapes.shapes, shapes.distribution])
def test_a_vector_has_length_one_and_depends_on_its_own_values_alone(view):
    values = ["SW1 4AB", "٣٤٥", "a\nb", "9" * 200, "東京 🙂"]
    alone, among = view([values]), view([["other"], values[::-1], []])
    assert np.linalg.norm(among, axis=1) == pytest.approx([1, 1, 0], abs=1e-5)
    assert among[1] == pytest.approx(alone[0], abs=1e-5)


def test_years_prices_postcodes_and_phones_find_their_own_kind_without_headers():
    def table(seed):
        rng = np.random.default_rng(seed)
        kinds = {
            "{}": rng.integers(1950, 2025, 20),
            "{:.2f}": rng.uniform(5, 900, 20),
            "{:05}": rng.integers(1000, 99999, 20),
            "0{}": rng.integers(10**9, 10**10, 20),
        }
        return pd.DataFrame({f"c{n}": map(form.format, numbers) for n, (form, numbers) in enumerate(kinds.items())})

    assert column_affinity(table(0), table(1)).to_numpy().argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_headers_tell_apart_columns_whose_values_do_not():
    counts = [str(n) for n in range(1, 30)]
    left = pd.DataFrame({"quantity": counts, "floor": counts})
    right = pd.DataFrame({"Floor no": counts, "orderQuantity": counts})
    assert column_affinity(left, right).idxmax(axis=1).tolist() == ["orderQuantity", "Floor no"]


def test_the_affinity_of_two_groups_is_the_mean_over_their_pairs(finder):
    views, groups = finder.views, np.arange(len(finder.ids)) % 3
    affinity = views.affinity(views)
    assert views.pooled(groups).compare(np.array([[0, 2]])).affinity[0] == pytest.approx(
        affinity[groups == 0][:, groups == 2].mean(), abs=1e-4
    )
