"""F1 on fixed pairs with and without rules, the seconds that rules add to a fit, and what bad rules do.

python -m benchmarks.rules DATASETS
"""

import argparse
import copy
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import pandas as pd

from benchmarks.matching_data import MatchingSet
from sudowoodo import Matcher
from sudowoodo.bundled import SAMPLES
from sudowoodo.matching.rules.rule import Rule
from sudowoodo.pairing.ids import PAIR

LABELS, SEEDS = (0, 50, 500), 5
# Written from a dozen rows of each table, before any score was seen.
RULES = {
    "amazon-google": [
        Rule.when({"title": "similar"}, match=True),
        Rule.when({"title": "unlike"}, match=False),
        Rule.when({"title": "other numbers"}, match=False),
        Rule.when({"price": "unlike"}, match=False),
        Rule.when({"manufacturer": "unlike"}, match=False),
    ],
    "walmart-amazon": [
        Rule.when({"modelno": "same"}, match=True),
        Rule.when({"modelno": "different"}, match=False),
        Rule.when({"brand": "unlike"}, match=False),
        Rule.when({"price": "unlike"}, match=False),
        Rule.when({"title": "other numbers"}, match=False),
    ],
}


class Customers(MatchingSet):
    kind = "dedupe"


def seconds_to_fit(matcher: Matcher) -> float:
    start = time.perf_counter()
    matcher.matches()
    return time.perf_counter() - start


def runs(data: MatchingSet, rules: list[Rule]) -> Iterator[dict[str, object]]:
    untaught, train = data.matcher().prepare(), data.read("train")
    for count in LABELS:
        for seed in range(SEEDS if count else 1):
            plain = copy.copy(untaught).teach(train.sample(count, random_state=seed).drop_duplicates(PAIR))
            ruled = copy.copy(plain).follow(rules)
            without = data.f1(plain)  # First, so that neither timing holds an import.
            added = seconds_to_fit(ruled) - seconds_to_fit(copy.copy(untaught).teach(plain.labels))
            figures = {"without": without, "with rules": data.f1(ruled), "seconds added": added}
            yield {"set": data.folder.name, "labels": count, **figures}


def every_rule() -> pd.Series:
    """F1 on the sample of customers, with no labels, under each rule in turn, sensible or not."""
    data = Customers(SAMPLES / "dedupe")
    matcher = data.matcher().prepare()
    cases = product(matcher.left.columns.drop("id"), ("same", "different"), (True, False))
    rules = [Rule.when({column: test}, match=match) for column, test, match in cases]
    figures = {str(rule): data.f1(copy.copy(matcher).follow([rule])) for rule in rules}
    return pd.Series({"no rule": data.f1(matcher), **figures}).sort_values()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", type=Path)
    folder = parser.parse_args().datasets / "pairs"
    rows = [row for name, rules in RULES.items() for row in runs(MatchingSet(folder / name), rules)]
    print(pd.DataFrame(rows).groupby(["set", "labels"]).mean().round(2).to_string())
    print(every_rule().round(1).to_string())


if __name__ == "__main__":
    main()
