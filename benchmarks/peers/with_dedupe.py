"""dedupe on one set. Runs in the peers' environment: with_dedupe.py SET_FOLDER OUT.csv LABELS

It cannot work without labels, so its own questions are answered from the truth. With 0 labels it stops at the first.
The variables for products follow the record linkage example in dedupe's documentation, which uses that very data.
"""

import os
import random
import sys
from pathlib import Path
from typing import Any

import dedupe
import numpy as np
import pandas as pd
from dedupe.variables import Exact, Price, ShortString, String, Text

Records = dict[str, dict[str, Any]]


def read(path: Path) -> Records:
    table = pd.read_csv(path, dtype=str, index_col="id")
    for name in table:
        text = table[name].str.lower().str.replace(r"[-',]", "", regex=True).str.replace(r"[/:\s]+", " ", regex=True)
        table[name] = pd.to_numeric(text) if name == "price" else text.str.strip().replace("", None)
    rows = table.astype(object).where(table.notna(), None).to_dict("index")
    return {id: {**row, "id": id} for id, row in rows.items()}


def variables(name: str, tables: list[Records]) -> list[Any]:
    def text(column: str, corpus: str, has_missing: bool = False) -> Any:
        documents = [row[corpus] for table in tables for row in table.values() if row[corpus]]
        return Text(column, corpus=documents, has_missing=has_missing)

    if name == "abt-buy":
        described = text("description", "description", has_missing=True)
        return [String("name"), text("name", "description"), described, Price("price", has_missing=True)]
    if name == "dblp-acm":
        return [String("title"), text("authors", "authors", has_missing=True), Exact("year", has_missing=True)]
    short = ("first_name", "surname", "dob", "birth_place", "postcode_fake")
    return [*(ShortString(column, has_missing=True) for column in short), Exact("occupation", has_missing=True)]


def main(folder: Path, out: Path, labels: int) -> None:
    random.seed(0)
    np.random.seed(0)
    linking = folder.parent.name == "link"
    tables = [read(folder / f"{name}.csv") for name in (["left", "right"] if linking else ["records"])]
    kind = dedupe.RecordLink if linking else dedupe.Dedupe
    learner = kind(variables(folder.name, tables), num_cores=len(os.sched_getaffinity(0)), in_memory=True)
    learner.prepare_training(*tables)
    if not labels:
        pd.DataFrame(learner.uncertain_pairs()[0]).to_csv(out)
        return
    truth = pd.read_csv(folder / ("matches.csv" if linking else "clusters.csv"), dtype=str)
    known = set(truth.itertuples(index=False, name=None)) if linking else dict(truth.to_numpy())
    for _ in range(labels):
        pair = learner.uncertain_pairs()[0]
        one, other = (row["id"] for row in pair)
        match = (one, other) in known if linking else known[one] == known[other]
        learner.mark_pairs({"match": [pair] * match, "distinct": [pair] * (not match)})
    learner.train()
    if linking:
        pd.DataFrame([pair for pair, _ in learner.join(*tables, 0)], columns=["left_id", "right_id"]).to_csv(out)
    else:
        members = [(id, cluster) for cluster, (ids, _) in enumerate(learner.partition(*tables)) for id in ids]
        pd.DataFrame(members, columns=["id", "cluster"]).to_csv(out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
