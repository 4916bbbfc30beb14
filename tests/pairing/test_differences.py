import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from sudowoodo.pairing.differences import marked, side_by_side


def marks(spans):
    return spans and [span.text for span in spans if span.differs]


@settings(derandomize=True)
@given(st.text(), st.text())
def test_marking_never_changes_the_text_and_a_text_never_differs_from_itself(text, other):
    assert "".join(span.text for span in marked(text, other)) == text
    assert not marks(marked(text, text))


def test_a_number_that_is_nearly_the_same_is_marked_whole():
    assert marks(marked("SSD 2560 GB", "ssd 256 gb")) == ["2560"]
    assert marks(marked("삼성 갤럭시 24", "애플 아이폰 24")) == ["삼성 갤럭시"]


def test_fields_line_up_columns_of_different_names():
    left = pd.Series({"first": "Ada", "last": "Byron", "born": "10 Dec 1815", "code": "AB-1234", "note": ""})
    right = pd.Series({"name": "Ada King ab1234", "born": "1815-12-10", "code": "none", "note": "", "city": "London"})
    rows = side_by_side(left, right, [(["first", "last"], ["name"])])
    assert [(row.name, marks(row.left), marks(row.right)) for row in rows] == [
        ("first + last / name", ["Byron"], ["King"]),
        ("born", [], []),
        ("code", [], ["none"]),
        ("city", None, []),
    ]
