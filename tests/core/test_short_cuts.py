"""The engine's short cuts change no result."""

import numpy as np
import pandas as pd
import pytest

import treelab as tl
from treelab.engine import routing, upper_bounds
from treelab.engine.batch import Batch
from treelab.engine.search import candidates
from treelab.engine.splits import Search
from treelab.structure.recipe import CART, REGRESSION
from treelab.tables.cases import Cases
from treelab.tables.training import conform, prepare


def awkward(seed):
    """A table and options, with some of: repeats, twins, gaps, wild weights and a huge offset."""
    random = np.random.default_rng(seed)
    n = int(random.integers(20, 250))
    table = pd.DataFrame(random.normal(size=(n, 5))).add_prefix("x")
    signal = table.x0 + table.x1 * table.x2 + random.normal(size=n)
    if random.random() < 0.5:
        table = table.assign(x1=table.x1.round(), x3=-table.x0, x4=1.0)
    if random.random() < 0.3:
        table["word"] = np.where(signal + random.normal(size=n) > 0, "up", "down")
    table = table.mask(random.random(table.shape) < random.choice([0, 0, 0.1, 0.6]))
    options = {"min_samples_leaf": float(random.choice([0, 1, 1, 7])), "max_depth": 8}
    if random.random() < 0.5:
        table["w"], options["weights"] = 10 ** (random.normal(size=n) * random.choice([1, 4])), "w"
    if n_classes := int(random.choice([0, 0, 2, 3, 9])):
        options["criterion"] = str(random.choice(["gini", "entropy"]))
        return table.assign(y=pd.qcut(signal, n_classes, labels=False)), tl.cart, options
    y = signal ** random.choice([1, 9]) * random.choice([1e-4, 1]) + random.choice([0, 1e9])
    return table.assign(y=y), tl.regression_tree, options


@pytest.mark.parametrize("seed", range(100))
def test_ruling_out_cuts_changes_no_tree_and_no_tie(monkeypatch, tmp_path, seed):
    table, grow, options = awkward(seed)
    for name, few in ("quick", 0), ("plain", np.inf):
        monkeypatch.setattr(upper_bounds, "FEW_CELLS", few)
        grow(table, "y", **options).save(tmp_path / name)
    quick, plain = (tl.load(tmp_path / name).model for name in ("quick", "plain"))
    for ours, theirs in (quick.nodes.questions, plain.nodes.questions), (quick.ties, plain.ties):
        np.testing.assert_array_equal(ours.column, theirs.column)
        np.testing.assert_array_equal(ours.value, theirs.value)
    np.testing.assert_array_equal(quick.nodes.reason, plain.nodes.reason)


@pytest.mark.parametrize("seed", range(100))
def test_no_gain_passes_its_upper_bound(seed):
    table, grow, options = awkward(seed)
    recipe = CART.scored_by(options["criterion"]) if grow is tl.cart else REGRESSION
    table = table.drop(columns="word", errors="ignore")
    data = prepare(table, "y", regression=recipe is REGRESSION, weights=options.get("weights"))
    parts = np.arange(len(data.y)) % 3 == np.arange(3)[:, None]
    batch = Batch.of_roots(data, recipe.impurity, parts * data.weight)
    search = Search(batch, recipe, options["min_samples_leaf"], keep_all=True)
    splits, bounds = candidates(search), upper_bounds.UpperBounds(search)

    for i, (column, node) in enumerate(zip(splits.column, splits.node, strict=True)):
        n_left = (data.x[column, parts[node]] <= splits.value[i]).sum()
        bound = bounds.gain[column, batch.starts[node] + n_left - 1] * bounds.unit[node]
        # It is neither too low, nor so high as to be of no use.
        assert abs(splits.gain[i] - bound) <= bounds.margin[node] + batch.target.tolerance[node]


@pytest.mark.parametrize("seed", range(20))
def test_complete_rows_end_where_they_would_step_by_step(seed):
    table, grow, options = awkward(seed)
    model = grow(table, "y", **options).model
    x = np.nan_to_num(conform(table, model.schema).x)

    def endings(complete):
        ended = routing.endings(model.nodes, Cases(x, complete=complete))
        return sorted(end for e in ended for end in zip(e.row, e.node, e.weight, strict=True))

    assert endings(complete=True) == endings(complete=False)
    assert len(endings(complete=True)) == len(table)


@pytest.mark.parametrize("seed", range(30))
def test_small_blocks_change_no_tree(monkeypatch, seed):
    table, grow, options = awkward(seed)
    monkeypatch.setattr(upper_bounds, "FEW_CELLS", 0)
    whole = grow(table, "y", **options).nodes()
    monkeypatch.setattr("treelab.engine.batch.BLOCK_CELLS", 50)
    pd.testing.assert_frame_equal(grow(table, "y", **options).nodes(), whole)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weight", [1e-150, 1 / 3, 1e150, 1e300])
@pytest.mark.parametrize("grow", [tl.cart, tl.id3, tl.regression_tree])
def test_the_unit_of_weight_changes_no_tree(grow, weight):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(2000, 4))).add_prefix("x")
    y = (table.x0 * table.x1 + random.normal(size=2000) > 0).astype(int)
    table = table.mask(random.random(table.shape) < 0.1).assign(y=y)

    w = random.uniform(0.1, 2, 2000)

    def thresholds(unit):
        tree = grow(table.assign(w=w * unit), "y", weights="w", min_samples_leaf=3, max_depth=6)
        return tree.model.nodes.questions.value

    np.testing.assert_array_equal(thresholds(weight), thresholds(1.0))


def test_a_side_lost_in_rounding_gains_nothing():
    weights = [1.1e9, 3.3e9, 7.7e9, 1e-9]
    table = pd.DataFrame({"x": [1, 2, 3, 4], "w": weights, "y": [0.1, 5.3, 5.1, 5.7]})
    tree = tl.regression_tree(table, "y", weights="w", min_samples_leaf=0, max_depth=1)
    assert tree.model.nodes.shown[0] == 1.5


@pytest.mark.parametrize("seed", range(5))
def test_a_drawn_column_that_cannot_split_gives_way_to_another(seed):
    flat = dict.fromkeys("abcde", 0.0)
    table = pd.DataFrame({**flat, "x": range(8), "y": list("pqpqpqpq")})
    assert tl.cart(table, max_features=1, random_state=seed).n_leaves == 8
