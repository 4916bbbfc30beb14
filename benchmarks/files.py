"""Time reading and writing, and the refusal of input past each limit.

    python -m benchmarks.files [--rows 1000000]

Each case runs in its own process with its data capped at 4 GiB (Linux). Seconds leave out Python's start.
Needs about 2 GB of temporary disk space.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from xlsxwriter import Workbook

from sample_data.make_customers import customers
from sudowoodo import InputError
from sudowoodo.tables import limits
from sudowoodo.tables.archive import zipped_files
from sudowoodo.tables.read import read_table
from sudowoodo.tables.write import FORMATS, write_table
from sudowoodo.values.spelling import canonical

MEMORY_CAP = 4 * 2**30
WORKBOOK_ROWS, WIDE_WORKBOOK_ROWS = 100_000, 500
ROW = b"C0001,Richard,Melini,richard.melini@example.com,204 Jan Hill Road,Barport,57812,some remarks\n"
RECORD = (
    b'{"id": "C0001", "name": "Richard Melini", "email": "richard.melini@example.com", "home": {"city": "Barport"}}'
)


def oversized(folder: Path) -> Iterator[tuple[str, Path]]:
    """Write one file past each limit. Where the place matters, the excess comes last."""
    text, parquet = folder / "a.csv", folder / "a.parquet"
    with text.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    yield "file size", text
    text.write_bytes(ROW * (limits.MAX_ROWS + 2))
    yield "rows, CSV of 465 MB", text
    text.write_bytes(ROW * (limits.MAX_FILE_BYTES // len(ROW)))
    yield "rows, CSV of 1 GB", text
    text.write_bytes(ROW * (limits.MAX_ROWS - 1) + b"x" * 2 * limits.MAX_CELL_LENGTH)
    yield "cell length, last row of 465 MB", text
    text.write_bytes((b"a," * limits.MAX_COLUMNS + b"a\n") * 10_000)
    yield "columns", text
    text.write_bytes((b"a," * 99 + b"a\n") * (limits.MAX_CELLS // 100 + 2))
    yield "cells", text
    text.write_bytes(ROW * (limits.MAX_ROWS // 2) + b'a,"' + b'a ""line""\n' * limits.MAX_CELL_LENGTH + b'"')
    yield "cell of many lines, last of 245 MB", text
    text.write_bytes(ROW.decode().encode("utf-16-le") * (limits.MAX_ROWS + 2))
    yield "rows, UTF-16 of 930 MB", text
    json = folder / "a.json"
    json.write_bytes(b'{"rows": [' + (RECORD + b",") * limits.MAX_ROWS + RECORD + b"]}")
    yield "rows, JSON list of 550 MB", json
    json.write_bytes((RECORD + b"\n") * (limits.MAX_ROWS - 1) + b'{"id": "%s"}' % (b"x" * 2 * limits.MAX_CELL_LENGTH))
    yield "cell length, last of JSON Lines", json
    json.write_bytes(b"{%s}\n" % b",".join(b'"%d":0' % key for key in range(limits.MAX_COLUMNS + 1)) * 10_000)
    yield "columns, JSON Lines", json
    pq.write_table(pa.table({"a": pa.repeat(0, limits.MAX_ROWS + 1)}), parquet)
    yield "rows, Parquet", parquet
    repeated = pa.DictionaryArray.from_arrays(pa.repeat(0, 100_000), ["x" * 100_000])
    pq.write_table(pa.table({"a": repeated}), parquet, store_schema=False)
    yield "unpacked size, Parquet", parquet
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.csv", bytes(limits.MAX_UNPACKED_BYTES + 1))
    yield "unpacked size, zip", folder / "a.zip"
    with Workbook(folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "name")
        sheet.write("BXX1048576", "stray")
    yield "cells, workbook", folder / "a.xlsx"
    with Workbook(folder / "a.xlsx", {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for row in range(WIDE_WORKBOOK_ROWS):
            sheet.write_row(row, 0, range(limits.MAX_COLUMNS + 1))
    yield "columns, workbook", folder / "a.xlsx"


def read(path: Path) -> str:
    try:
        if path.suffix == ".zip":
            return f"{len(list(zipped_files(path, path.name))):,} files"
        return f"{len(read_table(path, path.name)):,} rows"
    except InputError as error:
        return str(error)


def respell(path: Path) -> str:
    return " ".join(canonical(column)[0] for _, column in read_table(path).items())


def report(title: str, work: Callable[[Path], str], path: Path) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    start = time.perf_counter()
    outcome = work(path)
    seconds, status = time.perf_counter() - start, Path("/proc/self/status").read_text()
    peak = int(status.split("VmHWM:")[1].split()[0]) // 1024
    print(f"{title:<36}{seconds:6.2f} s {peak:6,} MB  {outcome}", flush=True)


def measure(title: str, work: Callable[[Path], str], path: Path) -> None:
    process = multiprocessing.get_context("spawn").Process(target=report, args=(title, work, path))
    process.start()
    process.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    records, _ = customers(parser.parse_args().rows)
    with tempfile.TemporaryDirectory() as scratch:
        for file_format in FORMATS:
            path, start = Path(scratch, f"records.{file_format}"), time.perf_counter()
            write_table(records.head(WORKBOOK_ROWS) if file_format == "xlsx" else records, path)
            print(f"{'write ' + file_format:<36}{time.perf_counter() - start:6.2f} s", flush=True)
            measure(f"read {file_format}", read, path)
        measure("read csv, respell every column", respell, Path(scratch, "records.csv"))
        for title, path in oversized(Path(scratch)):
            measure(title, read, path)


if __name__ == "__main__":
    main()
