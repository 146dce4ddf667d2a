"""Ruling out cuts: each one's gain, worked out roughly and so quickly.

Only the cuts that come near the best at their node then have to be scored in full. A rough gain
is a ceiling. It may be too high, as it is between equal values, which costs only time. With its
`slack`, it must never be too low.
"""

from functools import reduce
from operator import iadd

import numpy as np

from treelab.engine.batch import Batch
from treelab.engine.scoring import Search
from treelab.engine.targets import GRAINS, MANY_CLASSES
from treelab.formulas.criteria import Impurity
from treelab.formulas.impurity import entropy, gini, variance
from treelab.tables.arrays import Array, Bools, Floats, Ints, pick, places, run_totals

ROUGH = np.float32
BLUR = 1e-5  # more than rough numbers can be out by
CRUMB = 1e-11  # more than rounding can add to a sum of shares
FEW_CELLS = 5_000  # It is quicker to score a smaller batch than to rule anything out.


def has_ceilings(batch: Batch) -> bool:
    usual = batch.impurity.of in (entropy, gini, variance) and batch.target.height <= MANY_CLASSES
    return usual and len(batch.order) > 1 and batch.order.size > FEW_CELLS


class Ceilings:
    """`gain` is shaped like the batch's order. It is in `unit`s, for a cut after each entry."""

    def __init__(self, search: Search) -> None:
        batch, target = search.batch, search.batch.target
        self.batch, self.gain = batch, np.empty(batch.order.shape, ROUGH)
        min_weight = 0 if batch.data.schema.limits_count_rows else search.min_leaf
        self.least = max(min_weight, target.lightest) * (1 - BLUR)  # that a side can weigh
        if target.weights is None and not batch.data.gaps and batch.impurity.of is not entropy:
            self.unit = target.unit
            self.slack = BLUR * batch.nodes.impurity + CRUMB * batch.sizes * target.unit
            self.from_deviations()
        else:
            self.unit = target.grain * GRAINS / batch.weight * target.unit
            self.slack = BLUR * self.unit
            self.from_tallies()
        self.drop_repeats()

    def from_tallies(self) -> None:
        """The gain as the scorer has it: the cost of the known rows, less those of both sides."""
        batch, grains, sizes = self.batch, self.batch.target.grains, self.batch.sizes
        least = np.maximum(np.minimum(self.least, batch.weight) / batch.target.grain, 1)
        least = (least / GRAINS).astype(ROUGH).repeat(sizes)
        whole = run_totals(grains, sizes)[:, None]
        for block in batch.blocks(len(self.gain)):
            total = grains.take(batch.order[block], axis=1)
            total[..., batch.starts[1:]] -= whole[..., :-1]  # so that each node starts afresh
            total.cumsum(axis=2, out=total)
            last = batch.starts + np.maximum(batch.n_known[block] - 1, 0)
            end = total[:, np.arange(len(last))[:, None], last]
            known, _ = rough_cost(end, batch.impurity)
            left, left_weight = rough_cost(total, batch.impurity)
            np.subtract(end.repeat(sizes, axis=2), total, out=total)
            right, right_weight = rough_cost(total, batch.impurity)
            allowed = np.minimum(left_weight, right_weight) >= least
            np.multiply(known.repeat(sizes, axis=1) - left - right, allowed, out=self.gain[block])

    def from_deviations(self) -> None:
        """A quicker way, for variance with equal weights and no gaps.

        A cut with l rows to its left and r to its right lowers the variance by S² / lr, where S
        adds up the left side's deviations from the mean. l and r are the same for every column.
        Gini is a variance too, if each class is a point and all are equally far apart.
        """
        batch, sizes = self.batch, self.batch.sizes
        n = batch.weight.repeat(sizes)
        left = np.arange(1.0, len(n) + 1) - batch.starts.repeat(sizes)
        right, scale = n - left, GRAINS / n
        allowed = np.minimum(left, right) >= self.least
        leverage = (allowed / (left * np.maximum(right, 1) * scale**2)).astype(ROUGH)
        y = batch.target.coordinates()
        deviations = (y - (run_totals(y, sizes) / sizes).repeat(sizes, axis=1)) * scale
        deviations = deviations.astype(np.int64)
        for block in batch.blocks(len(self.gain)):
            s: Array = np.zeros((1, 1, 1), np.int64)
            for stretch in batch.stretches:
                # A node's deviations add up to 0, so S starts afresh at the next node.
                so_far, s = s[..., -1], deviations.take(batch.order[block, stretch], axis=1)
                s[..., 0] += so_far
                squares = np.square(s.cumsum(axis=2, out=s), dtype=ROUGH)
                np.multiply(reduce(iadd, squares), leverage[stretch], out=self.gain[block, stretch])

    def drop_repeats(self) -> None:
        """No cut falls between equal values. It is only worth looking where they are common."""
        batch, (repeating, codes) = self.batch, self.batch.data.repeats
        for block in batch.blocks(len(repeating)):
            which, code = repeating[block], codes[block].take(batch.entries.row, axis=1)
            code = pick(code, batch.order[which] + np.arange(0, code.size, code.shape[1])[:, None])
            self.gain[which, :-1] *= code[:, :-1] != code[:, 1:]

    def highest(self) -> Floats:
        """What each node's most promising cut gains at the least, if it is allowed."""
        top = np.maximum.reduceat(self.gain.max(axis=0), self.batch.starts)
        return top * self.unit - self.slack

    def reaching(self, goal: Floats) -> tuple[Bools, Bools]:
        """The [column, node]s with a cut that might tie with a gain of `goal`, and those cuts."""
        batch = self.batch
        bar = (goal - self.slack - 2 * batch.target.tolerance) / self.unit
        listed = self.gain >= bar.astype(ROUGH).repeat(batch.sizes)
        (which, entry), wanted = places(listed), np.zeros(batch.n_known.shape, bool)
        wanted.ravel()[which * len(goal) + batch.entries.node.take(entry)] = True
        return wanted, listed


def rough_cost(grains: Ints, impurity: Impurity) -> tuple[Array, Array]:
    """A tally's weight times its impurity, less any part that no split changes; and its weight."""
    tally, tiny = np.multiply(grains, 1 / GRAINS, dtype=ROUGH), 0.25 / GRAINS
    if impurity.of is variance:
        return np.square(tally[1]) / np.minimum(-tally[0], -tiny), tally[0]
    counts = np.maximum(tally, tiny, out=tally)
    n = counts.sum(axis=0)
    if impurity.of is gini:
        return np.square(counts).sum(axis=0) / -n, n
    return n * np.log2(n) - (counts * np.log2(counts)).sum(axis=0), n
