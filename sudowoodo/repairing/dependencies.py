"""Approximate dependencies: groups of rows, such as those with one ZIP code, that tend to agree on a column."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from sudowoodo.repairing.codes import NO_GROUP, combine, sizes, within

MOST_DEPENDENCIES = 5
LEAST_LIFT = 0.2
LEAST_GAIN = 12.0  # in nats: chance agreement among a few rows stays below it
EXTENDED_KEYS = 3
LOOSENESS = (0.02, 0.06, 0.2, 0.6, 2.0, 6.0)
SCATTER = (0.002, 0.01, 0.03, 0.1, 0.25)

Key = tuple[str, ...]
NEAR_DUPLICATES: Key = ()


@dataclass(frozen=True)
class Dependency:
    """Rows in one of `groups` share their values in the columns of `key`."""

    key: Key
    groups: np.ndarray
    looseness: float  # the weight of a new value in a group, against 1 for each row: a Chinese restaurant process
    gain: float  # log-likelihood of the column with the groups, less that without
    dissent: float  # the share of rows that differ from most of their group


def as_keys(codes: Mapping[str, np.ndarray], eras: np.ndarray) -> dict[Key, np.ndarray]:
    """The columns that part the rows into groups.

    `eras` tell the rows of one month's table from another's. No group spans two, since a price or a manager may change.
    """
    keys: dict[Key, np.ndarray] = {(name,): within(code, eras) for name, code in codes.items()}
    least = len(np.unique(eras))
    return {key: code for key, code in keys.items() if least < np.count_nonzero(np.bincount(code + 1)) < len(code)}


def find_dependencies(
    target: np.ndarray, keys: Mapping[Key, np.ndarray], least_lift: float = LEAST_LIFT
) -> list[Dependency]:
    """The keys, and pairs of keys, that best predict a column. All are codes, with `NO_GROUP` for a missing value."""
    if np.count_nonzero(np.bincount(target + 1)[1:]) < 2:
        return []
    groups = dict(keys)
    lifts = {key: _Peers(target, codes).lift() for key, codes in keys.items()}
    columns = [key for key in keys if key != NEAR_DUPLICATES]
    bases = sorted((key for key in columns if 0.02 < lifts[key] < 0.95), key=lifts.__getitem__, reverse=True)
    for base, extra in product(bases[:EXTENDED_KEYS], columns):
        if extra != base and extra + base not in groups:
            both = within(keys[base], keys[extra])
            lift, alone = _Peers(target, both).lift(), max(lifts[base], lifts[extra])
            if 1 - lift < 0.6 * (1 - alone):
                groups[base + extra], lifts[base + extra] = both, lift
    found = [_Peers(target, groups[key]).fit(key) for key, lift in lifts.items() if lift >= least_lift]
    # Each pair of columns is one more chance of a fluke.
    found = [dependency for dependency in found if dependency.gain >= LEAST_GAIN * max(1, len(dependency.key))]
    return sorted(found, key=lambda dependency: -dependency.gain)[:MOST_DEPENDENCIES]


class _Peers:
    """For each row with others in its group: how many they are, and how many have its value."""

    def __init__(self, target: np.ndarray, groups: np.ndarray) -> None:
        self._groups = groups
        filled = np.flatnonzero((target != NO_GROUP) & (groups != NO_GROUP))
        values, group = target[filled], groups[filled]
        size = sizes(group)
        shared = size > 1
        self._group, self._others = group[shared], size[shared] - 1
        self._agreeing = sizes(combine(self._group, values[shared])) - 1
        self._chance = (sizes(values)[shared] - 0.5) / max(len(filled), 1)

    def lift(self) -> float:
        """Agreement within groups: 0 at chance and 1 when complete."""
        if not len(self._others):
            return 0.0
        return float((self._agreeing / self._others - self._chance).sum() / (1 - self._chance).sum())

    def fit(self, key: Key) -> Dependency:
        def gain(looseness: float, scatter: float) -> float:
            in_group = (self._agreeing / self._chance + looseness) / (self._others + looseness)
            return float(np.log((1 - scatter) * in_group + scatter).sum())

        best, looseness = max((gain(loose, scatter), loose) for loose, scatter in product(LOOSENESS, SCATTER))
        most = np.zeros(self._group.max() + 1, dtype=np.int64)
        np.maximum.at(most, self._group, self._agreeing + 1)
        # One row of each group agrees with itself whatever happens.
        groups = np.count_nonzero(most)
        dissent = (len(self._group) - most.sum()) / (len(self._group) - groups)
        return Dependency(key, self._groups, looseness, best, float(dissent))
