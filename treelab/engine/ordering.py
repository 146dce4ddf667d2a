"""Keeping every numeric column sorted as rows go down the tree.

An *order* has a row for each numeric column: the entries by node and then by value, unknown last.
"""

from collections.abc import Iterable

import numpy as np

from treelab.engine.targets import Entries
from treelab.tables.arrays import Array, Floats, Ints, pick
from treelab.tables.training import Data

PLACE = np.int32  # The orders are the largest thing that growth holds.
MANY_BRANCHES = 32  # Past this, sorting again is quicker than one pass for each branch.


def sort(data: Data, entries: Entries) -> Array:
    order = np.empty((len(data.numeric), len(entries)), PLACE)
    node = entries.node.astype(np.min_scalar_type(entries.node[-1]))  # Small numbers sort faster.
    for by_value, column in zip(order, data.numeric, strict=True):
        by_value[:] = argsort(data.x[column].take(entries.row))
        if node[-1] > 0:
            by_value[:] = by_value[node.take(by_value).argsort(kind="stable")]
    return order


def argsort(x: Floats) -> Ints:
    """The places that put x in order, unknown last.

    NumPy sorts numbers far faster than it finds their places. So each value's last few bits make
    way for its place, which then travels with it.

    >>> argsort(np.array([2.5, np.nan, -1, -7, 2.5 - 1e-15]))
    array([3, 2, 4, 0, 1])
    """
    bits, n_spare = np.fmin(x, np.inf).view(np.int64), len(x).bit_length()
    bits ^= bits >> 63 & 2**63 - 1  # Negative floats count the other way from negative integers.
    bits &= -1 << n_spare
    bits |= np.arange(len(x))
    bits.sort()
    places = bits & (1 << n_spare) - 1
    # Neighbours that differ in those bits alone are put in order by their real values.
    bits >>= n_spare
    same = np.zeros(len(x) + 1, bool)
    np.equal(bits[1:], bits[:-1], out=same[1:-1])
    close = (same[1:] | same[:-1]).nonzero()[0]
    unsure = places.take(close)
    places[close] = unsure.take(x.take(unsure).argsort(kind="stable"))
    return places


def partition(old: Array, blocks: Iterable[slice], source: Ints, spans: list[slice]) -> Array:
    """The order of the new entries, read off that of the old ones that are their `source`.

    Each span of new entries is one branch, and keeps the order that its entries had.
    """
    order = np.empty((len(old), len(source)), PLACE)
    renamed = np.full(old.shape[1], -1, PLACE)
    renamed[source] = np.arange(len(source))
    for block in blocks:
        moved = pick(renamed, old[block]).ravel()
        for span in spans:
            inside = moved >= span.start
            if span is not spans[-1]:
                inside &= moved < span.stop
            order[block, span] = pick(moved, inside.nonzero()[0]).reshape(
                -1, span.stop - span.start
            )
    return order


def partition_copies(
    old: Array, blocks: Iterable[slice], source: Ints, spans: list[slice]
) -> Array:
    """The same, where an old entry may go down several branches, and have a new name in each."""
    order = np.empty((len(old), len(source)), PLACE)
    renamed = np.empty((len(spans), old.shape[1]), PLACE)
    taken = np.zeros(old.shape[1], np.min_scalar_type(1 << len(spans) - 1))  # a bit for a branch
    for branch, span in enumerate(spans):
        renamed[branch, source[span]] = np.arange(span.start, span.stop)
        taken[source[span]] |= 1 << branch
    for block in blocks:
        entries = old[block].ravel().astype(np.intp)
        bits = pick(taken, entries)
        for branch, span in enumerate(spans):
            inside = pick(entries, (bits & 1 << branch > 0).nonzero()[0])
            order[block, span] = pick(renamed[branch], inside).reshape(-1, span.stop - span.start)
    return order
