"""Ways to ask about a column of categories."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from treelab.engine.scoring import Contests, Search, Splits
from treelab.formulas.impurity import surprise
from treelab.structure.questions import Shape
from treelab.tables.arrays import Floats, Ints, Pairs, run_totals, runs


@dataclass(eq=False)
class Categories:
    """The categories present in each contest, in order, with the tally of each."""

    contests: Contests
    sizes: Ints  # the number of categories in each contest
    code: Ints
    tally: Floats
    n_rows: Floats  # as limits count them


def one_branch_each(found: Categories) -> Splits:
    """ID3's question: `colour?`, with a branch for green, one for dark and one for pale."""
    contests, search = found.contests, found.contests.search
    target, sizes = search.batch.target, found.sizes
    weight = target.weight(found.tally)
    allowed = np.flatnonzero(run_totals(search.enough(found.n_rows).astype(np.intp), sizes) >= 2)
    cost = run_totals(target.cost(found.tally), sizes)[allowed]

    whole = search.batch.nodes.weight[contests.node]
    p, unknown = weight / whole.repeat(sizes), contests.unknown_weight(allowed) / whole[allowed]
    split_info = run_totals(p * surprise(p), sizes)[allowed] + unknown * surprise(unknown)
    return contests.splits(allowed, Shape.EACH, cost, split_info)


def one_against_rest(found: Categories) -> Splits:
    """CART's question: `colour = green?`, yes or no."""
    contests, sizes = found.contests, found.sizes
    contest, yes = np.arange(len(sizes)).repeat(sizes), found.n_rows
    fewer = np.minimum(yes, run_totals(yes, sizes).take(contest) - yes)
    allowed = ((sizes > 1).take(contest) & contests.search.enough(fewer)).nonzero()[0]
    tally = found.tally.take(allowed, axis=1)
    best, splits = contests.two_way(contest.take(allowed), [tally], Shape.EQUALS)
    splits.value[:] = found.code.take(allowed.take(best))
    return splits


def category_splits(search: Search, columns: Ints, ask: Callable[[Categories], Splits]) -> Splits:
    """Tally every category of these columns at every node, and let `ask` make the questions."""
    batch, target, n_nodes = search.batch, search.batch.target, len(search.batch.nodes)
    code = np.array([batch.data.codes(column).take(batch.entries.row) for column in columns])
    contest = np.arange(len(columns))[:, None] * n_nodes + batch.entries.node
    width = int(batch.data.schema.n_categories[columns].max())
    pairs = Pairs(contest, len(columns) * n_nodes, code, width, target.height)
    tally = target.tally(pairs.group.reshape(code.shape), pairs.n_groups, slice(None))
    found, contest, code = pairs.known(target.weight(tally))
    if len(found) == 0:
        return Splits.empty()

    tally = tally.take(found, axis=1).astype(float, copy=False)
    held, sizes = runs(contest)
    column, node = columns[held // n_nodes], held % n_nodes
    contests = Contests(search, column, node, run_totals(tally, sizes))
    n_rows = target.weight(tally)
    if batch.data.schema.limits_count_rows:
        each = np.tile(batch.counted.entries.weight, len(columns))
        n_rows = np.bincount(pairs.group, each)[found].astype(float)
    return ask(Categories(contests, sizes, code, tally, n_rows))
