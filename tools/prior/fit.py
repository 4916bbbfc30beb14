"""Fit the prior to simulated jobs and to jobs sampled from public data sets.

python -m tools.prior.fit DATA                  the shipped weights
python -m tools.prior.fit DATA --folds OUT      also one file per fold in OUT, fitted without that fold's sets
"""

import argparse
import json
import multiprocessing
import os
import pickle
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from scipy.special import expit, logit
from tqdm import tqdm

from sudowoodo.matching import prior
from sudowoodo.matching.context import PriorInputs
from tools.prior.cases import Case, build_case, has_evidence
from tools.prior.folds import FOLD_COUNT, assign_fold
from tools.prior.network import Examples, train_network
from tools.prior.public_jobs import list_data_sets

SIMULATED_JOB_COUNT = 5_000
# Per data set. Those in `pairs` cannot be sampled, since most of their pairs have no label.
SAMPLED_JOB_COUNTS = {"link": 26, "dedupe": 30, "cases": 12, "names": 32, "pairs": 2}
MAX_ROWS_WITHOUT_GUESSES = 200
EXAMPLES_PER_SIMULATED_JOB, EXAMPLES_PER_SAMPLED_JOB = 320, 800
SAMPLED_JOB_WEIGHT = 2.5
EPOCHS_PER_ROUND = (4, 5, 8)
# In log-odds.
BELIEF_NOISE = 1.2
# On left-out sources the prior is too cautious, and F1 peaks at a probability of about a third.
LAST_ROUND_MATCH_WEIGHT = 1.6
# A job weighs its matches over their number plus these, so that every job with enough matches weighs the same.
_WEIGHT_PER_ROW, _WEIGHT_PER_JOB = 0.03, 6


def sample_examples(
    case: Case, inputs: PriorInputs, belief: np.ndarray, rows: np.ndarray, rng: np.random.Generator
) -> Examples:
    """Of the pairs at `rows`, those that are plainly no match are sampled thinly, and weigh more to make up."""
    rows = rows[case.is_known[rows]]
    if case.data_set is None and case.row_count < MAX_ROWS_WITHOUT_GUESSES:
        # A simulated match that lost all its common text, or nearly all its cells, would teach guessing.
        rows = rows[~case.truth[rows] | has_evidence(case.context)[rows]]
    is_near = inputs.of_items["rank"][:, rows].min(axis=0) < np.log(3.5)
    nearness = inputs.of_items["of_best"][:, rows].max(axis=0).astype(np.float32) ** 4 * is_near
    interest = np.where(case.truth[rows], 1, 0.03 + 0.3 * nearness + belief[rows] ** 0.5)
    example_count = EXAMPLES_PER_SAMPLED_JOB if case.data_set else EXAMPLES_PER_SIMULATED_JOB
    chance = np.minimum(1, interest * example_count / max(1, interest.sum()))
    is_drawn = rng.random(len(rows)) < chance
    rows, entries = rows[is_drawn], inputs.compared.indices[:, rows[is_drawn]].T
    job_weight = 1 / ((case.truth & case.is_known).sum() + _WEIGHT_PER_ROW * case.row_count + _WEIGHT_PER_JOB)
    job_weight *= SAMPLED_JOB_WEIGHT if case.data_set else 1
    return Examples(
        np.ascontiguousarray(prior.stack_pair_inputs(inputs, rows).T),
        np.ascontiguousarray(prior.stack_field_inputs(inputs, entries[entries >= 0]).T),
        (entries >= 0).sum(axis=1),
        case.truth[rows],
        job_weight / chance[is_drawn],
    )


def perturb_belief(belief: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shift all of a job's log-odds. On a new table the earlier round errs like this, and the next must recover."""
    shift = np.float32(rng.normal(0, BELIEF_NOISE))
    return expit(logit(belief.clip(1e-6, 1 - 1e-6)) + shift)


def fit_prior(
    case_files: Sequence[Path], output_file: Path, epochs_per_round: Sequence[int] = EPOCHS_PER_ROUND
) -> None:
    """Each round starts from the weights of the one before. Only one case is in memory at a time."""
    torch.manual_seed(0)
    rng, rounds, beliefs = np.random.default_rng(0), list[prior.Weights](), dict[Path, np.ndarray]()
    for round_index, epochs in enumerate(epochs_per_round):
        parts = []
        for path in case_files:
            if (case := pickle.loads(path.read_bytes())) is None:
                continue
            belief = beliefs[path] if path in beliefs else case.context.estimate_first_belief()
            if rounds:
                inputs = case.context.compute_inputs(round_index - 1, belief)
                belief = beliefs[path] = prior.refine_belief(rounds[-1], inputs, belief, round_index - 1)
                belief = perturb_belief(belief, rng)
            inputs = case.context.compute_inputs(round_index, belief)
            parts.append(sample_examples(case, inputs, belief, prior.select_refined_rows(belief, round_index), rng))
        examples, feature_names = (
            Examples(*map(np.concatenate, zip(*parts, strict=True))),
            prior.list_feature_names(inputs),
        )
        parts.clear()
        if round_index == len(epochs_per_round) - 1:
            examples.weights[examples.truth] *= LAST_ROUND_MATCH_WEIGHT
        rounds.append(train_network(examples, feature_names, epochs, rounds[-1] if rounds else {}, rng))
    tensors = {f"{index}/{name}": array for index, weights in enumerate(rounds) for name, array in weights.items()}
    save_file(tensors, output_file, {"features": json.dumps(feature_names)})


def list_jobs(data_directory: Path) -> list[tuple[int, Path | None]]:
    """The seed and the data set of each job."""
    sampled = [path for path in list_data_sets(data_directory) for _ in range(SAMPLED_JOB_COUNTS[path.parent.name])]
    return [*enumerate([None] * SIMULATED_JOB_COUNT), *enumerate(sampled, 100_000)]


def write_case(directory: Path, job: tuple[int, Path | None]) -> Path:
    path = directory / f"{job[0]}.pickle"
    if not path.exists():
        path.with_suffix(".draft").write_bytes(pickle.dumps(build_case(*job)))
        path.with_suffix(".draft").replace(path)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--folds", type=Path, metavar="OUT")
    parser.add_argument("--cache", type=Path, help="a directory in which to keep the cases (20 GB) for another run")
    args = parser.parse_args()
    jobs = list_jobs(args.data)
    # One thread per process, so that the weights do not depend on the number of CPUs.
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch, multiprocessing.get_context("spawn").Pool() as pool:
        written = tqdm(
            pool.imap(partial(write_case, args.cache or Path(scratch)), jobs), "Building cases", len(jobs), disable=None
        )
        cases = {path: data_set for path, (_, data_set) in zip(written, jobs, strict=True)}
        fits = [(list(cases), prior.WEIGHTS_FILE)]
        for fold in range(FOLD_COUNT if args.folds else 0):
            args.folds.mkdir(exist_ok=True)
            kept = [path for path, data_set in cases.items() if not data_set or assign_fold(data_set) != fold]
            fits.append((kept, args.folds / f"{fold}.safetensors"))
        pool.starmap(fit_prior, fits, chunksize=1)


if __name__ == "__main__":
    main()
