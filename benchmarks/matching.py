"""What each part of the method adds, blocking recall, and matching without headers.

python -m benchmarks.matching DATASETS {ablation,blocking,headers,calibration}
"""

import argparse
import copy
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.matching_data import MatchingSet
from sudowoodo import Matcher, Recipe

LINK_SETS = ("link/abt-buy", "link/amazon-google", "link/dblp-acm", "link/walmart-amazon")
CANDIDATES_PER_ROW = 5
VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "no pre-training": {"epochs": 0},
    "no mined positives": {"mined_positives": False},
    "no augmentation": {"augmentations": ()},
    "with span cutoff": {"cutoffs": ("span",)},
    "with clustered batches": {"clustered_batches": True},
    "with Barlow Twins": {"barlow_weight": 1e-3},
    "with a projector": {"projector_size": 768},
    "no pseudo-labels": {"pseudo_labels": False},
}

Rows = dict[str, dict[str, float]]


def recall(data: MatchingSet, pairs: pd.DataFrame, by: str, k: int) -> float:
    """The percentage of the matches that are among a left row's `k` best pairs."""
    best = pairs.sort_values(by, ascending=False, kind="stable").groupby("left_id").head(k)
    return 100 * data.answers(best).sum() / len(data.truth)


def encoder_recall(data: MatchingSet, matcher: Matcher) -> float:
    left, right = np.split(matcher.embeddings, [len(matcher.left_ids)])
    nearest = pd.DataFrame(
        {"left_id": matcher.left_ids, "right_id": matcher.right_ids[(left @ right.T).argmax(axis=1)]}
    )
    return 100 * data.answers(nearest).sum() / len(data.truth)


def ablation(sets: list[MatchingSet]) -> Rows:
    """Means over the sets."""

    def measure(data: MatchingSet, recipe: Recipe) -> dict[str, float]:
        matcher = data.matcher(recipe=recipe).prepare()
        return {
            "encoder's recall at 1": encoder_recall(data, matcher),
            "F1, no labels": data.f1(matcher),
            "F1, 100 labels": data.f1(data.teach(matcher, 100)),
        }

    return {
        name: pd.DataFrame([measure(data, Recipe(**changes)) for data in sets]).mean().to_dict()
        for name, changes in VARIANTS.items()
    }


def blocking(sets: list[MatchingSet]) -> Rows:
    rows = {}
    for data in sets:
        candidates = data.matcher().candidates()
        rows[data.folder.name] = {
            **{f"5 by {by}": recall(data, candidates, by, CANDIDATES_PER_ROW) for by in ("similarity", "probability")},
            "all candidates": recall(data, candidates, "similarity", len(candidates)),
            "candidates": len(candidates),
        }
    return rows


def headers(sets: list[MatchingSet]) -> Rows:
    rows = {}
    for data in sets:
        right = data.read("right").set_index("id").sample(frac=1, axis=1, random_state=0)
        right = right.set_axis([f"c{place}" for place in range(right.shape[1])], axis=1).reset_index()
        blind = Matcher(data.read("left"), right, id_column="id")
        rows[data.folder.name] = {"as given": data.f1(data.matcher()), "renamed and shuffled": data.f1(blind)}
    return rows


def calibration(sets: list[MatchingSet]) -> Rows:
    """The percentage of matches among all the sets' candidates in each band of probability."""
    untaught = {data: data.matcher().prepare() for data in sets}
    rows = {}
    for count in (0, 100):
        found = [data.teach(copy.copy(m), count).candidates().assign(true=data.answers) for data, m in untaught.items()]
        pairs = pd.concat(found, ignore_index=True)
        bands = pd.cut(pairs.probability, [0, 0.05, 0.3, 0.7, 0.95, 1], include_lowest=True)
        rows[f"{count} labels"] = (100 * pairs.true.groupby(bands).mean()).rename(str).to_dict()
    return rows


def main() -> None:
    measures = {measure.__name__: measure for measure in (ablation, blocking, headers, calibration)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("measure", choices=measures)
    args = parser.parse_args()
    rows = measures[args.measure]([MatchingSet(args.datasets / name) for name in LINK_SETS])
    print(pd.DataFrame(rows).T.round(1).to_string())


if __name__ == "__main__":
    main()
