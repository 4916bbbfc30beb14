import io
import zipfile

import pandas as pd
import pytest

from sudowoodo import InputError
from sudowoodo.columns import settings
from sudowoodo.columns.samples import SAMPLE_SIZE, header_words
from sudowoodo.columns.sources import read_collection

TOWNS = "town,zip\nLeeds,00123\nYork,04567\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_folder_gives_its_files_zips_and_sheets_but_nothing_hidden(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "drive/old").mkdir(parents=True)
    for name in ("drive/a.csv", "drive/old/a.csv", "drive/.trash.csv", "drive/notes.docx"):
        (tmp_path / name).write_text(TOWNS)
    (tmp_path / "drive/more.zip").write_bytes(zipped({"in/b.csv": TOWNS, "__MACOSX/b.csv": "x", "logo.png": "x"}))
    with pd.ExcelWriter("drive/book.xlsx", engine="xlsxwriter") as book:
        for sheet in ("North", "South"):
            pd.DataFrame({"town": ["Leeds", "York"]}).to_excel(book, sheet_name=sheet, index=False)
    columns, skipped = read_collection(["drive", "drive/a.csv"])
    assert skipped == []
    assert columns.table.unique().tolist() == [
        *("drive/a.csv", "drive/book.xlsx#sheet=North", "drive/book.xlsx#sheet=South"),
        *("in/b.csv", "drive/old/a.csv"),
    ]
    assert sorted(columns["values"]["in/b.csv:zip"]) == ["00123", "04567"]
    assert read_collection("drive/book.xlsx#sheet=South").columns.index.tolist() == ["drive/book.xlsx#sheet=South:town"]


def test_unreadable_files_are_named_and_the_rest_go_on():
    files = {"ragged.csv": "a,b\n1,2\n3,4\n5,6,7\n", "good.csv": TOWNS, "inner.zip": zipped({"c.csv": TOWNS})}
    columns, skipped = read_collection([("all.zip", zipped(files)), ("cut.zip", b"PK\x03\x04")])
    assert columns.table.unique().tolist() == ["good.csv"]
    assert [line.split()[0] for line in skipped] == ["ragged.csv", "inner.zip", "cut.zip"]


def test_tables_of_one_name_are_all_kept():
    archive, plain = zipped({"t.csv": TOWNS}), ("t.csv", TOWNS.encode())
    columns, _ = read_collection([("a.zip", archive), ("b.zip", archive), plain])
    assert columns.table.unique().tolist() == ["t.csv", "b.zip/t.csv", "t (2).csv"]


def test_nothing_to_read_is_an_error_that_says_why(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_collection(tmp_path / "missing")
    with pytest.raises(InputError, match=r"no table could be read; tables end in \.csv"):
        read_collection(tmp_path)
    with pytest.raises(InputError, match=r"no table could be read: cut\.zip"):
        read_collection([("cut.zip", b"PK")])


def test_too_many_columns_are_refused(monkeypatch):
    monkeypatch.setattr(settings, "MOST_COLUMNS", 3)
    with pytest.raises(InputError, match="more than 3 columns"):
        read_collection([("a.csv", TOWNS.encode()), ("b.csv", TOWNS.encode())])


def test_a_sample_ignores_the_order_of_rows_and_keeps_common_values_common():
    table = pd.DataFrame({"x": ["common"] * 750 + [f"rare {n}" for n in range(250)] + [" "] * 100})
    columns, _ = read_collection({"a": table, "b": table.sample(frac=1, random_state=0)})
    first, second = columns["values"]
    assert first == second
    assert first.count("common") == SAMPLE_SIZE * 3 // 4
    assert columns.loc["a:x", ["rows", "filled", "distinct"]].tolist() == [1100, 1000, 251]


@pytest.mark.parametrize("headers", [["c0"], ["A", "B"], ["Column 1", "Unnamed: 1"], ["0", "1"], ["attr_1", "attr_2"]])
def test_headers_that_only_count_columns_are_no_evidence(headers):
    assert header_words(headers) == [""] * len(headers)


def test_headers_in_any_script_are_kept():
    assert header_words(["都市", "名", "address 1", "Город"]) == ["都市", "名", "address 1", "город"]


def test_a_table_is_kept_when_its_first_row_may_or_may_not_be_a_header():
    collection = read_collection([("people.csv", b"Ann Lee,Ely\nBo Roe,Hull\nCy Poe,York\nDi Moe,Bath\n")])
    assert len(collection.columns) == 2 and not collection.skipped
