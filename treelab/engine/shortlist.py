"""With hundreds of classes, finding the few cuts that are worth a full tally.

Entropy and Gini need only a side's weight and the sum of one term for each class. As a cut slides
past a row, only the term of that row's class changes, so the number of classes costs nothing.
"""

import numpy as np

from treelab.formulas.criteria import Impurity
from treelab.formulas.impurity import gini
from treelab.tables.arrays import Array, Bools, Floats, Ints, running_totals, runs, starts


def near_best(
    impurity: Impurity, cut: Bools, y: Ints, weight: Array, sizes: Ints, slack: Floats
) -> Bools:
    """Which cuts cost no more than the best in their run of entries, plus its `slack`."""

    def term(n: Floats) -> Floats:
        return n**2 if impurity.of is gini else n * np.log2(n + (n == 0))

    def cost(n: Floats, terms: Floats) -> Floats:
        """Weight times impurity: n - Σc²/n, or n log n - Σ c log c."""
        return (n - terms / (n + (n == 0))).clip(0, n) if impurity.of is gini else term(n) - terms

    by_class = y.astype(np.min_scalar_type(y.max())).argsort(kind="stable")
    _, class_sizes = runs((y * len(sizes) + np.arange(len(sizes)).repeat(sizes))[by_class])
    w = weight[by_class]
    own_left, own_right = both_sides(w, class_sizes)
    # Whole numbers stay whole where they can, since NumPy adds them up several times faster.
    joins, leaves = np.empty((2, len(y)), weight.dtype if impurity.of is gini else float)
    joins[by_class] = term(own_left) - term((own_left - w).clip(min=0))
    leaves[by_class] = term(own_right + w) - term(own_right)

    left, right = both_sides(weight, sizes)
    costs = cost(left, running_totals(joins, sizes)) + cost(right, after(leaves, sizes))
    best = np.minimum.reduceat(np.where(cut, costs, np.inf), starts(sizes))
    return cut & (costs <= (best + slack).repeat(sizes))


def both_sides(weight: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """The weight up to and including each item in its run, and the weight after it."""
    return running_totals(weight, sizes).clip(min=0), after(weight, sizes).clip(min=0)


def after(values: Floats, sizes: Ints) -> Floats:
    """The sum of the later items in each item's run."""
    return running_totals(values[::-1], sizes[::-1])[::-1] - values
