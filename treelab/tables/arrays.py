"""Names for NumPy's array types, and the few array idioms that treelab uses throughout.

The engine works on many nodes at once by laying their items end to end in one array. Each node's
stretch is a *run*, and `sizes` gives the length of every run.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Array = NDArray[Any]


@dataclass(eq=False)
class Parallel:
    """Arrays of one length, which are indexed and joined together like the rows of a table."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, index: Array | slice) -> Self:
        if not isinstance(index, slice) and index.dtype == bool:
            index = index.nonzero()[0]  # once, and not again for every array
        return type(self)(*[getattr(self, name)[index] for name in self.__dataclass_fields__])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        columns = ([getattr(part, name) for part in parts] for name in cls.__dataclass_fields__)
        return cls(*(np.concatenate(column) for column in columns))


def pick(values: Array, at: Array) -> Array:
    """values[at], where no place is out of range. This is NumPy's quickest way of not checking."""
    return values.take(at, mode="wrap")


def starts(sizes: Ints) -> Ints:
    """Where each run begins.

    >>> starts(np.array([3, 1, 2]))
    array([0, 3, 4])
    """
    return sizes.cumsum() - sizes


def slices(sizes: Ints) -> list[slice]:
    """Where each run lies.

    >>> slices(np.array([3, 1]))
    [slice(0, 3, None), slice(3, 4, None)]
    """
    return [slice(*ends) for ends in pairwise([0, *sizes.cumsum().tolist()])]


def ranges(first: Ints, sizes: Ints) -> Ints:
    """Runs that count up from each `first`.

    >>> ranges(np.array([10, 4]), np.array([3, 2]))
    array([10, 11, 12,  4,  5])
    """
    return np.arange(sizes.sum()) + (first - starts(sizes)).repeat(sizes)


def places(table: Bools) -> tuple[Ints, Ints]:
    """The row and column of each True, as `nonzero` gives them, but several times faster."""
    cell = table.ravel().nonzero()[0]
    row = cell // table.shape[1]
    return row, cell - row * table.shape[1]


def runs(labels: Ints) -> tuple[Ints, Ints]:
    """The label and the size of each run of equal labels.

    >>> runs(np.array([4, 4, 4, 7, 9, 9]))
    (array([4, 7, 9]), array([3, 1, 2]))
    """
    edge = np.ones(len(labels) + 1, bool)
    edge[1:-1] = labels[1:] != labels[:-1]
    edges = edge.nonzero()[0]
    return labels[edges[:-1]], edges[1:] - edges[:-1]


def run_totals(values: Array, sizes: Ints) -> Array:
    """The sum of each run, along the last axis. No run may be empty."""
    return np.add.reduceat(values, starts(sizes), axis=-1)


def running_totals(values: Array, sizes: Ints) -> Array:
    """Cumulative sums along the last axis, starting afresh in each run.

    >>> running_totals(np.array([1, 2, 3, 10, 5, 5]), np.array([3, 1, 2]))
    array([ 1,  3,  6, 10,  5, 10])
    """
    first = starts(sizes)
    if values.dtype.kind != "f":  # Whole numbers may overflow, but their differences stay right.
        totals = values.cumsum(axis=-1)
        totals -= (totals[..., first] - values[..., first]).repeat(sizes, axis=-1)
        return totals
    # Take each run away again before the next, so that the sum stays small and keeps its digits.
    totals = values.copy()
    totals[..., first[1:]] -= np.add.reduceat(values, first, axis=-1)[..., :-1]
    totals.cumsum(axis=-1, out=totals)
    # Rounding leaves a trace of the earlier runs behind. Take it away, so that 0 stays 0.
    totals -= totals[..., first].repeat(sizes, axis=-1)
    totals += values[..., first].repeat(sizes, axis=-1)
    return totals


class Groups:
    """A group for each pair of an owner and a code, such as a node and a category. -1 is unknown.

    >>> groups = Groups(np.array([0, 0, 1, 1]), 2, np.array([2, -1, 0, 0]), 3)
    >>> _, owner, code = groups.known(np.bincount(groups.group, minlength=groups.n_groups))
    >>> owner.tolist(), code.tolist()
    ([0, 1], [2, 0])
    """

    def __init__(self, owner: Ints, n_owners: int, code: Array, n_codes: int, depth: int = 1):
        """`depth` is how many numbers will be kept for each group."""
        self.width = n_codes + 1
        self.group: Ints = (owner * self.width + 1 + code).ravel()
        self.n_groups, self.keys = n_owners * self.width, None
        if self.n_groups * depth > 4 * len(self.group) + 1000:  # Most would stay empty.
            self.keys, self.group = renumber(self.group, self.n_groups)
            self.n_groups = len(self.keys)

    def known(self, weight: Array) -> tuple[Ints, Ints, Ints]:
        """The groups that have some weight and a known code, with the owner and code of each."""
        found = weight.nonzero()[0]
        owner, code = np.divmod(found if self.keys is None else self.keys[found], self.width)
        known = code.nonzero()[0]
        return found[known], owner[known], code[known] - 1


def renumber(keys: Ints, limit: int) -> tuple[Ints, Ints]:
    """The distinct keys, all below `limit`, and the place of each key among them.

    >>> renumber(np.array([7, 2, 7]), limit=10)
    (array([2, 7]), array([1, 0, 1]))
    """
    if limit > 8 * len(keys) + 1000:
        return np.unique(keys, return_inverse=True)
    present = np.zeros(limit, bool)  # few possible keys: marking them is quicker than sorting
    present[keys] = True
    return present.nonzero()[0], (present.cumsum() - 1).take(keys)
