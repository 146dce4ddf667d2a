"""Ways to ask about a column of numbers, or of ordered categories."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from treelab.engine.lineup import Lineup
from treelab.engine.scoring import Contests, Search, Splits
from treelab.engine.shortlist import near_best
from treelab.engine.targets import MANY_CLASSES
from treelab.formulas.c45 import least_side
from treelab.formulas.impurity import entropy, gini
from treelab.formulas.ties import TOLERANCE
from treelab.structure.questions import Shape
from treelab.tables.arrays import Bools, Floats, Ints, places, run_totals
from treelab.tables.training import Data


@dataclass(eq=False)
class Gaps:
    """The places chosen for cuts: each lies between two values that are neighbours at a node."""

    data: Data
    column: Ints
    low: Floats
    high: Floats


Placement = Callable[[Gaps], tuple[Shape, Floats]]


def midpoint(gaps: Gaps) -> tuple[Shape, Floats]:
    """`column <= t?`, with t halfway between two neighbouring values."""
    low, high = gaps.low, gaps.high
    middle = low / 2 + high / 2
    # A hair higher, so that a value exactly halfway answers yes however the halves rounded.
    hair = np.minimum(4 * np.spacing(np.maximum(-low, high)), 2e-6 * (high / 2 - low / 2))
    middle = np.where(np.abs(middle) > hair, middle + hair, 0)
    return Shape.AT_MOST, np.where((low <= middle) & (middle < high), middle, low)


def observed(gaps: Gaps) -> tuple[Shape, Floats]:
    """`column >= t?`, with t a value seen at the node."""
    return Shape.AT_LEAST, gaps.high


def seen_value(gaps: Gaps) -> tuple[Shape, Floats]:
    """C4.5's `column <= t?`, with t the last value in the whole table up to the midpoint."""
    shape, value = midpoint(gaps)
    value = np.minimum(
        value + 2e-6 * (gaps.high / 2 - gaps.low / 2), np.nextafter(gaps.high, value)
    )
    for column in np.unique(gaps.column):
        seen, at = gaps.data.seen(column), gaps.column == column
        value[at] = seen[seen.searchsorted(value[at], "right") - 1]
    return shape, value


def threshold_splits(
    search: Search, wanted: Bools, place: Placement, listed: Bools | None = None
) -> list[Splits]:
    """Score the cuts of each wanted[numeric column, node], a cache-full of entries at a time.

    If some cuts are `listed`, by their place in the batch's order, no others are scored.
    """
    batch = search.batch
    # A cut needs two known values, and enough rows for two leaves.
    divisible = (batch.n_known > 1) & search.enough(batch.counted.node_weight * (0.5 + TOLERANCE))
    node, which = places((wanted & divisible).T)
    if len(node) == 0:
        return []
    sizes = batch.n_known.take(which * len(batch.nodes) + node)
    lineups = (Lineup(batch, which[part], node[part], sizes[part]) for part in batch.parts(sizes))
    return [best_cuts(search, lineup, place, listed) for lineup in lineups]


def best_cuts(search: Search, lineup: Lineup, place: Placement, listed: Bools | None) -> Splits:
    """Each contest's best cut, and those that tie with it."""
    allowed = allowed_cuts(search, lineup)
    cut = promising_cuts(search, lineup, allowed)
    after = (cut if listed is None else cut & listed.take(lineup.cell)).nonzero()[0]
    if len(after) == 0:
        return Splits.empty()

    contest = lineup.contest.take(after)
    left, whole = lineup.tallies(after, contest)
    contests = Contests(search, lineup.column, lineup.node, whole)
    best, splits = contests.two_way(contest, left, Shape.AT_MOST)
    after = after.take(best)
    gaps = Gaps(search.batch.data, splits.column, lineup.x.take(after), lineup.x[1:].take(after))
    splits.shape[:], splits.value = place(gaps)
    if (ordered := gaps.data.schema.ordered[splits.column]).any():
        splits.shape[ordered] = Shape.UP_TO
        splits.value[ordered] = (gaps.low + gaps.high)[ordered] // 2 + 0.5
    if search.wary_of_cuts:
        splits.n_cuts = run_totals(allowed.astype(np.intp), lineup.sizes)[contest.take(best)]
    return splits


def allowed_cuts(search: Search, lineup: Lineup) -> Bools:
    """Whether a cut may follow each entry: the value must change, and no side be too small."""
    counted, x, sizes = search.batch.counted, lineup.x, lineup.sizes
    cut = np.empty(len(x), bool)
    np.less(x[:-1], x[1:], out=cut[:-1])
    cut[lineup.last] = False
    if search.wary_of_cuts or counted.lightest < search.min_leaf:
        left, before, known = lineup.totals(counted.weight_grains)
        left -= before.repeat(sizes)
        least: Floats | float = search.min_leaf
        grain = counted.grain.take(lineup.node)
        if search.wary_of_cuts:
            n_classes = len(search.batch.data.schema.classes)
            least = np.maximum(least, least_side(grain * known, n_classes))
        floor = np.minimum(least * (1 - TOLERANCE) / grain, known).astype(np.int64)
        cut &= (left >= floor.repeat(sizes)) & (left <= (known - floor).repeat(sizes))
    return cut


def promising_cuts(search: Search, lineup: Lineup, allowed: Bools) -> Bools:
    """The allowed cuts, less some that cannot be the best in their contest."""
    batch, target = search.batch, search.batch.target
    if batch.impurity.of not in (entropy, gini) or search.by_ratio or search.keep_all:
        return allowed
    # With these impurities, sliding a cut along rows of one class gains most at one end.
    cut, y = allowed.copy(), target.y.take(lineup.entry)
    cut[1:-1] &= ~(allowed[:-2] & allowed[2:] & (y[1:-1] == y[2:]))
    if target.height <= MANY_CLASSES:
        return cut
    # Well above both a tie and any rounding, so that no winner is left off the list.
    slack = ((2 * target.tolerance + TOLERANCE) * batch.weight)[lineup.node]
    weight = np.ones_like(y) if target.weights is None else target.weights.take(lineup.entry)
    return near_best(batch.impurity, cut, y, weight, lineup.sizes, slack)
