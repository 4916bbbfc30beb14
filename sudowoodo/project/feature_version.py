"""The version of the code and weights that compute prepared state. State from another version is computed again."""

import hashlib
from functools import cache
from importlib.resources import files

FEATURE_VERSION = 3
"""Increment it with any change to prepared state. tests/project/test_feature_version.py checks that."""


def compute_feature_fingerprint() -> str:
    return f"{FEATURE_VERSION}-{_hash_weights()}"


@cache
def _hash_weights() -> str:
    weights = files("sudowoodo.matching").joinpath("prior.safetensors").read_bytes()
    return hashlib.sha256(weights).hexdigest()[:8]
