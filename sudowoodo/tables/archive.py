"""Zip files, read in memory and within limits."""

import io
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from sudowoodo.errors import InputError
from sudowoodo.tables import limits

DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError)  # RuntimeError: a password or a rare method.


def open_zip(source: Path | bytes) -> ZipFile:
    """Open a zip whose stated sizes are within the limits. `zipfile` never unpacks more than a stated size."""
    try:
        archive = ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except BadZipFile, NotImplementedError, UnicodeDecodeError:
        raise InputError("is not a whole zip file") from None
    try:
        limits.refuse_above(limits.MAX_FILES_IN_ZIP, len(archive.filelist), "files")
        unpacked = sum(member.file_size for member in archive.filelist)
        limits.refuse_above(limits.MAX_UNPACKED_BYTES, unpacked, "bytes when unpacked")
    except InputError:
        archive.close()
        raise
    return archive


def zipped_files(source: Path | bytes, name: str) -> Iterator[tuple[str, bytes]]:
    """The path and content of each file in a zip, less hidden ones. Every path is relative and leads only down."""
    try:
        with open_zip(source) as archive:
            for member in archive.filelist:
                path = PurePosixPath(member.filename.replace("\\", "/"))
                if path.is_absolute() or any(part == ".." or PureWindowsPath(part).drive for part in path.parts):
                    raise InputError(f"holds {member.filename!r}, which points outside it")
                if not member.is_dir() and not any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts):
                    with archive.open(member) as file:
                        yield str(path), file.read(member.file_size)
    except InputError as error:
        raise InputError(f"{name} {error}") from None
    except DAMAGE as error:
        raise InputError(f"{name} cannot be unpacked ({error})") from None
