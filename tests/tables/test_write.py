import errno
import io
import os
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sudowoodo import InputError
from sudowoodo.tables.read import read_numbered, read_table
from sudowoodo.tables.write import FORMATS, refuse_overwrite, replacing, table_bytes, write_table

AWKWARD = st.text(" ,;|\t\r\n\"'=+-@01.é김", max_size=6) | st.text(st.characters(categories=["L", "N", "P", "S"]))
TABLES = st.lists(st.tuples(st.just("row"), AWKWARD, AWKWARD), min_size=1, max_size=8).map(
    lambda rows: pd.DataFrame(rows, columns=["key", "a", "b"], dtype="str")
)
FORMULAS = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1", "'=1"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and file modes")


@pytest.mark.parametrize("file_format", FORMATS)
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(TABLES)
def test_any_table_comes_back_as_it_was_written(file_format, table):
    assert read_table(table_bytes(table, file_format, for_spreadsheet=False), f"a.{file_format}").equals(table)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(TABLES)
def test_a_guarded_sheet_comes_back_as_it_was_written(table):
    assert read_numbered(table_bytes(table)).reset_index(drop=True).equals(table)


def test_a_download_runs_no_formula_and_keeps_negative_numbers():
    harmless = ["-3.5", "-1,234.50", "+7", "-1e-5", "-", "a=b"]
    data = table_bytes(pd.DataFrame({"=header": FORMULAS + harmless, "n": -1.5}))
    assert data.startswith(b"\xef\xbb\xbf")
    assert read_table(data).to_dict("list") == {
        "'=header": [f"'{cell}" for cell in FORMULAS] + harmless,
        "n": ["-1.5"] * 12,
    }


def test_a_file_for_scripts_is_exact(tmp_path):
    write_table(pd.DataFrame({"a": ["=1+1", "00123"], "p": [0.5, None]}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == b"a,p\n=1+1,0.5\n00123,\n"


def test_a_workbook_holds_no_formula_or_link():
    cells = [*FORMULAS, "{=1+1}", "https://example.com", "00123"]
    data = table_bytes(pd.DataFrame({"=header": cells, "id": 1234567890123456789, "p": 0.25}), "xlsx")
    sheet = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet and "hyperlink" not in sheet and "<v>0.25</v>" in sheet
    assert read_table(data).to_dict("list") == {"=header": cells, "id": ["1234567890123456789"] * 9, "p": ["0.25"] * 9}


def test_what_a_worksheet_cannot_hold_is_refused_and_not_cut():
    with pytest.raises(InputError, match="column 'a' has a cell too long"):
        table_bytes(pd.DataFrame({"a": ["x" * 40_000]}), "xlsx")
    with pytest.raises(InputError, match="a worksheet holds 1,048,575 rows"):
        table_bytes(pd.DataFrame({"a": range(1_048_576)}), "xlsx")


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"end the name in one of \.csv"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / "out.xls")


@pytest.mark.parametrize(
    ("fault", "raised"), [(OSError(errno.ENOSPC, "full"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, fault, raised):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(raised), replacing(path) as temporary:
        temporary.write_text("half")
        raise fault
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"out.csv": "old"}


@posix_only
def test_replacing_keeps_a_link_and_a_private_mode(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    write_table(pd.DataFrame({"a": [1]}), link)
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "a\n1\n", 0o600)


@posix_only
def test_an_input_is_not_overwritten_under_any_name(tmp_path):
    source = tmp_path / "in.xlsx"
    source.touch()
    (tmp_path / "soft.xlsx").symlink_to(source)
    (tmp_path / "hard.xlsx").hardlink_to(source)
    for name in ("in.xlsx", "soft.xlsx", "hard.xlsx", f"../{tmp_path.name}/in.xlsx"):
        with pytest.raises(InputError, match="is one of the inputs"):
            refuse_overwrite([tmp_path / name], [None, f"{source}#sheet=Data"])


@pytest.mark.parametrize(
    ("names", "message"), [(["a.csv", "a.csv"], "two results"), (["."], "is a folder"), (["no/a.csv"], "no folder")]
)
def test_an_output_that_cannot_work_is_refused_before_the_work(tmp_path, names, message):
    with pytest.raises(InputError, match=message):
        refuse_overwrite([tmp_path / name for name in names], [])
