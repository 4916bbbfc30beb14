"""Deduplication as tables grow: the command's time, memory and F1, and the approximate index beside exact search.

    python -m benchmarks.scale WORK [--rows 50000 100000 1000000]

The generated customers and their projects stay in the folder WORK, for `benchmarks.adding` and `benchmarks.app`.
"""

import argparse
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.matching_data import MatchingSet, Output
from benchmarks.processes import sudowoodo
from sample_data.make_customers import customers
from sudowoodo import load_matcher
from sudowoodo.encoding.search import EXACT_COMPARISONS, nearest
from sudowoodo.tables.write import write_table

QUERIES, NEIGHBOURS = 5_000, 10


def generate(data: MatchingSet, rows: int) -> None:
    data.folder.mkdir(parents=True)
    for name, table in zip(("records", "clusters"), customers(rows, seed=1), strict=True):
        write_table(table, data.folder / f"{name}.csv")


def index_recall(data: MatchingSet, project: Path) -> tuple[float, float]:
    """The share that the index finds of the exact nearest neighbours, and of the true duplicates among those."""
    matcher = load_matcher(project)
    index, entities = matcher.memory.dense[0], data.truth.cluster[matcher.left_ids].to_numpy()
    items = np.random.default_rng(0).choice(index.findable, QUERIES)
    queries, vectors = index.vectors[items], index.vectors[index.findable].astype(np.float32)
    # So few queries at a time that the search is exact.
    parts = np.array_split(queries, 1 + QUERIES * len(index) // (EXACT_COMPARISONS // 2))
    exact = index.findable[np.concatenate([nearest(part, vectors, NEIGHBOURS + 1).items for part in parts])]
    asking, hits = np.arange(QUERIES).repeat(NEIGHBOURS + 1), index.search(queries, NEIGHBOURS + 1)
    found = np.isin(asking << 32 | exact, hits.queries << 32 | hits.items)
    others = exact != items[asking]
    return 100 * found[others].mean(), 100 * found[others & (entities[exact] == entities[items[asking]])].mean()


def score(data: MatchingSet, project: Path, out: Path) -> tuple[float, ...]:
    return data.f1(Output(out)), *index_recall(data, project)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[50_000, 100_000, 1_000_000])
    args = parser.parse_args()
    print("| Rows | Time, s | Peak, MB | Second call, s | F1 | Index recall | Of duplicates |\n" + "|---" * 7 + "|")
    # A child's peak memory starts from its parent's, so this process stays small.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as apart:
        for rows in args.rows:
            data = MatchingSet(args.work / "dedupe" / f"c{rows}")
            project, out = args.work / f"project-{rows}", args.work / "out.csv"
            if not data.folder.exists():
                apart.submit(generate, data, rows).result()
            shutil.rmtree(project, ignore_errors=True)
            words = ["match", data.folder / "records.csv", "--id", "id", "--project", project, "--out", out]
            first, second = sudowoodo(*words), sudowoodo(*words)
            scores = " | ".join(f"{value:.1f}" for value in apart.submit(score, data, project, out).result())
            costs = f"{first.seconds:.1f} | {first.peak_mb:,.0f} | {second.seconds:.1f}"
            print(f"| {rows:,} | {costs} | {scores} |", flush=True)


if __name__ == "__main__":
    main()
