"""Correction F1 and candidate coverage on each folder that holds a dirty.csv and a clean.csv.

python benchmarks/repair_accuracy.py DATA/repair [--seeds 3]
"""

import argparse
from pathlib import Path

import pandas as pd

from sudowoodo import Repairer, read_table

EXAMPLES = 20
ROWS_AT_ONCE = 10


def scores(repairer: Repairer, clean: pd.DataFrame) -> dict[str, float]:
    """In percent, over the rows that were not given as examples."""
    candidates = repairer.candidates()
    right = clean.to_numpy()[candidates.row - 1, clean.columns.get_indexer(candidates.column)] == candidates.new
    dirty, clean, out = (
        table.drop(repairer.checked_rows - 1) for table in (repairer.table, clean, repairer.repaired())
    )
    hits, changed, wrong = (
        mask.sum(axis=None) for mask in ((out != dirty) & (out == clean), out != dirty, dirty != clean)
    )
    return {
        "F1": 200 * hits / (changed + wrong),
        "precision": 100 * hits / max(changed, 1),
        "recall": 100 * hits / wrong,
        "coverage": 100 * right.sum() / wrong,
    }


def measure(folder: Path, seeds: int) -> dict[str, float]:
    dirty, clean = (read_table(folder / f"{name}.csv", every_row=True) for name in ("dirty", "clean"))
    answers, repairer = clean.assign(_row=clean.index + 1), Repairer(dirty)
    untaught, no_labels = scores(repairer, clean), repairer.labels
    for _ in range(EXAMPLES // ROWS_AT_ONCE):
        repairer.teach(answers.iloc[repairer.questions(ROWS_AT_ONCE)._row - 1])
    asked, drawn = scores(repairer, clean), []
    for seed in range(seeds):
        repairer.labels = no_labels
        drawn.append(scores(repairer.teach(answers.sample(EXAMPLES, random_state=seed)), clean))
    return {
        **pd.DataFrame(drawn).mean().round(1).to_dict(),
        "F1, rows asked for": round(asked["F1"], 1),
        "F1, no examples": round(untaught["F1"], 1),
        "% of clean changed": round(100 * len(Repairer(clean).changes()) / clean.size, 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    folders = sorted(path.parent for path in args.data.glob("*/dirty.csv"))
    print(pd.DataFrame({folder.name: measure(folder, args.seeds) for folder in folders}).T.to_string())


if __name__ == "__main__":
    main()
