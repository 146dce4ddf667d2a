"""The training rows at one node, and how a question divides them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from treelab.formulas.impurity import variance
from treelab.formulas.ties import tolerance
from treelab.structure.nested import NO, YES, Node, Question
from treelab.structure.recipe import Limits, Recipe
from treelab.tables.arrays import Array, Bools, Floats, Ints
from treelab.tables.columns import UNSEEN, Column
from treelab.tables.training import Data

SIGNS: dict[str, Any] = {"<=": np.less_equal, ">=": np.greater_equal, "=": np.equal, "in": np.isin}


@dataclass(frozen=True, eq=False)
class Rows:
    data: Data  # the whole table. A category is stored as its position, and a gap as NaN.
    recipe: Recipe
    limits: Limits
    index: Ints  # which of the table's rows are here
    weight: Floats  # how much of each is here
    depth: int = 0

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.data.schema.columns

    def values(self, column: Column) -> Floats:
        return self.data.x[self.columns.index(column), self.index]

    def distinct(self, column: Column) -> list[float]:
        """A column's known values, each once, from the lowest to the highest."""
        return [value for value in np.unique(self.values(column)).tolist() if not np.isnan(value)]

    def where(self, keep: Bools) -> "Rows":
        return replace(self, index=self.index[keep], weight=self.weight[keep])

    @property
    def targets(self) -> Array:
        return self.data.y[self.index]

    @property
    def class_counts(self) -> Array:
        return np.bincount(self.targets, self.weight, len(self.data.schema.classes))

    @property
    def total(self) -> float:
        return float(self.weight.sum())

    @property
    def n_rows(self) -> float:
        """The rows as limits count them. It is their total, unless the weights are not counts."""
        return float(self.data.n_rows(self.index, self.weight).sum())

    @cached_property
    def tolerance(self) -> float:
        """Two gains that are this close differ only by rounding."""
        node = leaf(self)
        mean = node.value[0] if self.recipe.is_regression else None
        return float(tolerance(np.array(node.impurity), mean))


def leaf(rows: Rows) -> Node:
    """A leaf predicts the class shares of its rows or, for regression, their mean."""
    if rows.recipe.is_regression:
        first = rows.targets[:1]  # Take it away first: values near 1e9 would swamp their spread.
        mean = first + np.average(rows.targets - first, weights=rows.weight)
        spread = float(variance(rows.targets, rows.weight))
        return Node(rows.total, mean, mean, spread, errors=rows.total * spread, rows=rows)
    counts = rows.class_counts
    total, impurity = counts.sum(), rows.recipe.impurity.of(counts)
    return Node(total, counts, counts / total, impurity, errors=total - counts.max(), rows=rows)


def answers(question: Question, values: Floats) -> Floats:
    """The answer for each value, or NaN if it is unknown."""
    unknown = np.isnan(values)
    if question.column.categories and question.sign != "=":
        unknown |= values == UNSEEN  # A new category is not "red", but no more can be said.
    if question.sign != "which":
        values = np.where(SIGNS[question.sign](values, question.value), YES, NO)
    return np.where(unknown, np.nan, values)


def known_groups(rows: Rows, question: Question) -> dict[int, Rows]:
    """The rows that give each answer. Those whose answer is unknown are left out."""
    given = answers(question, rows.values(question.column))
    distinct = np.unique(given[~np.isnan(given)])
    return {int(answer): rows.where(given == answer) for answer in distinct}


def divide(rows: Rows, question: Question) -> dict[int, Rows]:
    """The rows of each child. A row with a gap is shared among all the children."""
    given = answers(question, rows.values(question.column))
    unknown = np.isnan(given)
    children = {}
    for answer, group in known_groups(rows, question).items():
        share = group.total / rows.where(~unknown).total
        weight = np.where(unknown, share * rows.weight, rows.weight)
        child = replace(rows, weight=weight, depth=rows.depth + 1)
        children[answer] = child.where(unknown | (given == answer))
    return children
