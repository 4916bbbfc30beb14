import os
import subprocess
import sys

import faiss
import numpy as np
import pytest

from sudowoodo.encoding.search import nearest
from sudowoodo.threads import get_thread_count


@pytest.mark.parametrize(("requested", "expected"), [("3", 3), ("0", None), ("4,2", None), ("", None)])
def test_thread_count_follows_omp_num_threads(requested, expected, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", requested)
    assert get_thread_count() == (expected or os.process_cpu_count())


@pytest.mark.parametrize(("platform", "expected"), [("darwin", 1), ("linux", 2)])
def test_faiss_has_one_thread_on_macos(platform, expected, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setattr(sys, "platform", platform)
    nearest(np.eye(3, dtype=np.float32), np.eye(3, dtype=np.float32), 1)
    assert faiss.omp_get_max_threads() == expected


@pytest.mark.parametrize(("given", "expected"), [({}, "PASSIVE"), ({"OMP_WAIT_POLICY": "ACTIVE"}, "ACTIVE")])
def test_wait_policy_is_set_before_any_runtime_loads(given, expected, monkeypatch):
    monkeypatch.delenv("OMP_WAIT_POLICY")
    script = "import os, sys, sudowoodo; print(os.environ['OMP_WAIT_POLICY'], 'numpy' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | given, text=True)
    assert output.split() == [expected, "False"]
