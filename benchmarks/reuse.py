"""How well rows that come later are matched, and how long a lookup takes.

python -m benchmarks.reuse SET...

A tenth of the left table is held back. F1 is over the pairs that hold such a row, with no labels.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.matching_data import MatchingSet
from sudowoodo import Matcher

HELD_BACK, MOST_HELD_BACK = 0.1, 300


def measure(data: MatchingSet) -> dict[str, float]:
    whole = data.matcher()
    later = whole.left.sample(min(MOST_HELD_BACK, int(HELD_BACK * len(whole.left))), random_state=0)
    first = Matcher(whole.left.drop(later.index), whole.right, id_column="id").prepare()

    def f1(found: pd.DataFrame) -> float:
        """Within one table, of the pairs of a later row and an earlier one."""
        found = found[found.left_id.isin(later.id) & found.right_id.isin(first.right_ids)]
        if whole.linking:
            true = data.truth.left_id.isin(later.id).sum()
        else:
            clusters = data.truth.cluster
            true = clusters[later.id].map(clusters[first.left_ids].value_counts()).sum()
        return 200 * data.answers(found).sum() / (len(found) + true)

    def matches(matcher: Matcher) -> pd.DataFrame:
        if matcher.linking:
            return matcher.matches()
        rows = matcher.clusters()
        return (
            rows[rows.id.isin(later.id)]
            .rename(columns={"id": "left_id"})
            .merge(rows.rename(columns={"id": "right_id"}))
        )

    found, seconds = [], []
    for record in later.to_dict("records"):
        start = time.perf_counter()
        rows = first.lookup(record)
        seconds.append(time.perf_counter() - start)
        found.append(pd.DataFrame({"left_id": record["id"], "right_id": rows.id[rows.probability >= first.threshold]}))
    return {
        "all at once": f1(matches(whole)),
        "added": f1(matches(first.add(later))),
        "looked up": f1(pd.concat(found)),
        "lookup, median ms": 1000 * np.median(seconds),
        "95th percentile": 1000 * np.percentile(seconds, 95),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", help="folders under link/ or dedupe/")
    rows = {folder.name: measure(MatchingSet(folder)) for folder in parser.parse_args().sets}
    print(pd.DataFrame(rows).T.round(1).to_string())


if __name__ == "__main__":
    main()
