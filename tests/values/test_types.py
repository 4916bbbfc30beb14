import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sudowoodo.values.contacts import normalize_contacts
from sudowoodo.values.identifiers import find_id_columns, is_shared_key
from sudowoodo.values.missing import blank_missing_values
from sudowoodo.values.text import fold
from sudowoodo.values.types import detect_value_type

NUMBERS = [str(number) for number in range(1, 31)]


@pytest.mark.parametrize(
    ("texts", "kind", "expected"),
    [
        (["2020-01-05"], "date", "date"),
        (["12", "-3.5"], "number", "number"),
        (["51.50735", "0", "0", "-0.12776"], "number", "coordinate"),
        (["2079460958", ""], "text", "phone"),
        (["ada@example.org"], "text", "email"),
        (["kx-100", "ab12"], "text", "code"),
        (["robert", "peggy", "zuleika"], "text", "given_name"),
        (["robert quist", "mei okafor"], "text", "full_name"),
        (["acme holdings"], "text", "name"),
        (["12 elm road", "flat 3, 9 mill lane"], "text", "address"),
        (["a long title with many words"], "text", "text"),
    ],
)
def test_value_type_is_detected(texts, kind, expected):
    assert detect_value_type(pa.array(texts), [kind]) == expected


@pytest.mark.parametrize(
    "text", ["0", "0.0", "999", "10000000", "1900-01-02", "nonesuch@example.org", "noel@example.org", "x"]
)
def test_real_values_are_not_placeholders(text):
    assert blank_missing_values(pa.array([text])).to_pylist() == [text]


@settings(derandomize=True, max_examples=50)
@given(st.from_regex(r"[2-9][0-9]{9}", fullmatch=True))
def test_spellings_of_a_phone_number_are_equal(digits):
    forms = ["{}-{}-{}", "({}) {}-{}", "+1 {} {} {}", "1-{}-{}-{}", "{}.{}.{}", "+44 (0){} {}{}", "0{} {} {}"]
    texts = pa.array([form.format(digits[:3], digits[3:6], digits[6:]) for form in forms])
    assert set(normalize_contacts(texts).to_pylist()) == {digits}


@settings(derandomize=True, max_examples=100)
@given(
    st.text(
        st.characters(min_codepoint=0x20, max_codepoint=0x17F, categories=["Lu", "Ll"]).filter(
            lambda letter: letter not in "µŉĿŀ"
        )
    )
)
def test_latin_letters_fold_to_lower_case_ascii(text):
    (folded,) = fold(pd.Series([text], dtype=str))
    assert folded.isascii() and folded == folded.lower() and len(folded) >= len(text)


@pytest.mark.parametrize(
    ("header", "values", "is_id"),
    [
        ("line", NUMBERS, True),
        ("ref", [f"A-{number}" for number in NUMBERS], True),
        ("customerId", ["x", "y"], True),
        ("paid", ["x", "y"], False),
        ("id", ["x", "x"], False),
        ("unit", [f"Flat {number}" for number in NUMBERS], False),
        ("amount", [f"{number}00" for number in NUMBERS], False),
    ],
)
def test_id_columns_are_found(header, values, is_id):
    assert find_id_columns(pd.DataFrame({header: values})) == [header] * is_id


def test_only_ids_that_are_no_counters_are_shared_keys():
    counter = pd.Series(NUMBERS)
    assert is_shared_key(counter + "4711", [counter[10:] + "4711"])
    assert not is_shared_key(counter, [counter]) and not is_shared_key(counter + "4711", [counter + "0815"])
