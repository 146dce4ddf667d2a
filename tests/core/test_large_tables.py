"""Many classes and categories: the same trees as the plain way, in bounded memory."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import treelab as tl
from treelab.engine import batch, memory, record, sorted_columns, targets, thresholds, upper_bounds


def make(n_rows, n_classes, n_categories, gaps=0.0):
    random = np.random.default_rng(0)
    x, a = random.random(n_rows), random.integers(n_categories, size=n_rows)
    table = pd.DataFrame({"x": x, "z": random.integers(9, size=n_rows), "a": pd.Categorical(a)})
    y = ((x * n_classes).astype(int) + a * (random.random(n_rows) < 0.3)) % n_classes
    return table.mask(random.random(table.shape) < gaps).assign(y=pd.Categorical(y))


def assert_same(tree, plain):
    ours, theirs = tree.model, plain.model
    np.testing.assert_array_equal(ours.nodes.questions.column, theirs.nodes.questions.column)
    np.testing.assert_array_equal(ours.nodes.questions.value, theirs.nodes.questions.value)
    np.testing.assert_array_equal(ours.ties.id, theirs.ties.id)
    np.testing.assert_allclose(ours.nodes.value, theirs.nodes.value)


GROWERS = [
    (tl.cart, {}),
    (tl.cart, {"criterion": "misclassification", "max_depth": 5}),
    (tl.id3, {"min_samples_leaf": 0.3}),
    (tl.id3, {"criterion": "gain_ratio", "max_depth": 5}),
    (tl.c45, {}),
]


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize(("grow", "options"), GROWERS)
def test_the_short_cuts_for_many_classes_change_no_tree(monkeypatch, grow, options, gaps):
    table = make(400, 40, 5, gaps)
    tree = grow(table, **options)
    for module in batch, sorted_columns, targets, thresholds, upper_bounds:
        monkeypatch.setattr(module, "MANY_CLASSES", 1000)
    assert_same(tree, grow(table, **options))


@pytest.mark.parametrize("n_classes", [3, 20])
@pytest.mark.parametrize(("grow", "options"), GROWERS)
def test_working_in_pieces_changes_no_tree(monkeypatch, grow, options, n_classes):
    table = make(200, n_classes, 6, gaps=0.2)
    plain = grow(table, **options)
    monkeypatch.setattr(sorted_columns, "SUM_CELLS", 50)
    monkeypatch.setattr(memory, "DIVISION_CELLS", 10)
    assert_same(grow(table, **options), plain)


@pytest.mark.parametrize(
    ("grow", "options", "n_classes", "gaps"),
    [
        (tl.cart, {"max_depth": 3}, 500, 0),
        (tl.cart, {"max_depth": 1, "criterion": "misclassification"}, 500, 0.3),
        (tl.cart, {"max_depth": 5, "subsets": True}, 2, 0.3),
        (tl.c45, {"max_depth": 1, "categorical": ["z"]}, 2, 0.3),
        (lambda table: tl.id3(table[["a", "y"]]), {}, 2, 0.3),
    ],
)
def test_memory_on_100_000_rows(grow, options, n_classes, gaps):
    table = make(100_000, n_classes, 1000, gaps)
    tracemalloc.start()
    try:
        tree = grow(table, **options)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 150e6
    assert tree.n_leaves > 1


def test_a_tree_out_of_reach_is_an_error(monkeypatch):
    table = make(2000, 50, 100, gaps=0.3)
    with pytest.raises(tl.TreelabError, match="subsets=False"):
        tl.cart(table, subsets=True)
    monkeypatch.setattr(memory, "MOST_COPIES", 10_000)
    with pytest.raises(tl.TreelabError, match='"a" has gaps and 100 categories'):
        tl.id3(table[["a", "y"]])
    monkeypatch.setattr(record, "MOST_COUNTS", 10_000)
    with pytest.raises(tl.TreelabError, match="50 classes"):
        tl.cart(table)
