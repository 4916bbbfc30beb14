import pickle
from pathlib import Path
from random import Random

import numpy as np
import pytest

from sample_data.make_products import products
from sudowoodo.matching import prior
from tools.prior import fit
from tools.prior.cases import build_case
from tools.prior.folds import assign_fold
from tools.prior.public_jobs import sample_job


@pytest.fixture(scope="module")
def cases():
    """Simulated jobs that the shipped weights have not seen."""
    return [case for seed in range(50_000, 50_012) if (case := build_case(seed))]


def compute_error_ratio(cases):
    """The prior's squared error over that of the belief that it starts from."""
    beliefs = [(prior.estimate_probabilities(case.context)[0], case.context.estimate_first_belief()) for case in cases]
    judged, first = sum(
        np.square(np.array(both) - case.truth).sum(axis=1) for case, both in zip(cases, beliefs, strict=True)
    )
    return judged / first


def test_shipped_weights_fit_the_features(cases):
    assert compute_error_ratio(cases) < 0.5


def test_fit_is_reproducible_and_learns(cases, tmp_path, monkeypatch):
    case_files, outputs = [tmp_path / str(index) for index in range(len(cases))], [tmp_path / "a", tmp_path / "b"]
    for path, case in zip(case_files, cases, strict=True):
        path.write_bytes(pickle.dumps(case))
    for output in outputs:
        fit.fit_prior(case_files, output, epochs_per_round=[15] * prior.ROUND_COUNT)
    monkeypatch.setattr(prior, "WEIGHTS_FILE", outputs[0])
    assert outputs[0].read_bytes() == outputs[1].read_bytes() and compute_error_ratio(cases) < 0.5


def test_weights_for_other_features_are_rejected(cases, monkeypatch):
    rounds, names = prior.load_weights(prior.WEIGHTS_FILE)
    monkeypatch.setattr(prior, "load_weights", lambda _: (rounds, {**names, "pair": names["pair"][::-1]}))
    with pytest.raises(RuntimeError, match="other features"):
        prior.estimate_probabilities(cases[0].context)


def test_sampled_jobs_keep_each_row_with_its_entity(tmp_path):
    left, _, _ = products(150, seed=1)
    left = left.drop_duplicates("name")[["id", "name"]].assign(key=lambda rows: [str(row) for row in range(len(rows))])
    left.to_csv(tmp_path / "left.csv", index=False)
    left[::2].to_csv(tmp_path / "right.csv", index=False)
    left[::2].assign(left_id=left.id, right_id=left.id).to_csv(tmp_path / "matches.csv", index=False)
    for seed in range(40):
        job = sample_job(tmp_path, Random(seed))
        keys = np.concatenate([table.key for table in job.tables])
        assert (np.equal.outer(keys, keys) == np.equal.outer(job.entities, job.entities)).all()


def test_data_sets_of_one_source_share_a_fold():
    assert assign_fold(Path("link/shops-north")) == assign_fold(Path("pairs/shops-south"))
