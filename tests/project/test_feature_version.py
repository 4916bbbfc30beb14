"""Prepared state is a cache, so any change to it needs a new `FEATURE_VERSION`.

After incrementing it, record the new state with `python -m tests.project.test_feature_version`.
"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file

from sudowoodo import Matcher, Repairer, TypeFinder, read_table
from sudowoodo.bundled import SAMPLES
from sudowoodo.project import feature_version
from sudowoodo.project.matching import MatchingProject

SNAPSHOT = Path(__file__).with_name("prepared_state.json")
PEOPLE = read_table(SAMPLES / "dedupe" / "records.csv").sort_values(["last_name", "id"]).head(24)


def summarize_prepared_state(directory):
    """The size and the mean magnitude of each numeric array that the tasks save."""
    left, right = (read_table(SAMPLES / "link" / f"{side}.csv").head(12) for side in ("left", "right"))
    tasks = {
        "dedupe": Matcher(PEOPLE, id_column="id"),
        "link": Matcher(left, right, id_column="id"),
        "columns": TypeFinder({"a": PEOPLE[:12], "b": PEOPLE[12:]}, encoder="ngram"),
        "repair": Repairer(PEOPLE),
    }
    for name, task in tasks.items():
        (directory / name).mkdir()
        task.save(directory / name)
    files = {path: load_file(path) for path in directory.rglob("*.safetensors")}
    files |= {path: dict(pd.read_parquet(path).select_dtypes("number")) for path in directory.rglob("*.parquet")}
    return {
        path.relative_to(directory).as_posix(): [
            sum(array.size for array in arrays.values()),
            sum(
                float(np.log1p(np.abs(np.nan_to_num(array.astype(float)))).mean())
                for array in arrays.values()
                if array.size
            ),
        ]
        for path, arrays in sorted(files.items())
    }


def test_prepared_state_changes_only_with_the_feature_version(tmp_path):
    recorded = json.loads(SNAPSHOT.read_text())
    assert recorded["version"] == feature_version.FEATURE_VERSION, __doc__
    # The tolerance is for rounding, which depends on the processor and the thread count.
    expected = {
        name: [size, pytest.approx(magnitude, rel=2e-3)] for name, (size, magnitude) in recorded["files"].items()
    }
    assert summarize_prepared_state(tmp_path) == expected, __doc__


def test_state_of_another_feature_version_is_prepared_again(tmp_path, monkeypatch):
    project = MatchingProject.at(tmp_path)
    project.keep_tables(PEOPLE, id_column="id")
    project.load(labels=pd.DataFrame({"left_id": PEOPLE.id[:1].array, "right_id": PEOPLE.id[1:2].array, "label": 1}))
    edition = project.edition
    monkeypatch.setattr(feature_version, "FEATURE_VERSION", feature_version.FEATURE_VERSION + 1)
    assert not project.prepared
    assert len(project.load().labels) == 1 and project.prepared and project.edition == edition
    assert len(list((tmp_path / "prepared").iterdir())) == 1


def test_device_is_no_part_of_the_fingerprint(tmp_path):
    project = MatchingProject.at(tmp_path)
    edition = project.edition
    project.recipe = replace(project.recipe, device="cpu")
    assert (project.edition, project.recipe.device) == (edition, "cpu")


if __name__ == "__main__":
    if SNAPSHOT.exists() and json.loads(SNAPSHOT.read_text())["version"] == feature_version.FEATURE_VERSION:
        raise SystemExit("Increment FEATURE_VERSION first.")
    with tempfile.TemporaryDirectory() as scratch:
        snapshot = {"version": feature_version.FEATURE_VERSION, "files": summarize_prepared_state(Path(scratch))}
    SNAPSHOT.write_text(json.dumps(snapshot, indent=1) + "\n")
