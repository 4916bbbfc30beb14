import csv
import io
import json
import zipfile
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from sudowoodo import InputError
from sudowoodo.tables import limits, screening
from sudowoodo.tables.archive import zipped_files
from sudowoodo.tables.read import read_table
from sudowoodo.tables.write import FORMATS, table_bytes

TABLE = pd.DataFrame({"name": ["Ann", "Bo", "Cy", "Di"], "city": ["York", "Hull", "Bath", "Ely"], "pet": "cat"})


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize(("limit", "size"), [("MAX_ROWS", 4), ("MAX_COLUMNS", 3), ("MAX_CELLS", 12)])
def test_a_table_is_read_at_a_limit_and_refused_past_it(monkeypatch, file_format, limit, size):
    data, name = table_bytes(TABLE, file_format), f"a.{file_format}"
    monkeypatch.setattr(limits, limit, size)
    assert read_table(data, name).equals(TABLE)
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(InputError, match=f"{name} has {size} .*; the limit is {size - 1}"):
        read_table(data, name)


def test_a_long_file_is_refused_before_it_is_decoded():
    with pytest.raises(InputError, match="has 5,000,001 rows"):
        read_table(b"\xff,name\n" * 5_000_002, encoding="utf-8")


@pytest.mark.parametrize("file_format", ["parquet", "jsonl"])
def test_other_formats_are_not_taken_for_long_lines(monkeypatch, file_format):
    monkeypatch.setattr("sudowoodo.tables.read.SLOW_TO_PARSE_BYTES", 0)
    wide = pd.DataFrame({"a": ["x" * 600_000], "b": ["y" * 600_000]})
    assert read_table(table_bytes(wide, file_format)).equals(wide)


LONG_CELL = 'a ""line"",\n' * 120_000
RECORD = '{"id": "1", "home": {"town": "York"}, "says": "\\"hi\\""}'


@pytest.fixture
def unparsed(monkeypatch):
    """Every file is screened, and none gets as far as a parser."""

    def parse(*_):
        raise NotImplementedError

    monkeypatch.setattr("sudowoodo.tables.read.SLOW_TO_PARSE_BYTES", 0)
    monkeypatch.setattr("sudowoodo.tables.read._as_utf8", parse)
    monkeypatch.setattr(limits, "MAX_ROWS", 200_000)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "id,name\n" + "1,Ann\n" * 200_001, "200,001 rows"),
        (lambda: f'id,name\n1,"Ann"\n2,"{LONG_CELL}"\n', "cell of over"),
        (lambda: f"{RECORD}\n" * 200_001, "200,001 rows"),
        (lambda: '{"rows": [' + ",".join([RECORD] * 200_001) + "]}", "200,001 rows"),
        (lambda: json.dumps([dict.fromkeys(range(2001))] * 3), "2,001 columns"),
        (lambda: RECORD + json.dumps({"id": '"quoted" ' * 200_000}), "cell of over"),
    ],
)
def test_text_past_a_limit_is_refused_before_it_is_parsed(unparsed, encoding, make, message):
    with pytest.raises(InputError, match=message):
        read_table(make().encode(encoding))


@pytest.mark.parametrize("first", ['5" disk', '"ends with a comma,"', '"ends a line\n"', '""', '"a ""b"""'])
def test_a_long_stretch_without_quotes_is_no_long_cell(unparsed, first):
    with pytest.raises(NotImplementedError):
        read_table((f"id,name\n1,{first}\n" + "2,Ann Quillon\n" * 199_000).encode())


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('a,"\n', max_size=12), max_size=8), st.integers(0, 60), st.integers(1, 40))
def test_wherever_blocks_end_only_a_long_cell_is_refused(cells, repeats, glance):
    text = io.StringIO()
    rows = [["id"], *([cell] for cell in cells), ["a" + 'a"\n' * repeats], *[["plain"]] * 20]
    csv.writer(text, lineterminator="\n").writerows(rows)
    data, limit = text.getvalue().encode(), 60
    blocks = [data[start : start + limit] for start in range(0, len(data), limit)]
    with patch.object(limits, "MAX_CELL_LENGTH", limit), patch.object(screening, "GLANCE_BYTES", glance):
        if 1 + 3 * repeats <= limit:
            assert screening.count_lines(blocks, ",") == data.count(b"\n")
        elif repeats > 25:
            with pytest.raises(InputError):
                screening.count_lines(blocks, ",")


def test_a_wide_sheet_is_refused_before_it_is_loaded_and_bars_no_other(monkeypatch):
    file = io.BytesIO()
    with Workbook(file) as book:
        book.add_worksheet("wide").write_row("C1", range(2001))
        narrow = book.add_worksheet("narrow")
        narrow.write_column("A1", ["id", "1"])
        narrow.write_blank("XFD1", None, book.add_format({"bold": True}))
    assert read_table(file.getvalue(), sheet="narrow").id.tolist() == ["1"]
    monkeypatch.setattr("sudowoodo.tables.workbook.CalamineWorkbook", None)
    with pytest.raises(InputError, match="2,001 columns"):
        read_table(file.getvalue(), sheet="wide")


def test_a_large_file_is_refused_by_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5)
    (tmp_path / "a.csv").write_bytes(b"a,b\n1,2\n")
    for source in (tmp_path / "a.csv", b"a,b\n1,2\n"):
        with pytest.raises(InputError, match="has 8 bytes; the limit is 5"):
            read_table(source)


@pytest.mark.parametrize("file_format", ["csv", "parquet", "jsonl"])
@pytest.mark.parametrize("piece", ["word ", "line\n"])
def test_a_long_cell_is_read_and_an_endless_one_refused(file_format, piece):
    def read(repeats):
        return read_table(
            table_bytes(TABLE.assign(pet=["cat", piece * repeats, "", ""]), file_format), f"a.{file_format}"
        )

    assert read(100_000).pet[1] == piece * 100_000
    with pytest.raises(InputError, match="1,000,000"):
        read(200_001)


def test_packed_files_are_refused_by_their_unpacked_size(monkeypatch):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "a\n" * 1000)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1999)
    with pytest.raises(InputError, match=r"a\.zip has 2,000 bytes when unpacked"):
        next(zipped_files(file.getvalue(), "a.zip"))
    with pytest.raises(InputError, match="bytes when unpacked"):
        read_table(table_bytes(TABLE, "xlsx"))
    with pytest.raises(InputError, match="bytes when unpacked"):  # Parquet stores a repeated value once.
        read_table(table_bytes(pd.DataFrame({"a": ["x" * 100] * 20}), "parquet"))


def test_a_stray_cell_in_the_far_corner_of_a_sheet_does_not_exhaust_memory():
    file = io.BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "name")
        sheet.write("BXX1048576", "stray")
    with pytest.raises(InputError, match="limit"):
        read_table(file.getvalue())
