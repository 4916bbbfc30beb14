"""The split of the public data sets into folds, by source."""

import zlib
from pathlib import Path

FOLD_COUNT = 3


def assign_fold(data_set: Path) -> int:
    """Data sets made from the same records share the first word of their name, and so their fold."""
    return zlib.crc32(data_set.name.partition("-")[0].encode()) % FOLD_COUNT


def get_weights_file(directory: Path, data_set: Path) -> Path:
    """The weights that have not seen `data_set`."""
    return directory / f"{assign_fold(data_set)}.safetensors"
