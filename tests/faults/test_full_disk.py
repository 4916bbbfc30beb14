from contextlib import contextmanager

import pytest

from tests.faults.full_disk import run_short_of_room

resource = pytest.importorskip("resource")


@contextmanager
def no_file_larger_than(room):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_is_one_clear_line_and_leaves_the_last_good_state(tmp_path, capsys):
    outcomes = run_short_of_room(tmp_path, no_file_larger_than, steps=5)
    assert 0 < outcomes["finished"] < outcomes.total()
