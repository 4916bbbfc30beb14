"""What `--preset deep` adds, and what each method of fine-tuning does.

python -m benchmarks.deeper preset    DATASETS/pairs/amazon-google ... [--seeds 0 1 2]
python -m benchmarks.deeper methods   DATASETS/pairs/amazon-google ... [--only NAME ...]
python -m benchmarks.deeper questions DATASETS/pairs/amazon-google ...

`preset` is scored on the test pairs. The others guide the defaults, so they use training pairs that were not taught.
"""

import argparse
import copy
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.matching_data import MatchingSet
from sudowoodo import Matcher, preset, train_deeper
from sudowoodo.finetuning import loop
from sudowoodo.finetuning.advice import ADVISER, SAY, Adviser, blended
from sudowoodo.finetuning.deeper import Syllabus, disputed_questions
from sudowoodo.finetuning.presets import METHODS, Tuning
from sudowoodo.pairing.ids import PAIR

LABELS = (50, 500)
SCORED_PAIRS, QUESTIONS = 3_000, 50
VARIANTS = {
    "plain": preset("deep"),
    **{f"without {name}": preset("deep", without=[name]) for name in ("pseudo-labels", "marks")},
    **{name: preset("deep", methods=[name]) for name in METHODS if name != "disagreement"},
}

Rows = Iterator[list[object]]


def brief(tuning: Tuning) -> Tuning:
    """One model, with half of the preset's training."""
    return replace(tuning, folds=1, fewest_examples=tuning.fewest_examples // 2)


def taught(data: MatchingSet, count: int, seed: int = 0) -> Matcher:
    return data.teach(data.matcher(seed=seed).prepare(), count)


def untaught(data: MatchingSet, matcher: Matcher) -> pd.DataFrame:
    """The other training pairs, shuffled, each with its `place` among the prepared pairs."""
    pairs = data.read("train").drop_duplicates(PAIR).sample(frac=1, random_state=1)
    pairs = pairs.assign(place=matcher.prepared.places_of(matcher.ids.read_pairs(pairs)))
    return pairs[(pairs.place >= 0) & ~pairs.place.isin(matcher.scores.lesson.labelled)]


def f1(probability: np.ndarray, pairs: pd.DataFrame) -> float:
    return 100 * loop.f1(probability[pairs.place] >= 0.5, (pairs.label == "1").to_numpy())


def of_preset(data: MatchingSet, args: argparse.Namespace) -> Rows:
    """Seed, F1 before and after, whether the model was kept, and seconds."""
    for seed in args.seeds:
        matcher = taught(data, LABELS[-1], seed)
        before, start = data.f1(matcher), time.perf_counter()
        kept = train_deeper(matcher).helps
        yield [seed, before, data.f1(matcher), kept, time.perf_counter() - start]


def of_methods(data: MatchingSet, args: argparse.Namespace) -> Rows:
    """Labels, method, F1 if the model decides the pairs in doubt, F1 with its usual say, and seconds."""
    for count in LABELS:
        matcher = taught(data, count)
        scored, instant = untaught(data, matcher).head(SCORED_PAIRS), matcher.scores.lesson.fit()
        yield [count, "instant model", f1(instant, scored), f1(instant, scored), 0.0]
        for name in args.only:
            syllabus, start = Syllabus(matcher, brief(VARIANTS[name])), time.perf_counter()
            syllabus.asked = np.intersect1d(syllabus.asked, scored.place)
            opinion = Adviser(matcher, syllabus.advice()).scores.log_odds.to_numpy()
            scores = [f1(blended(instant, opinion, say), scored) for say in (1, SAY)]
            yield [count, name, *scores, time.perf_counter() - start]


def of_questions(data: MatchingSet, args: argparse.Namespace) -> Rows:
    """Labels, the instant model's F1 after further answers by uncertainty and by disagreement, and seconds."""
    for count in LABELS:
        matcher = taught(data, count)
        pairs, start = untaught(data, matcher), time.perf_counter()
        advice = Syllabus(matcher, brief(preset("deep", methods=["disagreement"]))).advice()
        seconds, scores = time.perf_counter() - start, []
        for asking in (matcher, copy.copy(matcher).advise(ADVISER, Adviser(matcher, advice))):
            answers = disputed_questions(asking, 10 * QUESTIONS).merge(pairs[SCORED_PAIRS:]).head(QUESTIONS)
            scores.append(f1(copy.copy(matcher).teach(answers).scores.lesson.fit(), pairs.head(SCORED_PAIRS)))
        yield [count, *scores, seconds]


def main() -> None:
    measures = {"preset": of_preset, "methods": of_methods, "questions": of_questions}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=VARIANTS)
    args = parser.parse_args()
    print(measures[args.measure].__doc__)
    for folder in args.sets:
        for row in measures[args.measure](MatchingSet(folder), args):
            cells = (f"{cell:.1f}" if isinstance(cell, float) else cell for cell in row)
            print(folder.name, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
