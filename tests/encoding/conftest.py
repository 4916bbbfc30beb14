import pandas as pd
import pytest

from sample_data.make_products import products
from sudowoodo.encoding.corpus import Corpus


def build_product_corpus(row_count, seed):
    """A corpus of two product lists, how many items the left one has, and the pairs of items that match."""
    left, right, matches = products(row_count, seed)
    corpus = Corpus.from_cells(left.drop(columns="id"), right.drop(columns="id"))
    items = pd.Index([*left.id, *right.id])
    return corpus, len(left), matches.apply(items.get_indexer).to_numpy()


@pytest.fixture(scope="session")
def shop():
    return build_product_corpus(150, seed=3)
