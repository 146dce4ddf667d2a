"""With hundreds of classes, finding the few cuts that are worth scoring in full.

Entropy and Gini need only a side's weight and the sum of one term for each class. As a cut slides
past a row, only the term of that row's class changes, so the number of classes costs nothing.
"""

import numpy as np

from treelab.formulas.criteria import Impurity
from treelab.tables.arrays import Array, Bools, Floats, Ints, running_totals, runs, starts

TINY = 1e-100  # stands for a weight of 0, which has no logarithm


def near_best(
    impurity: Impurity, cut: Bools, y: Ints, weight: Array, sizes: Ints, margin: Floats
) -> Bools:
    """Which cuts cost no more than the best in their run of entries, plus its `margin`."""
    assert impurity.term and impurity.from_terms
    zero = 0 if impurity.is_a_variance else TINY  # Gini's whole numbers add up faster as they are.
    term, from_terms = impurity.term, impurity.from_terms
    by_class = y.astype(np.min_scalar_type(y.max())).argsort(kind="stable")
    _, class_sizes = runs((y * len(sizes) + np.arange(len(sizes)).repeat(sizes))[by_class])
    w = weight[by_class]
    own_left, own_right = both_sides(w, class_sizes)
    # How much each row changes the sum of terms as it joins the left side, and leaves the right.
    joins = term(own_left + zero) - term((own_left - w).clip(min=zero))
    leaves = term(own_right + w) - term(own_right + zero)
    joins[by_class], leaves[by_class] = joins.copy(), leaves.copy()

    left, right = both_sides(weight, sizes)
    # For a side that weighs almost nothing, rounding could give any cost, so keep it in range.
    most = impurity.of(np.ones(y.max() + 1))
    costs = from_terms(left + TINY, running_totals(joins, sizes)).clip(0, left * most)
    costs += from_terms(right + TINY, after(leaves, sizes)).clip(0, right * most)
    best = np.minimum.reduceat(np.where(cut, costs, np.inf), starts(sizes))
    return cut & (costs <= (best + margin).repeat(sizes))


def both_sides(weight: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """The weight up to and including each item in its run, and the weight after it."""
    return running_totals(weight, sizes).clip(min=0), after(weight, sizes).clip(min=0)


def after(values: Floats, sizes: Ints) -> Floats:
    """The sum of the later items in each item's run."""
    return running_totals(values[::-1], sizes[::-1])[::-1] - values
