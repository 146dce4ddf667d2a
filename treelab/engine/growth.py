"""Growing a tree: the one loop behind every algorithm.

The textbook version is recursive: find the best split, divide the rows, repeat for each child.
This does the same for a whole batch of nodes at a time, so that NumPy does the looping.
"""

import numpy as np

from treelab import progress
from treelab.engine.batch import BATCH_CELLS, BATCH_ENTRIES, Batch, Division
from treelab.engine.contenders import contenders, drawn_contenders
from treelab.engine.guide import Choices, Guide
from treelab.engine.record import Record
from treelab.engine.search import winners_of
from treelab.structure.model import Model
from treelab.structure.recipe import Limits, Recipe
from treelab.tables.arrays import Floats, Ints
from treelab.tables.training import Data


def grow(
    data: Data,
    recipe: Recipe,
    limits: Limits,
    choices: Choices | None = None,
    *,
    only_chosen: bool = False,
) -> Model:
    """One tree. `choices` overrule it at some nodes, and with `only_chosen` no other is split."""
    return grow_trees(data, recipe, limits, data.weight[None], Guide(choices, only_chosen))[0]


def trees_at_a_time(data: Data) -> int:
    width = max(1, len(data.x), len(data.schema.classes))
    return max(1, min(BATCH_ENTRIES, BATCH_CELLS // width) // len(data.y))


def grow_trees(
    data: Data, recipe: Recipe, limits: Limits, weights: Floats, guide: Guide | None = None
) -> list[Model]:
    with progress.task("Growing the tree" + "s" * (len(weights) > 1)) as report:
        return grow_all(data, recipe, limits, weights, guide or Guide(None), report)


def grow_all(
    data: Data,
    recipe: Recipe,
    limits: Limits,
    weights: Floats,
    guide: Guide,
    report: progress.Report,
) -> list[Model]:
    """A tree for each row of `weights`, which says how much each row of the data counts in it.

    Their roots start out as one batch, so that many small trees cost little more than one.
    """
    n_features = limits.n_features(len(data.x))
    random = np.random.default_rng(limits.random_state) if n_features < len(data.x) else None
    record = Record(limits, len(weights))
    work: Batch | Division
    work = Batch.of_roots(data, recipe.impurity, weights)
    ids, is_open = record.add_roots(work)
    waiting: list[tuple[Ints, int, Batch | Division]] = [(ids, 0, work)]
    if not is_open.all():
        waiting = [(ids[i : i + 1], 0, work.half(slice(i, i + 1))) for i in ids[is_open]]
    whole = work_left(work)

    while waiting:
        report(1 - sum(work_left(work) for _, _, work in waiting) / whole)
        ids, depth, work = waiting.pop()
        if isinstance(work, Batch):
            if work.too_large:
                waiting += [(ids[half], depth, work.half(half)) for half in halves(len(ids))]
                continue
            if random:
                splits = drawn_contenders(recipe, work, limits.min_samples_leaf, n_features, random)
            else:
                splits = contenders(recipe, work, limits.min_samples_leaf)
            winners = guide.steer(ids, work, winners_of(recipe, splits, work))
            questions = record.decide(ids, work, splits, winners)
            if not questions.shape.any():
                continue
            del work.target, work.counted  # Scoring is over, and their arrays are large.
            work = work.divide(questions)
            record.count_copies(work, questions)

        if work.too_large:  # The first half goes on top, so that siblings are made in order.
            waiting += [(ids, depth, work.half(half)) for half in halves(len(work.weight))[::-1]]
            continue
        children = work.children()
        parent, branch = ids[children.links.parent], children.links.branch
        ids, is_open = record.add(children.nodes, children.n_rows, parent, branch, depth + 1)
        guide.follow(ids, parent, branch)
        if is_open.any():
            opened, work = children.batch(is_open)
            waiting.append((ids[opened], depth + 1, work))
        del children  # It holds the parents' sorted columns.

    models = [
        Model(data.schema, recipe, limits, *tree, data.n_unlabelled) for tree in record.finish(data)
    ]
    guide.check(models[0].nodes)
    return models


def halves(n: int) -> list[slice]:
    return [slice(0, n // 2), slice(n // 2, n)]


def work_left(work: Batch | Division) -> float:
    """A guess that only falls as nodes are split: n rows have about log n levels to go."""
    return float(work.weight @ np.log2(2 + work.weight))
