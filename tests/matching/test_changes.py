import copy

import numpy as np
import pandas as pd
import pytest

from sudowoodo.matching.changes import Changes, standing_of
from sudowoodo.matching.matcher import Matcher
from sudowoodo.matching.numbering import Numbering, Standing
from sudowoodo.pairing.pairs import NO_PAIRS

NAMES = pd.DataFrame({"name": list("abcdefghijkl"), "cluster": "mine"})


@pytest.fixture(scope="module")
def matcher():
    return Matcher(NAMES).prepare()


def taught(matcher, clusters):
    pairs = [(a + 1, b + 1, int(clusters[a] == clusters[b])) for b in range(len(clusters)) for a in range(b)]
    return copy.copy(matcher).teach(pd.DataFrame(pairs, columns=["left_id", "right_id", "label"]))


def test_every_row_of_a_changed_cluster_is_listed_with_what_happened(matcher):
    now = taught(matcher, "AABCDEEFGGHC")
    now.numbering = Numbering(np.array([1, 2, 3, 4, 4, 5, 5, 6, 7, 0, 0, 0]), highest=9)
    changes = Changes(now, Standing(now.numbering, NO_PAIRS, corrected=np.array([7])))
    assert changes.table().drop(columns=["id", "cluster"]).astype(object).fillna("").values.tolist() == [
        [1, "merged", 1, "", "a"],
        [1, "merged", 2, "", "b"],
        [4, "split", 4, "", "d"],
        [4, "split", "", "new", "l"],
        [10, "split", 4, "", "e"],
        [11, "new", "", "new", "k"],
        [7, "grown", 7, "", "i"],
        [7, "grown", "", "new", "j"],
        [6, "corrected", 6, "corrected", "h"],
    ]
    assert changes.summary == "Clusters: 1 merged, 2 split, 1 new, 1 grown, 1 corrected"
    assert np.flatnonzero(~changes.touched).tolist() == [2, 5, 6] and len(changes.table(2)) == 2


@pytest.mark.parametrize("seed", range(10))
def test_the_changes_bring_an_earlier_export_up_to_date(matcher, seed):
    rng = np.random.default_rng(seed)
    then = rng.integers(0, 8, 12)
    old = np.where(np.arange(12) < 9, standing_of(taught(matcher, then)).numbering.earlier, 0)
    now = taught(matcher, np.where(rng.random(12) < 0.2, rng.integers(0, 10, 12), then))
    now.numbering = Numbering(old, old.max())
    listed = Changes(now, Standing(now.numbering, NO_PAIRS)).table()
    updated = dict(zip(now.left_ids, old, strict=True)) | dict(zip(listed.id, listed.sudowoodo_cluster, strict=True))
    assert list(updated.values()) == now.clusters().cluster.tolist()


def test_links_are_new_lost_or_corrected():
    labels = [(a, b, int(a == b)) for a in (1, 2, 3) for b in (1, 2, 3)]
    now = Matcher(NAMES[:3], NAMES[:3]).teach(pd.DataFrame(labels, columns=["left_id", "right_id", "label"]))
    before = Standing(Numbering(np.arange(1, 7), 6), np.array([[0, 3], [1, 4], [2, 3]]), corrected=np.array([4]))
    listed = Changes(now, before).table()
    assert listed[["left_id", "right_id", "change", "left: name"]].values.tolist() == [
        ["3", "3", "new", "c"],
        ["3", "1", "lost", "c"],
        ["2", "2", "corrected", "b"],
    ]
    assert Changes(now, standing_of(now)).table().empty
