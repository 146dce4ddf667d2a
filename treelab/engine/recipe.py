"""The choices that make one tree algorithm differ from another, and the limits on growth."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from treelab.arrays import Bools, Floats
from treelab.engine.batch import Batch
from treelab.engine.categories import Categories, category_splits
from treelab.engine.impurity import Impurity, entropy, gini, misclassification
from treelab.engine.own_impurity import OwnImpurity
from treelab.engine.scoring import Search, Splits, highest_gain, highest_gain_ratio
from treelab.engine.thresholds import Placement, midpoint, threshold_splits
from treelab.errors import TreelabError, check_number, one_of, quote

Criterion = str | Impurity

CRITERIA: dict[str, Impurity] = {
    "entropy": entropy,
    "gini": gini,
    "misclassification": misclassification,
    "gain_ratio": entropy,
}


@dataclass(frozen=True)
class Recipe:
    name: str
    impurity: Impurity
    categories: Callable[[Categories], Splits]
    numbers: Placement = midpoint
    choose: Callable[[Splits, Batch], Floats] = highest_gain
    wary_of_cuts: bool = False  # thresholds pay a penalty, and keep away from the ends

    def scored_by(self, criterion: Criterion) -> "Recipe":
        """This recipe with a criterion's name, or with a function of class counts."""
        if not callable(criterion):
            impurity = one_of("criterion", criterion, CRITERIA)
        else:
            impurity = criterion if criterion in CRITERIA.values() else OwnImpurity(criterion)
        choose = highest_gain_ratio if criterion == "gain_ratio" else highest_gain
        return replace(self, impurity=impurity, choose=choose)

    def candidates(
        self, batch: Batch, min_leaf: float, *, to_show: bool = False, keep_all: bool = False
    ) -> Splits:
        """The best split of each column at each node, followed by any that tie with it."""
        search = self.search(batch, min_leaf, to_show=to_show, keep_all=keep_all)
        every = np.ones((len(batch.order), len(batch.nodes)), bool)
        return Splits.join(self.ask_labels(search) + self.ask_numbers(search, every))

    def search(
        self, batch: Batch, min_leaf: float, *, to_show: bool = False, keep_all: bool = False
    ) -> Search:
        with_split_info = to_show or self.choose is not highest_gain
        by_ratio = self.choose is highest_gain_ratio
        return Search(batch, min_leaf, with_split_info, by_ratio, keep_all, self.wary_of_cuts)

    def ask_labels(self, search: Search) -> list[Splits]:
        labelled = search.batch.data.schema.n_categories.nonzero()[0]
        blocks = search.batch.blocks(len(labelled))
        return [category_splits(search, labelled[block], self.categories) for block in blocks]

    def ask_numbers(
        self, search: Search, wanted: Bools, listed: Bools | None = None
    ) -> list[Splits]:
        return threshold_splits(search, wanted, self.numbers, listed)

    def winners(self, splits: Splits, batch: Batch) -> Splits:
        """Each node's winner, followed by the splits that tie with it.

        The earlier column comes first, then the lower threshold or the earlier category.
        """
        merit = self.choose(splits, batch)
        best = np.full(len(batch.nodes), -np.inf)
        np.maximum.at(best, splits.node, merit)
        level = (merit >= (best - batch.target.tolerance)[splits.node]) & (merit > -np.inf)
        tied = level.nonzero()[0]
        contest = (splits.node * len(batch.data.x) + splits.column).take(tied)
        return splits[tied.take(contest.argsort(kind="stable"))]


@dataclass(frozen=True)
class Limits:
    """When growth stops. A row with a count of 5 is five rows."""

    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    min_gain: float = 0
    max_features: int | float | str | None = None
    random_state: int | None = None

    def __post_init__(self) -> None:
        for name in ("min_samples_split", "min_samples_leaf", "min_gain"):
            check_number(name, getattr(self, name))
        for name in ("max_depth", "random_state"):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), whole=True)
                object.__setattr__(self, name, int(getattr(self, name)))

    def n_features(self, n_columns: int) -> int:
        """How many columns each node may choose among."""
        wanted = self.max_features
        if wanted is None:
            return n_columns
        if isinstance(wanted, str):
            shrink = one_of("max_features", wanted, {"sqrt": math.sqrt, "log2": math.log2})
            return max(1, int(shrink(max(1, n_columns))))
        if isinstance(wanted, float) and 0 < wanted <= 1:
            return max(1, int(wanted * n_columns))
        if isinstance(wanted, int | np.integer) and wanted is not True and wanted >= 1:
            return int(wanted)
        raise TreelabError(
            'max_features must be a number of columns, a share up to 1.0, "sqrt" or "log2", '
            f"not {quote(wanted)}."
        )
