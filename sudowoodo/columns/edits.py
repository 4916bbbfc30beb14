"""Rename, merge, split and move. Each edit gives the `names` to add to a `TypeFinder`'s.

An edit names every column of the clusters that it touches, since an unnamed rest would soon follow the moved ones.
`clusters` is the finder's `clusters()`, and a cluster is known by its name.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd
lazy from sklearn.cluster import KMeans

from sudowoodo.columns.catalogue import unused
from sudowoodo.columns.finder import TypeFinder
from sudowoodo.errors import InputError

LONGEST_NAME = 100

Names = dict[str, str]


def rename(clusters: pd.DataFrame, name: str, new_name: str) -> Names:
    new_name = _checked(new_name)
    if new_name != name and _members(clusters, new_name):
        raise InputError(f"another type is called {new_name!r}; merge the two, or choose another name")
    return dict.fromkeys(_members(clusters, name), new_name)


def merge(clusters: pd.DataFrame, name: str, into: str) -> Names:
    return dict.fromkeys(_members(clusters, name) + _members(clusters, into), into)


def move(clusters: pd.DataFrame, ids: Collection[str], into: str) -> Names:
    """Put columns in another type, or in a new one."""
    into = _checked(into)
    touched = clusters.name[clusters.name.isin([into, *clusters.name[list(ids)]])]
    return dict(zip(touched.index, touched, strict=True)) | dict.fromkeys(ids, into)


def split(finder: TypeFinder, clusters: pd.DataFrame, name: str) -> Names:
    """Part a type in two where its columns differ most. The larger part keeps the name."""
    inside = (clusters.name == name).to_numpy()
    vectors = finder.embeddings[inside]
    if np.allclose(vectors, vectors[:1], atol=1e-3):
        raise InputError(f"the columns of {name!r} are too alike to split; select some and move them instead")
    sides = KMeans(2, n_init=10, random_state=finder.seed).fit_predict(vectors) == 1
    smaller = sides if sides.mean() <= 0.5 else ~sides
    return move(clusters, clusters.index[inside][smaller].tolist(), unused(name, set(clusters.name)))


def _members(clusters: pd.DataFrame, name: str) -> list[str]:
    return clusters.index[clusters.name == name].tolist()


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"a type's name needs 1 to {LONGEST_NAME} characters")
    return name
