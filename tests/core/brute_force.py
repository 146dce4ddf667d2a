"""The definition of a greedy tree, tried the slow way. It shares no code with treelab."""

import operator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

SIGNS = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
    "!=": operator.ne,
}
SLACK = 1e-9


def entropy(counts):
    p = counts[counts > 0] / counts.sum()
    return -(p * np.log2(p)).sum()


IMPURITIES = {
    "entropy": entropy,
    "gain_ratio": entropy,
    "gini": lambda counts: 1 - ((counts / counts.sum()) ** 2).sum(),
    "misclassification": lambda counts: 1 - counts.max() / counts.sum(),
}


@dataclass
class Split:
    column: str
    branches: list  # for each branch, which of the node's rows take it
    gain: float
    merit: float


@dataclass
class Search:
    """Searches a table whose last two columns are `weight` and `y`."""

    table: pd.DataFrame
    multiway: bool
    criterion: object = "variance"
    min_samples_leaf: float = 1
    min_samples_split: float = 2
    max_depth: int | None = None
    min_gain: float = 0

    def __post_init__(self):
        self.x, self.categories = {}, {}
        for name, cells in self.table.iloc[:, :-2].items():
            if not pd.api.types.is_numeric_dtype(cells):
                self.categories[name] = sorted(cells.dropna().unique())
                cells = cells.map({label: i for i, label in enumerate(self.categories[name])})
            self.x[name] = cells.to_numpy(float)
        # Whole weights are counts. Others are scaled to a mean of 1, and each row is one row.
        weight = self.table.weight.to_numpy(float)
        counts = (weight % 1 == 0).all()
        self.weight = weight if counts else weight / weight.mean()
        self.rows_per_weight = np.ones(len(weight)) if counts else 1 / self.weight
        y = self.table.y
        self.y = y.to_numpy() if self.criterion == "variance" else pd.factorize(y, sort=True)[0]

    def impurity(self, rows, weights):
        y = self.y[rows]
        if self.criterion == "variance":
            return np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
        function = IMPURITIES.get(self.criterion, self.criterion)
        return function(np.bincount(y, weights, self.y.max() + 1))

    def error(self, rows, weights):
        if self.criterion == "variance":
            return weights.sum() * self.impurity(rows, weights)
        return weights.sum() - np.bincount(self.y[rows], weights).max()

    def partitions(self, column, rows):
        """Every way to ask about a column, in the order that decides ties."""
        x = self.x[column][rows]
        known = ~np.isnan(x)
        values = np.unique(x[known])
        if column not in self.categories:
            return [[x <= value, x > value] for value in values[:-1]]
        if self.multiway:
            return [[x == value for value in values]]
        return [[x == value, known & (x != value)] for value in values]

    def splits(self, rows, weights):
        for column in self.x:
            known = ~np.isnan(self.x[column][rows])
            for branches in self.partitions(column, rows):
                sizes = np.array([weights[branch].sum() for branch in branches])
                n_rows = np.array([weights[b] @ self.rows_per_weight[rows[b]] for b in branches])
                if (n_rows > self.min_samples_leaf * (1 - SLACK)).sum() < 2:
                    continue
                before = sizes.sum() * self.impurity(rows[known], weights[known])
                after = sizes @ [self.impurity(rows[b], weights[b]) for b in branches]
                gain = merit = (before - after) / weights.sum()
                if self.criterion == "gain_ratio":
                    merit = gain / entropy(np.append(sizes, weights[~known].sum()))
                yield Split(column, branches, gain, merit)

    def best(self, rows, weights, depth):
        """The split that a node must make, or None if it must be a leaf."""
        too_few = weights @ self.rows_per_weight[rows] < self.min_samples_split * (1 - SLACK)
        if len(set(self.y[rows])) == 1 or too_few or depth == self.max_depth:
            return None
        splits, slack = list(self.splits(rows, weights)), SLACK * self.impurity(rows, weights)
        top = max((split.merit for split in splits), default=0)
        first = next((split for split in splits if split.merit >= top - slack), None)
        return first if first and first.gain >= self.min_gain - slack else None

    def follow(self, question, rows):
        """The column that a printed question asks about, and the rows on each of its branches."""
        column, *test = question.removesuffix("?").split()
        x = self.x[column][rows]
        known = ~np.isnan(x)
        if not test:
            return column, [x == value for value in np.unique(x[known])]
        sign, value = test
        yes = SIGNS[sign](x, self.categories[column].index(value) if sign == "=" else float(value))
        return column, [yes, known & ~yes]

    def walk(self, tree):
        """Each node, with the rows and weights that the printed questions send to it."""
        nodes = tree.nodes()
        held = {0: (np.arange(len(self.y)), self.weight)}
        for node in nodes.itertuples():
            rows, weights = held.pop(node.Index)
            children = list(nodes.index[nodes.parent.isin([node.Index])])
            yield node, children, rows, weights
            if node.question:
                column, branches = self.follow(node.question, rows)
                unknown = np.isnan(self.x[column][rows])
                for child, branch in zip(children, branches, strict=True):
                    share = weights[branch].sum() / weights[~unknown].sum()
                    sent = weights * np.where(unknown, share, branch)
                    held[child] = rows[sent > 0], sent[sent > 0]

    def check(self, tree):
        """Every node must hold the right rows, and ask the first of the best questions."""
        for node, _, rows, weights in self.walk(tree):
            assert node.rows == pytest.approx(weights.sum()), node
            assert node.impurity == pytest.approx(self.impurity(rows, weights), abs=1e-12), node
            best = self.best(rows, weights, node.depth)
            assert bool(node.question) == (best is not None) == (not node.why_leaf), node
            if best:
                column, branches = self.follow(node.question, rows)
                assert node.gain == pytest.approx(best.gain, abs=SLACK), node
                assert column == best.column, node
                assert np.array_equal(
                    branches[:: -1 if ">=" in node.question else 1], best.branches
                )

    def subtrees(self, tree, cost):
        """The least cost of a pruned tree with each possible number of leaves."""
        below = {}
        for node, children, rows, weights in reversed(list(self.walk(tree))):
            options = {}
            if children:
                n_branches = len(self.categories.get(node.question[:-1], children))
                options = {n_branches - len(children): 0}  # An empty branch is a leaf too.
                for child in children:
                    options = combinations(options, below[child])
            if cost == "error":
                as_leaf = self.error(rows, weights)
            else:
                as_leaf = weights.sum() * self.impurity(rows, weights)
            below[node.Index] = options | {1: as_leaf / self.weight.sum()}
        return below[0]


def combinations(left, right):
    least = {}
    for m, left_cost in left.items():
        for n, right_cost in right.items():
            least[m + n] = min(least.get(m + n, np.inf), left_cost + right_cost)
    return least
