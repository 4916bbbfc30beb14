"""The figures of column types, in docs/figures.md.

python -m benchmarks.columns collections DATA   B-cubed F1 on generated and sliced collections
python -m benchmarks.columns levels DATA        the same with no labels, by the level at which trees are cut
python -m benchmarks.columns set FOLDER         a folder with tables.zip and types.csv, in detail
python -m benchmarks.columns scale COLUMNS      time and memory of the command on generated tables
"""

import argparse
import copy
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.column_collections import collections
from benchmarks.processes import sudowoodo
from sample_data.make_columns import generate, write
from sudowoodo.columns.finder import TypeFinder
from sudowoodo.columns.odds import EVEN_ODDS, SOFTNESS
from sudowoodo.columns.settings import COMPONENTS, RECIPE
from sudowoodo.encoding.recipe import NGRAM
from sudowoodo.tables.read import read_table

QUESTIONS_PER_ROUND = 10
BUDGETS = (50, 100, 200)
RANDOM_LABELS = 1_000
LEVELS = [hundredths / 100 for hundredths in range(63, 76)]
SEEDS = range(3)
MEAN_WIDTH = 6


def by_id(frame: pd.DataFrame, value: str) -> pd.Series:
    return frame.set_index(frame["table"] + ":" + frame["column"])[value]


def b_cubed(clusters: pd.DataFrame, truth: pd.Series) -> dict[str, float]:
    """Also the purity: the share of columns that have their cluster's commonest type."""
    both = pd.DataFrame({"true": truth, "found": by_id(clusters, "cluster"), "one": 1})
    shared, found, true = (both.groupby(keys).one.transform("sum") for keys in (["true", "found"], "found", "true"))
    precision, recall = (shared / found).mean(), (shared / true).mean()
    purity = shared.groupby(both.found).max().sum() / len(both)
    shares = {"f1": 2 / (1 / precision + 1 / recall), "precision": precision, "recall": recall, "purity": purity}
    return {name: 100 * share for name, share in shares.items()} | {"clusters": both.found.nunique()}


def answered(pairs: pd.DataFrame, truth: pd.Series) -> pd.DataFrame:
    return pairs.assign(label=(truth[pairs.left_id].array == truth[pairs.right_id].array).astype(int))


def with_asked_labels(finder: TypeFinder, truth: pd.Series) -> dict[int, dict[str, float]]:
    finder = copy.copy(finder)
    results = {0: b_cubed(finder.clusters(), truth)}
    for asked in range(QUESTIONS_PER_ROUND, max(BUDGETS) + 1, QUESTIONS_PER_ROUND):
        finder.teach(answered(finder.questions(QUESTIONS_PER_ROUND), truth))
        if asked in BUDGETS:
            results[asked] = b_cubed(finder.clusters(), truth)
    return results


def with_random_labels(finder: TypeFinder, truth: pd.Series, seed: int) -> dict[str, dict[str, float]]:
    """The paper's protocol: labels drawn from the 20 nearest neighbours. Pair F1 is over all the other candidates."""
    pairs = answered(finder.candidates(), truth)
    drawn = pairs.sample(min(RANDOM_LABELS, len(pairs) // 2), random_state=seed)
    finder = copy.copy(finder).teach(drawn)
    true, said = pairs.label.drop(drawn.index) == 1, finder.candidates().probability.drop(drawn.index) >= 0.5
    average = b_cubed(finder.clusters(), truth) | {"pair f1": 200 * (true & said).sum() / (true.sum() + said.sum())}
    finder.linkage = COMPONENTS
    return {"random labels": average, "random labels, components": b_cubed(finder.clusters(), truth)}


def on_collections(data: str) -> pd.DataFrame:
    rows = {}
    for name, (tables, answers) in collections(Path(data)):
        truth = by_id(answers, "type")
        results = with_asked_labels(TypeFinder(tables).prepare(), truth)
        rows[name] = {"columns": len(truth), "types": truth.nunique()} | {n: r["f1"] for n, r in results.items()}
        for title, epochs in (("ngram", None), ("untrained", 0)):
            finder = TypeFinder(tables, recipe=replace(RECIPE, encoder=NGRAM, epochs=epochs))
            rows[name][title] = b_cubed(finder.clusters(), truth)["f1"]
    return pd.DataFrame(rows).T


def at_levels(data: str) -> pd.DataFrame:
    rows = {}
    for name, (tables, answers) in collections(Path(data)):
        finder = TypeFinder(tables).prepare()
        for level in LEVELS:
            finder.detail = (level - EVEN_ODDS) / SOFTNESS
            rows[name, level] = b_cubed(finder.clusters(), by_id(answers, "type"))
    by_level = pd.DataFrame(rows).T.groupby(level=1)
    return pd.DataFrame({"mean f1": by_level.f1.mean(), "least precision": by_level.precision.min()})


def on_set(folder: str) -> pd.DataFrame:
    tables, truth = Path(folder, "tables.zip"), by_id(read_table(Path(folder, "types.csv")), "type")
    finder = TypeFinder(tables).prepare()
    rows = {f"{count} asked": result for count, result in with_asked_labels(finder, truth).items()}
    draws = pd.concat(pd.DataFrame(with_random_labels(finder, truth, seed)).T for seed in SEEDS)
    rows |= draws.groupby(level=0).mean().T.to_dict()
    finder.linkage = COMPONENTS
    rows["0, components"] = b_cubed(finder.clusters(), truth)
    rows |= {
        f"{n} asked, ngram": r for n, r in with_asked_labels(TypeFinder(tables, encoder=NGRAM).prepare(), truth).items()
    }
    return pd.DataFrame(rows).T


def at_scale(columns: str) -> pd.DataFrame:
    tables, answers = generate(int(columns) // MEAN_WIDTH)
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        write(tables, answers, folder := Path(scratch))
        for call in ("first call", "again, from the project"):
            run = sudowoodo("columns", "tables.zip", "--out", "out.csv", "--project", "project", cwd=folder)
            quality = b_cubed(read_table(folder / "out.csv"), by_id(answers, "type"))
            rows[call] = {"columns": len(answers), "seconds": run.seconds, "peak mb": run.peak_mb, **quality}
    return pd.DataFrame(rows).T


def main() -> None:
    benchmarks = {"collections": on_collections, "levels": at_levels, "set": on_set, "scale": at_scale}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("argument")
    args = parser.parse_args()
    print(benchmarks[args.benchmark](args.argument).round(1).to_string(na_rep=""))


if __name__ == "__main__":
    main()
