"""Scoring candidate splits, and choosing among them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from treelab.engine.batch import Batch
from treelab.formulas.impurity import entropy
from treelab.formulas.ties import TOLERANCE
from treelab.structure.questions import Questions, Shape
from treelab.tables.arrays import Bools, Floats, Ints

MAX_TIES = 8  # kept for each column at each node: on a column of ids, every row ties


@dataclass(eq=False)
class Splits(Questions):
    """Questions that nodes could ask, with their scores."""

    node: Ints
    gain: Floats
    split_info: Floats
    n_cuts: Ints  # how many thresholds it was the best of, if the search counts them; else 1

    @classmethod
    def empty(cls) -> Self:
        ints, floats = np.empty(0, np.intp), np.empty(0)
        return cls(
            **vars(Questions.none(0)), node=ints, gain=floats, split_info=floats, n_cuts=ints
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return super().join(parts or [cls.empty()])

    @property
    def gain_ratio(self) -> Floats:
        return self.gain / self.split_info


@dataclass(frozen=True)
class Search:
    """What a search for splits allows, and what it keeps."""

    batch: Batch
    min_leaf: float  # the rows with a known value that two branches must each hold
    with_split_info: bool = True  # growth by gain alone is quicker without
    by_ratio: bool = False  # rank one column's splits by gain ratio, not by gain
    keep_all: bool = False  # keep every split, to draw them, and not just each column's best
    wary_of_cuts: bool = False  # count the thresholds, and allow none near either end

    def enough(self, n_rows: Floats) -> Bools:
        return n_rows >= self.min_leaf * (1 - TOLERANCE)


@dataclass(eq=False)
class Contests:
    """A contest is one column at one node."""

    search: Search
    column: Ints
    node: Ints
    known: Floats  # the tally of the rows whose value is known

    def select(self, at: Ints) -> "Contests":
        return Contests(self.search, self.column[at], self.node[at], self.known[:, at])

    def splits(self, contest: Ints, shape: Shape, cost_after: Floats, split_info: Floats) -> Splits:
        """Dividing by the node's whole weight scales the gain by the share of known rows."""
        target, node, n = self.search.batch.target, self.node.take(contest), len(contest)
        known = self.known.take(contest, axis=1)
        gain = (target.cost(known) - cost_after) / self.search.batch.weight.take(node)
        gain *= target.unit.take(node)
        gain[np.abs(gain) <= target.tolerance.take(node)] = 0
        asked = (
            self.column.take(contest),
            np.full(n, int(shape), np.int8),
            np.zeros(n),
            np.empty(n, object),
        )
        return Splits(*asked, node, gain, split_info, np.ones(n, np.intp))

    def unknown_weight(self, contest: Ints) -> Floats:
        batch = self.search.batch
        weight = batch.nodes.weight[self.node[contest]]
        unknown = weight - batch.target.weight(self.known)[contest]
        return np.where(unknown > 1e-12 * weight, unknown, 0)

    def two_way(self, contest: Ints, yes: Iterable[Floats], shape: Shape) -> tuple[Ints, Splits]:
        """The best candidates of each contest, given the tally that each would answer "yes".

        The tally may come in pieces, each for the next few candidates.
        Returns their positions, and their splits with the `value` still to be filled in.
        """
        search, target = self.search, self.search.batch.target
        cost, yes_weight, first = np.empty(len(contest)), np.empty(len(contest)), 0
        for tally in yes:
            piece = slice(first, first := first + tally.shape[1])
            no = target.less(self.known.take(contest[piece], axis=1), tally)
            np.add(target.cost(tally), target.cost(no), out=cost[piece])
            if search.with_split_info:
                yes_weight[piece] = target.weight(tally)

        def scores(at: Ints) -> Splits:
            chosen, split_info = contest.take(at), np.full(len(at), np.nan)
            if search.with_split_info:  # Unknown rows count as one more branch.
                known = target.weight(self.known).take(chosen)
                sides = yes_weight.take(at), (known - yes_weight.take(at)).clip(min=0)
                split_info = entropy(np.array([*sides, self.unknown_weight(chosen)]).T)
            return self.splits(chosen, shape, cost.take(at), split_info)

        if search.keep_all:
            best = np.arange(len(contest))
        elif search.by_ratio:
            ratio = scores(np.arange(len(contest))).gain_ratio
            best = lowest(-ratio, contest, target.tolerance.take(self.node))
        else:
            as_cost = target.tolerance / target.unit * search.batch.weight
            best = lowest(cost, contest, as_cost.take(self.node))
        return best, scores(best)


def lowest(cost: Floats, contest: Ints, tolerance: Floats) -> Ints:
    """The candidates that equal the best in their contest."""
    least = np.full(len(tolerance), np.inf)
    np.minimum.at(least, contest, cost)
    level = (cost <= (least + tolerance).take(contest)).nonzero()[0]
    if len(level) <= MAX_TIES:
        return level
    contest = contest.take(level)
    late = contest[MAX_TIES:] == contest[:-MAX_TIES]
    return np.delete(level, late.nonzero()[0] + MAX_TIES) if late.any() else level
