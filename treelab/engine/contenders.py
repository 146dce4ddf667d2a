"""Growth needs only each node's winner and its ties, so it scores as few cuts as it can."""

import numpy as np

from treelab.engine.batch import Batch
from treelab.engine.ceilings import Ceilings, has_ceilings
from treelab.engine.scoring import Splits
from treelab.engine.search import ask_labels, ask_numbers, candidates, search_for
from treelab.structure.recipe import Recipe
from treelab.tables.arrays import Floats


def contenders(recipe: Recipe, batch: Batch, min_leaf: float) -> Splits:
    """The recipe's candidates, less some that are sure to lose."""
    if recipe.by_ratio or not has_ceilings(batch):
        return candidates(recipe, batch, min_leaf)
    search = search_for(recipe, batch, min_leaf)
    labelled, ceilings = ask_labels(recipe, search), Ceilings(search)

    def rivals(goal: Floats) -> list[Splits]:
        """The thresholds that might gain as much as each node's goal."""
        wanted, listed = ceilings.reaching(goal)
        return ask_numbers(recipe, search, wanted, listed)

    # Aim just under the highest ceiling. Where nothing gains that much, aim at the best found.
    goal = np.maximum(ceilings.highest(), best_gain(labelled, batch))
    splits = Splits.join(labelled + rivals(goal))
    best = best_gain([splits], batch)
    missed = (best < goal) & (goal > 0)
    if not missed.any():
        return splits
    kept = ~missed[splits.node] | (batch.data.schema.n_categories[splits.column] > 0)
    return Splits.join([splits[kept], *rivals(np.where(missed, best, np.inf))])


def best_gain(found: list[Splits], batch: Batch) -> Floats:
    best = np.full(len(batch.nodes), -np.inf)
    for splits in found:
        np.maximum.at(best, splits.node, splits.gain)
    return best


def drawn_contenders(
    recipe: Recipe, batch: Batch, min_leaf: float, n: int, random: np.random.Generator
) -> Splits:
    """The candidates of n columns for each node, drawn from those that can split it."""
    search = search_for(recipe, batch, min_leaf)
    turn = random.random((len(batch.nodes), len(batch.data.x)))  # The lowest is drawn first.

    def nth(turns: Floats) -> Floats:
        return np.partition(turns, n - 1, axis=1)[:, n - 1]

    def last_drawn(splits: Splits) -> Floats:
        able = np.full(turn.shape, np.inf)
        able[splits.node, splits.column] = turn[splits.node, splits.column]
        return nth(able)

    # Score the first n columns. Where some of them cannot split, draw on the others.
    numeric = turn.T[batch.data.numeric]
    first = numeric <= nth(turn)
    splits = Splits.join(ask_labels(recipe, search) + ask_numbers(recipe, search, first))
    more = ~first & (numeric < last_drawn(splits))
    splits = Splits.join([splits, *ask_numbers(recipe, search, more)])
    return splits[turn[splits.node, splits.column] <= last_drawn(splits)[splits.node]]
