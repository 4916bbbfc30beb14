"""Hold a file to the limits by a glance at its bytes, so that a refusal does not wait for the parser."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np

from sudowoodo.errors import InputError
from sudowoodo.tables import limits
from sudowoodo.tables.archive import DAMAGE

BLOCK_BYTES = limits.MAX_CELL_LENGTH  # So that whatever is too long crosses the end of a block.
GLANCE_BYTES = 4096

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})[0-9]+"[^>]*(?<!/)><[^/]')
_RELATION_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def count_lines(blocks: Iterable[bytes], separator: str) -> int:
    """Of delimited text, refusing a line or a quoted cell that is too long."""
    # A quote between a cell's start and other text can only be an opening one.
    edge = re.escape(separator.encode()) + rb"|\r|\n"
    opening = re.compile(rb'(?:%s)"(?!%s|\Z)' % (edge, edge))
    lines, unfinished, end = 0, 0, b""
    for block in _without_long_strings(blocks, b'""', opening):
        end = end or (b"\r" if b"\r" in block and b"\n" not in block else b"\n")
        first_end = block.find(end)
        if unfinished + (len(block) if first_end < 0 else first_end) > limits.MAX_CELL_LENGTH:
            raise InputError(f"line {lines + 1} is longer than the limit of {limits.MAX_CELL_LENGTH:,} bytes")
        unfinished = unfinished + len(block) if first_end < 0 else len(block) - block.rfind(end) - 1
        lines += _count(block, end)
    return lines + bool(unfinished)


def count_objects(blocks: Iterable[bytes]) -> int:
    """Of JSON, refusing a value that is too long."""
    return sum(_count(block, b"{") for block in _without_long_strings(blocks, rb"\"", re.compile(b'(?s)."')))


def _count(block: bytes, character: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


def _without_long_strings(blocks: Iterable[bytes], escaped: bytes, opening: re.Pattern[bytes]) -> Iterator[bytes]:
    """Pass the blocks on, unless an `opening` quote is too far from the next one that is not `escaped`."""
    length, held = None, b""  # The length is that of the string that is open, if one is.
    for block in blocks:
        yield block
        whole = held + block
        text = whole.rstrip(escaped)  # Neither the end of a block nor a glance may part an escaped quote.
        held = whole[len(text) - 1 :][-limits.MAX_CELL_LENGTH :]  # With the byte that tells an opening quote.
        if length is not None:
            length += len(_with_quote(text[:GLANCE_BYTES].rstrip(escaped), text, escaped).partition(b'"')[0]) - 1
            if length > limits.MAX_CELL_LENGTH:
                raise InputError(f"has a cell of over {limits.MAX_CELL_LENGTH:,} bytes, or an unclosed quote")
        tail = _with_quote(text[-GLANCE_BYTES:].lstrip(escaped), text, escaped)
        if (last := tail.rfind(b'"')) >= 0:
            length = len(tail) - last - 1 if last > 0 and opening.match(tail, last - 1) else None


def _with_quote(glance: bytes, text: bytes, escaped: bytes) -> bytes:
    """The glance if it has a quote that is not escaped, or else the whole text. Escaped quotes are masked."""
    masked = glance.replace(escaped, b"_")
    if b'"' in masked:
        return masked
    return text.replace(escaped, b"_") if b'"' in text else text


def sheet_widths(archive: ZipFile) -> dict[str, int]:
    """How many columns the first rows of each visible sheet span, in an .xlsx file. Empty sheets are left out."""
    try:
        relations = ElementTree.fromstring(_start(archive, "xl/_rels/workbook.xml.rels"))
        paths = {one.attrib["Id"]: PurePosixPath("/xl", one.attrib["Target"]) for one in relations}
        widths = {}
        for sheet in ElementTree.fromstring(_start(archive, "xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
            start = _start(archive, str(paths[sheet.attrib[_RELATION_ID]])[1:])
            columns = list(map(_column_number, set(_FILLED_CELL.findall(start))))
            if columns and sheet.get("state", "visible") == "visible":
                widths[sheet.attrib["name"]] = max(columns) - min(columns) + 1
    except (KeyError, ElementTree.ParseError, *DAMAGE):  # Another format, or a fault that the parser will name.
        return {}
    return widths


def _start(archive: ZipFile, member: str) -> bytes:
    with archive.open(member) as file:
        return file.read(BLOCK_BYTES)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
