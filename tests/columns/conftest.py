import copy

import pytest

from sample_data.make_columns import generate
from sudowoodo import TypeFinder


@pytest.fixture(scope="session")
def drive():
    """Generated tables, and each column's true type by id."""
    tables, answers = generate(30, seed=5)
    return tables, answers.set_index(answers.table + ":" + answers.column).type


@pytest.fixture(scope="session")
def prepared(drive):
    return TypeFinder(drive[0], encoder="ngram").prepare()


@pytest.fixture
def finder(prepared):
    return copy.copy(prepared)
