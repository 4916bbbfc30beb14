import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.tfidf import term_counts, tfidf
from sudowoodo.values.text import fold


def cosines(*texts):
    corpus = Corpus.from_cells(pd.DataFrame({"text": texts}))
    vectors = tfidf(term_counts(corpus, corpus.vocabulary.terms))
    return (vectors @ vectors.T).toarray()


def test_each_table_keeps_its_own_headers():
    corpus = Corpus.from_cells(pd.DataFrame({"a": ["X y"], "b": ["1"]}), pd.DataFrame({"c": ["", "z"]}))
    assert [corpus.serialize(item) for item in range(3)] == ["[COL] a [VAL] x y [COL] b [VAL] 1", "", "[COL] c [VAL] z"]


def test_a_bare_value_has_no_marker():
    assert Corpus.from_cells(pd.DataFrame({"": ["Oslo"]})).serialize(0) == "oslo"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=12), st.text(max_size=12)), min_size=1, max_size=5))
def test_any_text_keeps_its_words_in_order(rows):
    frame = pd.DataFrame(rows, columns=["a", "b"], dtype=str)
    corpus = Corpus.from_cells(frame)
    for item, cells in enumerate(frame.apply(fold).to_numpy()):
        assert corpus.vocabulary.texts.take(corpus.take([item]).tokens).to_pylist() == " ".join(cells).split()
    assert np.isfinite(tfidf(term_counts(corpus, corpus.vocabulary.terms)).data).all()


def test_punctuation_inside_a_code_makes_no_difference():
    assert cosines("KX-100/b", "kx100b")[0, 1] == pytest.approx(1)


@pytest.mark.parametrize(
    "texts",
    [
        ("北京大学图书馆", "北京大学", "上海交通"),
        ("서울대학교 도서관", "서울대학교", "부산 항구"),
        ("مَكتبة القاهرة", "مكتبه القاهرة", "سوق دمشق"),
        ("भारतीय रेलवे", "भारतीय रेल", "मुंबई बंदरगाह"),
    ],
)
def test_every_script_has_terms(texts):
    found = cosines(*texts)
    assert found[0, 1] > 0.25 > found[0, 2]


def test_two_blanks_are_not_similar():
    assert cosines("", " ", "fox")[0, 1] == 0
