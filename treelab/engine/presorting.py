"""Sorting each numeric column once, and keeping it sorted as rows go down the tree.

An *order* has a row for each numeric column: the entries by node and then by value, missing last.
"""

from collections.abc import Iterable

import numpy as np

from treelab.engine.entries import Entries
from treelab.tables.arrays import Array, Ints, pick
from treelab.tables.training import Data

PLACE = np.int32  # The orders are the largest thing that growth holds.
MANY_BRANCHES = 32  # Past this, sorting again is quicker than one pass for each branch.


def sort(data: Data, entries: Entries) -> Array:
    order = np.empty((len(data.numeric), len(entries)), PLACE)
    node = entries.node.astype(np.min_scalar_type(entries.node[-1]))  # Small numbers sort faster.
    for by_value, column in zip(order, data.numeric, strict=True):
        # NumPy's quickest sort takes no NaN, so a missing value stands as infinity.
        by_value[:] = np.fmin(data.x[column].take(entries.row), np.inf).argsort()
        if node[-1] > 0:
            by_value[:] = by_value[node.take(by_value).argsort(kind="stable")]
    return order


def partition(old: Array, blocks: Iterable[slice], source: Ints, spans: list[slice]) -> Array:
    """The order of the new entries, read off that of the old ones that are their `source`.

    Each span of new entries is one branch. An old entry may go down several branches.
    """
    order = np.empty((len(old), len(source)), PLACE)
    new_places = np.full((len(spans), old.shape[1]), -1, PLACE)
    for new_place, span in zip(new_places, spans, strict=True):
        new_place[source[span]] = np.arange(span.start, span.stop)
    for block in blocks:
        entries = old[block].ravel().astype(np.intp)
        for new_place, span in zip(new_places, spans, strict=True):
            moved = pick(new_place, entries)
            order[block, span] = pick(moved, (moved >= 0).nonzero()[0]).reshape(len(old[block]), -1)
    return order
