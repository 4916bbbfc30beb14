import datetime as dt
import io
import zipfile
from decimal import Decimal

import pandas as pd
import pytest
from xlsxwriter import Workbook

from sudowoodo import InputError
from sudowoodo.tables.archive import zipped_files
from sudowoodo.tables.read import read_numbered, read_table, sheet_names
from sudowoodo.tables.text import as_text

PEOPLE = [["name", "age"], ["Ann", 41], ["Bo", 7]]


def workbook(corner=(0, 0), **sheets):
    file = io.BytesIO()
    with Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for offset, row in enumerate(rows):
                sheet.write_row(corner[0] + offset, corner[1], row)
            if name == "hidden":
                sheet.hide()
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_worksheet_cells_read_as_they_were_typed():
    values = ["00123", 1995, 0.1 + 0.2, True, dt.date(2020, 2, 3), dt.datetime(2020, 2, 3, 4, 5), "NA"]
    table = read_table(workbook(Data=[["key", "value"], *(["k", value] for value in values)]))
    assert table.value.tolist() == ["00123", "1995", "0.3", "true", "2020-02-03", "2020-02-03 04:05:00", "NA"]


def test_a_table_may_start_anywhere_under_a_title_and_keeps_its_row_numbers():
    table = read_numbered(workbook((2, 3), Data=[["Members"], [], *PEOPLE]))
    assert table.to_dict() == {"name": {6: "Ann", 7: "Bo"}, "age": {6: "41", 7: "7"}}


def test_notes_and_hidden_sheets_are_passed_over():
    data = workbook(Notes=[["Read me"], ["Ask Ann"]], Empty=[], Data=PEOPLE, hidden=[["a", "b"], [1, 2]])
    assert sheet_names(data) == ["Data"]
    assert read_table(data).name.tolist() == ["Ann", "Bo"]


def test_one_of_several_tables_must_be_chosen(tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(workbook(Old=PEOPLE, New=PEOPLE[:2]))
    with pytest.raises(InputError, match="has tables on sheets 'Old', 'New'; choose one"):
        read_table(path)
    with pytest.raises(InputError, match="has no sheet 'Newer'; its sheets are 'Old', 'New'"):
        read_table(path, sheet="Newer")
    assert len(read_table(f"{path}#sheet=New")) == 1


def test_content_counts_for_more_than_the_name():
    assert read_table(b"name\tage\nAnn\t41\n", "export.xls").age[0] == "41"
    assert read_table(workbook(Data=PEOPLE), "export.csv").age[0] == "41"


def test_typed_columns_lose_no_digit_in_a_frame_or_in_parquet():
    frame = pd.DataFrame(
        {
            "id": pd.array([1234567890123456789, None], dtype="Int64"),
            "year": [1995.0, None],
            "share": pd.array([0.1, 2.5], dtype="float32"),
            "price": [Decimal("1.50"), None],
            "day": pd.to_datetime(["2020-02-03", None]),
            "tags": [["a", "b"], []],
            "kind": pd.Categorical(["x", None]),
        },
        index=[8, 3],
    )
    rows = [["1234567890123456789", "1995", "0.1", "1.50", "2020-02-03", "a; b", "x"], ["", "", "2.5", "", "", "", ""]]
    assert as_text(frame).to_numpy().tolist() == rows
    assert read_table(frame.to_parquet()).to_numpy().tolist() == rows


def test_json_lines_keep_numbers_as_written_and_may_differ_in_keys():
    data = b'{"id": 1234567890123456789, "price": 1.50}\n\n{"id": 2, "price": null, "home": {"city": "York"}}\n'
    assert read_numbered(data, "a.jsonl").to_dict() == {
        "id": {1: "1234567890123456789", 3: "2"},
        "price": {1: "1.50", 3: ""},
        "home.city": {1: "", 3: "York"},
    }


@pytest.mark.parametrize("text", ['[\n {"a": 1},\n {"a": 2}\n]', '{"count": 2, "results": [{"a": 1}, {"a": 2}]}\n'])
def test_a_json_list_is_a_table(text):
    assert read_table(text.encode(), "a.json").to_dict("list") == {"a": ["1", "2"]}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", b'{"a": 1}\n{"a": ', "a.jsonl line 2 is not valid JSON"),
        ("a.jsonl", b'{"a": 1}\n7\n', "a.jsonl line 2 is not a JSON object"),
        ("a.jsonl", b'{"a": "cut \\ud83d"}', "a.jsonl has half of a character"),
        ("a.json", b"[" * 100_000, "a.json line 1 is nested too deeply"),
        ("a.xlsx", workbook(Data=PEOPLE)[:-200], "a.xlsx is not a"),
        ("a.xlsx", workbook(Data=[]), "a.xlsx is empty"),
        ("a.zip", zipped({"a.csv": "a,b"}), "a.zip is not a workbook"),
        ("a.parquet", pd.DataFrame({"a": [1]}).to_parquet()[:-20], "a.parquet is not a whole Parquet file"),
        ("a.xls", b"<html><table><tr><td>a,b</td></tr></table></html>", "a.xls is a web page or XML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_cause(name, data, message):
    with pytest.raises(InputError, match=message):
        read_table(data, name)


def test_a_zip_gives_its_visible_files():
    data = zipped({"a/b.csv": "1", "a\\c.csv": "2", "__MACOSX/a/._b.csv": "", ".DS_Store": "", "d/": ""})
    assert dict(zipped_files(data, "tables.zip")) == {"a/b.csv": b"1", "a/c.csv": b"2"}


@pytest.mark.parametrize("name", ["../a.csv", "a/../../b.csv", "/tmp/a.csv", "..\\a.csv", "C:\\a.csv", "a/C:b.csv"])
def test_no_name_in_a_zip_points_outside_it(name):
    with pytest.raises(InputError, match="points outside it"):
        list(zipped_files(zipped({name: "1"}), "tables.zip"))
