"""Numeric columns laid end to end, so that one cumulative sum tallies every cut of them all."""

from collections.abc import Iterable, Iterator

import numpy as np

from treelab.engine.batch import Batch
from treelab.engine.targets import MANY_CLASSES
from treelab.tables.arrays import Floats, Ints, ranges, running_totals, runs

TALLY_CELLS = 400_000  # A larger tally, of classes × cuts, is made a piece at a time.


class Lineup:
    """A run for each contest: the entries at a node, sorted by a column, less the unknown ones."""

    def __init__(self, batch: Batch, which: Ints, node: Ints, sizes: Ints) -> None:
        self.batch, self.node, self.sizes = batch, node, sizes
        self.column = batch.data.numeric.take(which)
        self.last = sizes.cumsum() - 1
        self.contest = np.arange(len(sizes)).repeat(sizes)
        self.cell = ranges(which * len(batch.entries) + batch.starts.take(node), sizes)
        self.entry = batch.order.take(self.cell).astype(np.intp)
        self.x = batch.data.cells(self.column.repeat(sizes), batch.entries.row.take(self.entry))

    def totals(self, grains: Ints) -> tuple[Ints, Ints, Ints]:
        """One cumulative sum along all the runs, with what it is before each and adds in each.

        Whole numbers add up exactly. They may overflow, but their differences are still right.
        """
        total = grains.take(self.entry, axis=-1)
        total.cumsum(axis=-1, out=total)
        end = total.take(self.last, axis=-1)
        before = np.zeros(end.shape, end.dtype)
        before[..., 1:] = end[..., :-1]
        return total, before, end - before

    def tallies(self, after: Ints, contest: Ints) -> tuple[Iterable[Floats], Floats]:
        """The left side of a cut `after` each of some places, in pieces, and each run's whole."""
        target = self.batch.target
        if target.height > MANY_CLASSES:
            whole = target.tally(self.contest, len(self.sizes), self.entry)
            return self.grouped(after), whole.astype(float)
        total, before, whole = self.totals(target.grains)
        left, grain = total.take(after, axis=1), target.grain.take(self.node)
        left -= before.take(contest, axis=1)
        return [grain.take(contest) * left], grain * whole

    def grouped(self, after: Ints) -> Iterator[Floats]:
        """With many classes, the rows between one cut and the next are tallied as a group."""
        target, closes = self.batch.target, np.zeros(len(self.entry), bool)
        closes[after] = closes[self.last] = True
        ends, group = closes.nonzero()[0], closes.cumsum() - closes
        contest = self.contest.take(ends)
        is_cut = ends != self.last.take(contest)
        step, so_far = max(1, TALLY_CELLS // target.height), np.zeros(target.height, np.intp)
        for first in range(0, len(ends), step):
            groups = slice(first, first + step)
            at = slice(*group.searchsorted([groups.start, groups.stop]))
            here = contest[groups]
            tally = target.tally(group[at] - first, len(here), self.entry[at])
            if first and contest[first - 1] == here[0]:
                tally[:, 0] += so_far
            left = running_totals(tally, runs(here)[1])
            so_far = left[:, -1]
            yield left.compress(is_cut[groups], axis=1).astype(float, copy=False)
