"""How C4.5 picks its question: by gain ratio, among the columns with at least average gain.

Gain ratio alone favours a question that splits off a few rows, whose split information is tiny.
"""

from dataclasses import dataclass

import numpy as np

from treelab.engine.batch import Batch
from treelab.engine.splits import Splits
from treelab.formulas.ties import TOLERANCE
from treelab.tables.arrays import Bools, Floats
from treelab.tables.training import Data

MARGIN = 0.001  # A gain this far below the average still passes.


@dataclass(frozen=True, eq=False)
class Screening:
    """C4.5's view of some splits. Each array has one entry for each split."""

    penalty: Floats
    gain: Floats  # after the penalty
    gain_ratio: Floats
    averaged: Bools  # whether its gain goes into the average
    average: Floats  # at its node; NaN if there is nothing to average
    gains: Bools  # whether the gain is above 0
    passes: Bools

    def verdict(self, at: int) -> str:
        if not self.gains[at]:
            return "failed: the gain is not above 0"
        if not self.averaged.any():
            return "failed: there is no gain to average"
        return "passed" if self.passes[at] else "failed: the gain is below the average"


def screen(splits: Splits, batch: Batch) -> Screening:
    node, tolerance = splits.node, batch.target.tolerance[splits.node]
    # The best of many thresholds gains something by luck, so it pays for the bits that name it.
    penalty = np.log2(splits.n_cuts) / batch.nodes.weight[node]
    gain = splits.gain - penalty
    ratio, gains = gain / splits.split_info, gain > tolerance

    # A column is judged by the lowest of its best thresholds. Another can only tie with that.
    pair = node * len(batch.data.x) + splits.column
    _, first, which = np.unique(pair, return_index=True, return_inverse=True)
    first_cut = first[which]
    as_good = np.abs(ratio - ratio[first_cut]) <= tolerance

    of_categories = batch.data.schema.n_categories[splits.column] > 0
    averaged = (first_cut == np.arange(len(splits))) & (gains | of_categories)
    averaged &= ~too_many_categories(batch.data)[splits.column]
    total, n = np.bincount(node, gain * averaged)[node], np.bincount(node, averaged)[node]
    average = total / np.where(n > 0, n, np.nan)
    passes = gains & as_good & (gain >= average - MARGIN)
    return Screening(penalty, gain, ratio, averaged, average, gains, passes)


def too_many_categories(data: Data) -> Bools:
    """Columns like an id, whose gain would swell the average, unless there are no others."""
    many = data.schema.n_categories >= 0.3 * data.weight.sum() * (1 - TOLERANCE)
    return many & ~many.all()
