"""Finding each node's candidate splits, and the best of them."""

import numpy as np

from treelab.engine.average_gain import highest_ratio_above_average
from treelab.engine.batch import Batch
from treelab.engine.categories import category_splits, one_against_rest, one_branch_each
from treelab.engine.scoring import Search, Splits
from treelab.engine.subsets import best_subset
from treelab.engine.thresholds import midpoint, observed, seen_value, threshold_splits
from treelab.structure.recipe import Recipe
from treelab.tables.arrays import Bools, Floats

QUESTIONS = {"each": one_branch_each, "one against rest": one_against_rest, "subsets": best_subset}
PLACES = {"midpoint": midpoint, "observed": observed, "seen value": seen_value}


def candidates(
    recipe: Recipe, batch: Batch, min_leaf: float, *, to_show: bool = False, keep_all: bool = False
) -> Splits:
    search = search_for(recipe, batch, min_leaf, to_show=to_show, keep_all=keep_all)
    every = np.ones((len(batch.order), len(batch.nodes)), bool)
    return Splits.join(ask_labels(recipe, search) + ask_numbers(recipe, search, every))


def search_for(
    recipe: Recipe, batch: Batch, min_leaf: float, *, to_show: bool = False, keep_all: bool = False
) -> Search:
    by_ratio = recipe.by_ratio and not recipe.is_c45
    return Search(batch, min_leaf, to_show or recipe.by_ratio, by_ratio, keep_all, recipe.is_c45)


def ask_labels(recipe: Recipe, search: Search) -> list[Splits]:
    labelled = search.batch.data.schema.n_categories.nonzero()[0]
    blocks = search.batch.blocks(len(labelled))
    return [
        category_splits(search, labelled[block], QUESTIONS[recipe.categories]) for block in blocks
    ]


def ask_numbers(
    recipe: Recipe, search: Search, wanted: Bools, listed: Bools | None = None
) -> list[Splits]:
    return threshold_splits(search, wanted, PLACES[recipe.numbers], listed)


def scores_of(recipe: Recipe, splits: Splits, batch: Batch) -> Floats:
    if recipe.is_c45:
        return highest_ratio_above_average(splits, batch)
    return splits.gain_ratio if recipe.by_ratio else splits.gain


def winners_of(recipe: Recipe, splits: Splits, batch: Batch) -> Splits:
    merit = scores_of(recipe, splits, batch)
    best = np.full(len(batch.nodes), -np.inf)
    np.maximum.at(best, splits.node, merit)
    level = (merit >= (best - batch.target.tolerance)[splits.node]) & (merit > -np.inf)
    tied = level.nonzero()[0]
    contest = (splits.node * len(batch.data.x) + splits.column).take(tied)
    return splits[tied.take(contest.argsort(kind="stable"))]
