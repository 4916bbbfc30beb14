"""What a new user types in to try the library."""

import pandas as pd
import pytest

import sudowoodo


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (
            ["Apple iPhone 12 64GB", "Samsung Galaxy S21", "Sony WH-1000XM4 headphones", "Dell XPS 13"],
            ["Galaxy S21 by Samsung", "iPhone 12 (64 GB) Apple", "Sony WH1000XM4", "HP LaserJet Pro"],
            ["12", "21", "33"],
        ),
        (
            ["Acme Corp", "Globex Corporation", "Initech LLC", "Umbrella Ltd", "Stark Industries"],
            ["ACME Corporation", "Globex Corp.", "Initech", "Wayne Enterprises", "Hooli Ltd"],
            ["11", "22", "33"],
        ),
        (
            ["Иван Петров", "Мария Сидорова", "Олег Кузнецов"],
            ["Петров Иван", "Сидорова М.", "Анна Орлова"],
            ["11", "22"],
        ),
        (["", ""], ["", "-"], []),
    ],
    ids=["products", "companies", "people", "blanks"],
)
def test_linking(left, right, expected):
    matches = sudowoodo.link(pd.DataFrame({"name": left}), pd.DataFrame({"title": right}))
    assert (matches.left_id + matches.right_id).tolist() == expected


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"name": ["Acme Corp", "Acme Corporation", "Globex Inc", "Globex Inc.", "Initech"]}, [1, 1, 2, 2, 3]),
        ({"name": ["iPhone 12 64GB black", "iPhone 12 128GB black", "iPhone 13 64GB black"]}, [1, 2, 3]),
        (
            {"name": ["John Smith", "Mary Smith", "John Brown"], "born": ["1980-01-02", "1982-05-06", "1975-03-04"]},
            [1, 2, 3],
        ),
        ({"name": ["Jonathan Smith", "Jonathon Smith"], "email": ["js@example.org"] * 2}, [1, 1]),
        ({"name": ["Jonathan Smith", "Maria Garcia"], "country": ["US", "US"]}, [1, 2]),
        ({"name": ["Hooli Limited", "Hooli Ltd.", "Vandelay Limited"]}, [1, 1, 2]),
        ({"amount": [1, 1, 2, None, None]}, [1, 1, 2, 3, 4]),
    ],
    ids=["companies", "variants", "a family", "a typo", "strangers", "legal forms", "numbers"],
)
def test_deduplicating(columns, expected):
    assert sudowoodo.dedupe(pd.DataFrame(columns)).cluster.tolist() == expected
