"""The two kinds of target, classes and measurements, behind one way of scoring groups of rows.

A *tally* sums up groups of entries, one group to a column. Tallies can be added and subtracted,
which is what lets one cumulative sum score every threshold.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from treelab.formulas.criteria import Impurity
from treelab.formulas.ties import tolerance
from treelab.tables.arrays import Array, Bools, Floats, Ints, Parallel
from treelab.tables.training import Data

GRAINS = 2.0**60  # A node's weight is at most this many grains, and at least half as many.
SMALLEST = np.finfo(float).smallest_subnormal
MANY_CLASSES = 16  # Past this, it pays to avoid work that is done for every class.


@dataclass(eq=False)
class Entries(Parallel):
    """Rows at nodes. A row with an unknown value is at several nodes, with part of its weight."""

    node: Ints
    row: Ints
    weight: Floats


@dataclass(eq=False)
class Summary(Parallel):
    """What each node holds."""

    weight: Floats
    value: Floats  # a row per node: its class counts, or just its mean
    impurity: Floats
    pure: Bools


def summarise(data: Data, entries: Entries, n_nodes: int, impurity: Impurity) -> Summary:
    node, w, y = entries.node, entries.weight, data.y.take(entries.row)
    if n_classes := len(data.schema.classes):
        cells = np.bincount(y * n_nodes + node, w, n_classes * n_nodes)
        counts = cells.astype(float, copy=False).reshape(n_classes, -1).T
        return Summary(
            counts.sum(axis=1), counts, impurity.of(counts), (counts > 0).sum(axis=1) < 2
        )
    weight = np.bincount(node, w, n_nodes).astype(float, copy=False)
    low, high = np.full(n_nodes, np.inf), np.full(n_nodes, -np.inf)
    np.minimum.at(low, node, y)
    np.maximum.at(high, node, y)
    y = y - low[node]  # Shift first: values near 1e9 would swamp their own spread.
    mean = np.bincount(node, w * y, n_nodes) / weight
    variance = np.bincount(node, w * (y - mean[node]) ** 2, n_nodes) / weight
    pure = (high - low <= 2 * np.spacing(np.abs(high))) | (variance == 0)
    return Summary(weight, (low + mean)[:, None], variance, pure)


def count_rows(data: Data, entries: Entries, nodes: Summary) -> Floats:
    """The rows at each node, as limits count them."""
    if not data.schema.limits_count_rows:
        return nodes.weight
    return np.bincount(entries.node, data.n_rows(entries.row, entries.weight)).astype(float)


def for_each(rows: Array, values: Array) -> Array:
    """The values, once for each row."""
    return values if rows.size == len(values) else np.concatenate([values] * len(rows))


class Target:
    """What both kinds share: the entries' weights, and the same weights as whole numbers.

    A *grain* is a tiny share of a node's weight. Counted in grains, sums are exact, and NumPy makes
    them several times faster. A grain is a power of two, so that whole weights stay whole.
    """

    def __init__(self, entries: Entries, node_weight: Floats) -> None:
        self.entries, self.node_weight, self.lightest = entries, node_weight, entries.weight.min()
        self.weights = None if self.lightest == 1 == entries.weight.max() else entries.weight
        self.grain: Floats = np.maximum(np.ldexp(1 / GRAINS, np.frexp(node_weight)[1]), SMALLEST)

    @cached_property
    def weight_grains(self) -> Ints:
        """Rounded up, so that no entry weighs nothing."""
        return np.ceil(self.entries.weight / self.grain.take(self.entries.node)).astype(np.int64)


class Classes(Target):
    """A tally holds the weight of each class."""

    def __init__(self, data: Data, entries: Entries, nodes: Summary, impurity: Impurity) -> None:
        super().__init__(entries, nodes.weight)
        self.y: Array = data.y.take(entries.row)
        self.height = len(data.schema.classes)
        symmetric = impurity.is_built_in
        if self.height > MANY_CLASSES and symmetric and len(data.classes_present) > 2:
            # Which class is which does not matter, so each node numbers just those it holds.
            self.y = (nodes.value > 0).cumsum(axis=1)[entries.node, self.y] - 1
            self.height = int(self.y.max()) + 1
        self.impurity = impurity
        self.unit = np.ones(len(nodes))
        self.tolerance = tolerance(nodes.impurity)

    @cached_property
    def grains(self) -> Ints:
        """A tally of each entry alone, in grains."""
        return (self.y == np.arange(self.height)[:, None]) * self.weight_grains

    def tally(self, group: Ints, n_groups: int, entry: Ints | slice) -> Array:
        """Each row of `group` puts these entries into groups."""
        cell = (self.y[entry] * n_groups + group).ravel()
        w = None if self.weights is None else for_each(group, self.weights[entry])
        return np.bincount(cell, w, self.height * n_groups).reshape(-1, n_groups)

    def weight(self, tally: Floats) -> Floats:
        return tally.sum(axis=0)

    def less(self, tally: Floats, part: Floats) -> Floats:
        """Take a part out of a tally, in place. Fractions must not round to below 0."""
        tally -= part
        return tally if self.weights is None else np.maximum(tally, 0, out=tally)

    def cost(self, tally: Floats) -> Floats:
        """Weight times impurity."""
        return self.weight(tally) * self.impurity.of(tally.T)

    def coordinates(self) -> Floats:
        """Each entry as a point, placed so that the points' variance is their Gini impurity."""
        return corners(self.height).take(self.y, axis=1)


@cache
def corners(n: int) -> Floats:
    """A column for each of n points that are all √2 apart: a line's ends, a triangle's corners.

    >>> corners(3).round(2).tolist()
    [[0.71, -0.71, 0.0], [0.41, 0.41, -0.82]]
    """
    k, point = np.arange(1, n)[:, None], np.arange(n)
    return ((point < k) - k * (point == k)) / np.sqrt(k * (k + 1))


class Measurements(Target):
    """A tally holds the weight and the weighted sum of the target."""

    height = 2

    def __init__(self, data: Data, entries: Entries, nodes: Summary) -> None:
        # Centred and scaled within each node, so that no offset or unit costs any precision.
        mean = nodes.value[:, 0]
        self.unit = nodes.impurity + (nodes.impurity == 0)
        super().__init__(entries, nodes.weight)
        self.y: Array = data.y.take(entries.row) - mean.take(entries.node)
        self.y /= np.sqrt(self.unit).take(entries.node)
        self.tolerance = tolerance(nodes.impurity, mean)

    @cached_property
    def grains(self) -> Ints:
        return np.array([self.weight_grains, (self.weight_grains * self.y).astype(np.int64)])

    def tally(self, group: Ints, n_groups: int, entry: Ints | slice) -> Array:
        y, cell = for_each(group, self.y[entry]), group.ravel()
        w = None if self.weights is None else for_each(group, self.weights[entry])
        total = np.bincount(cell, y if w is None else w * y, n_groups)
        return np.array([np.bincount(cell, w, n_groups), total])

    def weight(self, tally: Floats) -> Floats:
        return tally[0]

    def less(self, tally: Floats, part: Floats) -> Floats:
        """Take a part out of a tally, in place. What is left of a far heavier part is noise."""
        tally -= part
        if self.weights is not None:
            tally *= tally[0] > 1e-14 * part[0]
        return tally

    def cost(self, tally: Floats) -> Floats:
        """The squared error Σy² - (Σy)²/n, less Σy², which no split changes."""
        cost = np.square(tally[1])
        return np.divide(cost, np.minimum(-tally[0], -1e-200), out=cost)  # An empty side weighs 0.

    def coordinates(self) -> Floats:
        return self.y[None]
