"""Tables in and out of the browser: an upload with its reading options, a preview, and downloads."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sudowoodo.tables.profile import profile
from sudowoodo.tables.read import SUFFIXES, read_table, sheet_names
from sudowoodo.tables.write import EXCEL_ROWS, table_bytes
from sudowoodo.ui import notices
from sudowoodo.ui.text import counted, plain

FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030", "euc-kr"]
AUTOMATIC: dict[str, Any] = {"placeholder": "Automatic"}
PREVIEW_ROWS = 100
PREVIEW_HEIGHT = 215


class Upload(NamedTuple):
    """`version` differs whenever the table does, and so can stand for it as the key of a cache."""

    table: pd.DataFrame
    name: str
    version: str


def upload_table(label: str, key: str, every_row: bool = False) -> Upload | None:
    """None until there is a file that can be read. What is wrong with one is shown beside the options that mend it."""
    file = st.file_uploader(label, type=list(SUFFIXES), key=key)
    if not file:
        return None
    key = f"{key}-{file.file_id}"
    with notices.errors():
        sheets = _sheets(file.file_id, file)
        sheet = st.selectbox("Sheet", sheets, key=f"{key}-sheet") if len(sheets) > 1 else None
        with st.expander("Does it look wrong? Set how the file is read", type="compact"):
            settings = {"sheet": sheet, "every_row": every_row, **_reading_options(key)}
        version = f"{file.file_id} {settings}"
        return Upload(_read(version, file, settings), file.name, version)
    return None


def preview(table: pd.DataFrame, version: str) -> None:
    """The first rows, and a profile of each column."""
    rows, columns = st.tabs(
        [counted(len(table), "row"), counted(table.shape[1], "column")], key=f"preview-{version}", on_change="rerun"
    )
    rows.dataframe(table.head(PREVIEW_ROWS), hide_index=True, height=PREVIEW_HEIGHT)
    if columns.open:
        described = _profile(version, table)
        filled = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, width=90)
        shown = described.drop(columns="note")
        columns.dataframe(shown, hide_index=True, height=PREVIEW_HEIGHT, column_config={"filled": filled})
        for column, note in described.loc[described.note != "", ["column", "note"]].itertuples(index=False):
            columns.caption(plain(f"{column}: {note}"))


def download(
    make: Callable[[], pd.DataFrame], name: str, on_download: Callable[[], object] = lambda: None, rows: int = 0
) -> None:
    """A button for each format. The table is made only when one is pressed. `rows` rules out a format too small."""

    def content(file_format: str) -> bytes:
        data = table_bytes(make(), file_format)
        on_download()
        return data

    with st.container(horizontal=True):
        for file_format, title in FORMATS.items():
            too_long = file_format == "xlsx" and rows > EXCEL_ROWS
            st.download_button(
                title,
                partial(content, file_format),
                f"{name}.{file_format}",
                key=f"download-{name}-{file_format}",
                on_click="ignore",  # A rerun clears Streamlit's queue, and with it at times the reply with the file.
                icon=":material/download:",
                disabled=too_long,
                help="Too many rows for a worksheet." if too_long else None,
            )


def _reading_options(key: str) -> dict:
    with st.container(horizontal=True):
        return {
            "separator": st.selectbox(
                "Separator", SEPARATORS, None, SEPARATORS.__getitem__, f"{key}-separator", **AUTOMATIC
            ),
            "encoding": st.selectbox(
                "Encoding", ENCODINGS, None, key=f"{key}-encoding", accept_new_options=True, **AUTOMATIC
            ),
            "header_row": st.number_input(
                "Header line", 0, value=None, key=f"{key}-header", help="0 if there is no header.", **AUTOMATIC
            ),
        }


@st.cache_resource(max_entries=4, scope="session", show_spinner="Reading the file")
def _read(version: str, _file: UploadedFile, _settings: dict) -> pd.DataFrame:
    return read_table(_file.getvalue(), _file.name, **_settings)


@st.cache_data(max_entries=8, show_spinner=False)
def _sheets(file_id: str, _file: UploadedFile) -> list[str]:
    return sheet_names(_file.getvalue(), _file.name)


@st.cache_data(max_entries=8, show_spinner="Looking at the columns")
def _profile(version: str, _table: pd.DataFrame) -> pd.DataFrame:
    return profile(_table)
