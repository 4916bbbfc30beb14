import numpy as np
import pandas as pd

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.recipe import Build
from sudowoodo.encoding.transformer import TransformerEncoder


def test_words_that_are_cut_once_read_as_the_tokenizer_would_read_the_pair(tiny_transformer, shop):
    corpus, _, pairs = shop
    encoder = TransformerEncoder(tiny_transformer, Build(headers=True, longest=500))
    inputs = encoder.reader.read(*map(corpus.take, pairs[:20].T))
    for pair, ids, segments, length in zip(pairs, inputs.ids, inputs.segments, inputs.lengths, strict=False):
        expected = encoder.tokenizer(*map(corpus.serialize, pair))
        assert (ids[:length].tolist(), segments[:length].tolist()) == (expected.input_ids, expected.token_type_ids)


def test_a_long_item_loses_its_commonest_words_and_keeps_its_last_column(tiny_transformer):
    table = pd.DataFrame({"text": [f"a the the the the the x{n}" for n in range(9)], "last": list("bcdefghij")})
    short = TransformerEncoder(tiny_transformer, Build(longest=8)).readable(Corpus.from_cells(table))
    assert short.serialize(3) == "[COL] text [VAL] a x3 [COL] last [VAL] e"


def test_an_items_vector_does_not_depend_on_its_bucket(tiny_transformer, shop):
    encoder, corpus = TransformerEncoder(tiny_transformer), shop[0]
    corpus = encoder.readable(corpus)
    np.testing.assert_allclose(encoder.embed(corpus)[[7, 200]], encoder.embed(corpus.take([7, 200])), atol=0.01)
