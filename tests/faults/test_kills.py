import os
from random import Random

import pytest

from tests.faults.kills import TRIALS


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL and fork")
@pytest.mark.parametrize(("trial", "rounds"), [("match", 3), ("add", 2), ("repair", 2), ("job", 1), ("server", 1)])
def test_a_kill_loses_nothing_that_was_acknowledged(tmp_path, trial, rounds):
    assert TRIALS[trial](tmp_path, rounds, Random(1)).total() >= rounds
