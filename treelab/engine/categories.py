"""Ways to ask about a column of categories."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from treelab.engine.splits import Pairs, Search, Splits
from treelab.formulas.impurity import surprise
from treelab.structure.questions import Shape
from treelab.tables.arrays import Floats, Groups, Ints, run_totals, runs


@dataclass(eq=False)
class Categories:
    """The categories present in each pair of a node and a column, with their sums."""

    pairs: Pairs
    sizes: Ints  # the number of categories in each pair
    code: Ints
    sums: Floats
    n_rows: Floats  # as limits count them


def one_branch_each(found: Categories) -> Splits:
    """ID3's question: `colour?`, with a branch for green, one for dark and one for pale."""
    pairs, search = found.pairs, found.pairs.search
    target, sizes = search.batch.target, found.sizes
    weight = target.weight(found.sums)
    allowed = np.flatnonzero(run_totals(search.enough(found.n_rows).astype(np.intp), sizes) >= 2)
    cost = run_totals(target.cost(found.sums), sizes)[allowed]

    whole = search.batch.nodes.weight[pairs.node]
    p, unknown = weight / whole.repeat(sizes), pairs.unknown_weight(allowed) / whole[allowed]
    split_info = run_totals(p * surprise(p), sizes)[allowed] + unknown * surprise(unknown)
    return pairs.splits(allowed, Shape.EACH, cost, split_info)


def one_against_rest(found: Categories) -> Splits:
    """CART's question: `colour = green?`, yes or no."""
    pairs, sizes = found.pairs, found.sizes
    pair, yes = np.arange(len(sizes)).repeat(sizes), found.n_rows
    fewer = np.minimum(yes, run_totals(yes, sizes).take(pair) - yes)
    allowed = ((sizes > 1).take(pair) & pairs.search.enough(fewer)).nonzero()[0]
    sums = found.sums.take(allowed, axis=1)
    best, splits = pairs.two_way(pair.take(allowed), [sums], Shape.EQUALS)
    splits.value[:] = found.code.take(allowed.take(best))
    return splits


def category_splits(search: Search, columns: Ints, ask: Callable[[Categories], Splits]) -> Splits:
    """Sum the rows of each category of these columns at each node, for `ask` to split."""
    batch, target, n_nodes = search.batch, search.batch.target, len(search.batch.nodes)
    code = np.array([batch.data.codes(column).take(batch.entries.row) for column in columns])
    pair = np.arange(len(columns))[:, None] * n_nodes + batch.entries.node
    width = int(batch.data.schema.n_categories[columns].max())
    groups = Groups(pair, len(columns) * n_nodes, code, width, target.height)
    sums = target.sum_by(groups.group.reshape(code.shape), groups.n_groups, slice(None))
    found, pair, code = groups.known(target.weight(sums))
    if len(found) == 0:
        return Splits.empty()

    sums = sums.take(found, axis=1).astype(float, copy=False)
    held, sizes = runs(pair)
    column, node = columns[held // n_nodes], held % n_nodes
    pairs = Pairs(search, column, node, run_totals(sums, sizes))
    n_rows = target.weight(sums)
    if batch.data.schema.limits_count_rows:
        each = np.tile(batch.counted.entries.weight, len(columns))
        n_rows = np.bincount(groups.group, each)[found].astype(float)
    return ask(Categories(pairs, sizes, code, sums, n_rows))
