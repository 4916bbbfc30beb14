"""What a matcher remembers of its tables beside their candidates, so that it can judge rows that come later."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from safetensors.numpy import load_file, save_file
from scipy import sparse

from sudowoodo.encoding.cells import Cells
from sudowoodo.encoding.search import DenseIndex, Lists
from sudowoodo.encoding.sparse_search import SparseIndex
from sudowoodo.matching.census import Census
from sudowoodo.matching.fields import Field
from sudowoodo.matching.records import Records
from sudowoodo.pairing.judged import Judged
from sudowoodo.pairing.scale import Scale
from sudowoodo.values.spelling import Spelling

_ARRAYS, _TEXTS, _NOTES = "memory.safetensors", "texts.parquet", "memory.json"


@dataclass(frozen=True)
class Memory:
    records: Records
    fields: Sequence[Field]
    value_types: Sequence[str]
    scale: Scale
    census: Census
    judged: Judged
    own_similarity: np.ndarray
    """See `Context`."""
    dense: Sequence[DenseIndex]
    """One for each table, as in `lexical`."""
    lexical: Sequence[SparseIndex]

    def save(self, folder: Path) -> None:
        groups = {"census": self.census.earlier, "judged": {"pairs": self.judged.pairs, **self.judged.scores}}
        groups["items"] = {"own_similarity": self.own_similarity}
        for side, (codes, dense, lexical) in enumerate(
            zip(self.records.cells.codes, self.dense, self.lexical, strict=True)
        ):
            groups[f"table {side}"] = {
                **{"codes": codes, "findable": dense.findable, **dense.lists._asdict()},
                **{"keys": lexical.keys.to_numpy(), "frequency": lexical.frequency},
                **{part: getattr(lexical.vectors, part) for part in ("data", "indices", "indptr")},
            }
        arrays = {f"{group}/{name}": array for group, named in groups.items() for name, array in named.items()}
        save_file({name: np.asarray(array, order="C") for name, array in arrays.items()}, folder / _ARRAYS)
        pq.write_table(pa.table({"text": self.records.cells.texts}), folder / _TEXTS, use_dictionary=False)
        spellings = [{name: asdict(spelling) for name, spelling in table.items()} for table in self.records.spellings]
        notes = {"spellings": spellings, "fields": self.fields, "value_types": self.value_types, "scale": self.scale}
        (folder / _NOTES).write_text(json.dumps(notes))

    @classmethod
    def load(cls, folder: Path, embeddings: np.ndarray) -> Memory:
        notes, groups = json.loads((folder / _NOTES).read_text()), dict[str, dict[str, np.ndarray]]()
        for path, array in load_file(folder / _ARRAYS).items():
            group, name = path.split("/")
            groups.setdefault(group, {})[name] = array
        spellings = [{name: Spelling.from_dict(one) for name, one in table.items()} for table in notes["spellings"]]
        tables = [groups[f"table {side}"] for side in range(len(spellings))]
        texts = pq.read_table(folder / _TEXTS)["text"].combine_chunks()
        records = Records(spellings, Cells(texts, [table["codes"] for table in tables]))
        dense = [
            DenseIndex(vectors, table["findable"], Lists(table["centres"], table["homes"]))
            for vectors, table in zip(np.split(embeddings, records.starts[1:]), tables, strict=True)
        ]
        fields, scores = [Field(*map(tuple, field)) for field in notes["fields"]], groups["judged"]
        census, judged = Census(groups["census"]), Judged(scores.pop("pairs"), scores)
        scale, own_similarity, lexical = (
            Scale(*notes["scale"]),
            groups["items"]["own_similarity"],
            [*map(_lexical, tables)],
        )
        return cls(records, fields, notes["value_types"], scale, census, judged, own_similarity, dense, lexical)


def _lexical(table: dict[str, np.ndarray]) -> SparseIndex:
    shape = (len(table["codes"]), len(table["keys"]))
    vectors = sparse.csr_array((table["data"], table["indices"], table["indptr"]), shape=shape)
    vectors.check_format()  # A project may come from someone else, and SciPy trusts its indices.
    return SparseIndex(vectors, pd.Index(table["keys"]), table["frequency"])
