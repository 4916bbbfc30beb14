"""How often the audit's 90% intervals hold the truth, when an oracle answers its questions.

    python -m benchmarks.audit DATASETS [--labels 0 50] [--draws 200] [--projects DIR]

Recall is that among the audited pairs, which is all that an audit claims to see.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from sudowoodo.pairing.audit import DEFAULT_SIZE, Audit, audited_pairs
from sudowoodo.pairing.ids import PAIR
from sudowoodo.project.matching import MatchingProject
from sudowoodo.tables.read import read_table

QUESTIONS_PER_ROUND = 10

Oracle = Callable[[pd.DataFrame], np.ndarray]


def new_project(data: Path, projects: Path) -> MatchingProject:
    project = MatchingProject.at(projects / data.name)
    files = [file for name in ("left", "right", "records") if (file := data / f"{name}.csv").exists()]
    project.keep_tables(*map(read_table, files), id_column="id", sources=(files[0].name, files[-1].name))
    return project


def oracle(data: Path) -> Oracle:
    if (data / "matches.csv").exists():
        matches = pd.MultiIndex.from_frame(read_table(data / "matches.csv"))
        return lambda pairs: pd.MultiIndex.from_frame(pairs[PAIR]).isin(matches)
    cluster = read_table(data / "clusters.csv").set_index("id").cluster
    return lambda pairs: pairs.left_id.map(cluster).to_numpy() == pairs.right_id.map(cluster).to_numpy()


def simulate(pairs: pd.DataFrame, is_match: Oracle, size: int, draws: int) -> dict[str, float]:
    """In percent: each true figure, the share of intervals that hold it, and their median width."""
    pairs = pairs.assign(label=is_match(pairs).astype(int))
    right = pairs.label[pairs.match].sum()
    truth = {"precision": right / pairs.match.sum(), "recall": right / pairs.label.sum()}
    audits = (Audit.draw(pairs, size, seed) for seed in range(draws))
    estimates = [
        audit.estimate(audit.sample[PAIR].assign(label=is_match(audit.sample).astype(int))) for audit in audits
    ]
    figures = {}
    for name, true in truth.items():
        low, _, high = np.array([getattr(estimate, name) for estimate in estimates]).T
        held = (low <= true) & (true <= high)
        figures |= {name: true, f"{name} held": held.mean(), f"{name} width": np.median(high - low)}
    return {name: round(100 * figure, 1) for name, figure in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", type=Path, help="a folder with link/NAME and dedupe/NAME")
    parser.add_argument("--labels", type=int, nargs="+", default=[0, 50], help="labels given before the audit")
    parser.add_argument("--size", type=int, default=DEFAULT_SIZE)
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--projects", type=Path, help="keep the prepared projects here for the next run")
    args = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for data in [*sorted(args.datasets.glob("link/*")), *sorted(args.datasets.glob("dedupe/*"))]:
            task, is_match = new_project(data, args.projects or Path(scratch)).load(), oracle(data)
            for labels in sorted(args.labels):
                for _ in range((labels - len(task.labels)) // QUESTIONS_PER_ROUND):
                    asked = task.questions(QUESTIONS_PER_ROUND)
                    task.teach(asked.assign(label=is_match(asked)), strict=False)
                figures = simulate(audited_pairs(task), is_match, args.size, args.draws)
                rows.append({"set": data.name, "labels": labels, **figures})
    print(pd.DataFrame(rows).to_string(index=False))


if __name__ == "__main__":
    main()
