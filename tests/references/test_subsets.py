"""CART with subsets of categories, against R's rpart."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from reference_tables import mixed_table, stored

import treelab as tl

RPART = {name: m for name, m in stored("rpart.json")["models"].items() if "surrogates" not in name}


def like_rpart(model):
    """The table, the tree pruned at rpart's cp, and the unit in which cp is measured."""
    table = tl.datasets.load(model["file"].removesuffix(".csv")).dropna()
    table, control = table[[*model["features"], model["target"]]], model["control"]
    tree = (tl.regression_tree if model["method"] == "anova" else tl.cart)(
        table,
        subsets=True,
        categorical=model["categorical"],
        min_samples_split=control["minsplit"],
        min_samples_leaf=control["minbucket"],
    )
    unit = tl.prune.path(tree).error.iloc[-1]
    return table, tl.prune.by_cost_complexity(tree, control["cp"] * unit), unit


def rpart_partitions(model, table):
    rows = {1: table}
    for node in model["nodes"]:
        if split := node.get("split"):
            here = rows[node["id"]]
            cells = here[split["feature"]]
            if "threshold" in split:
                left = (cells < split["threshold"]) == (split["left"] == "<")
            else:
                left = cells.astype(str).isin(split["left"])
            rows[2 * node["id"]], rows[2 * node["id"] + 1] = here[left], here[~left]
    return {frozenset(part.index) for part in rows.values()}


@pytest.mark.parametrize("name", RPART)
def test_partitions_equal_rparts(name):
    table, tree, _ = like_rpart(RPART[name])
    ours = {frozenset(tree.rows(table, node).index) for node in tree.nodes().index}
    assert ours == rpart_partitions(RPART[name], table)


@pytest.mark.parametrize("name", RPART)
def test_complexity_table_equals_rparts(name):
    _, tree, unit = like_rpart(RPART[name])
    path, expected = tl.prune.path(tree)[::-1], pd.DataFrame(RPART[name]["cp_table"])
    assert list(path.n_leaves) == list(expected.nsplit + 1)
    assert list(path.error / unit) == pytest.approx(list(expected.rel_error), abs=1e-9)
    # rpart's last cp is only the value it was told to stop at.
    assert list(path.alpha / unit)[:-1] == pytest.approx(list(expected.cp)[:-1], abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_row_order_changes_nothing_and_files_keep_everything(seed):
    table = mixed_table(seed, rows=45, measured=seed % 2)
    grow = tl.regression_tree if seed % 2 else tl.cart
    tree, shuffled = (grow(t, subsets=True) for t in (table, table.sample(frac=1, random_state=1)))
    assert tree.nodes()[["question", "ties"]].equals(shuffled.nodes()[["question", "ties"]])
    loaded = pickle.loads(pickle.dumps(tree))
    assert loaded.nodes().equals(tree.nodes())
    assert loaded.predict(table).equals(tree.predict(table))


def test_each_rule_covers_just_the_rows_of_its_leaf():
    cars = tl.datasets.load("auto_mpg")[["model_year", "cylinders", "mpg"]]
    tree = tl.regression_tree(cars, subsets=True, categorical=["model_year", "cylinders"])
    for rule in tree.rules():
        conditions, n_rows = re.fullmatch(r"if (.*) then .*\((\d+)\)", rule).groups()
        assert conditions.count("model_year") <= 1
        assert len(cars.query(conditions.replace("{", "[").replace("}", "]"))) == int(n_rows)


@pytest.fixture
def colours():
    return pd.DataFrame({"colour": ["a,b", "R&D", "c", "d", "e"], "y": list("ppqqq")})


def test_text_picture_and_prediction_agree(colours):
    tree = tl.cart(colours, subsets=True)
    assert tree.to_text() == 'colour in {R&D, "a,b"}: p (2)\ncolour not in {R&D, "a,b"}: q (3)'
    assert "colour in {R&amp;D," in tree.to_svg()
    assert tree.predict({"colour": "R&D"}) == "p"
    assert "It is c, so no" in tree.explain({"colour": "c"})
    for unknown in None, "never seen":
        assert list(tree.predict_proba({"colour": unknown})) == pytest.approx([0.4, 0.6])


def test_tied_subsets_are_listed_with_the_earlier_category_first():
    table = pd.DataFrame({"x": list("cba"), "y": list("pqr")})
    root = tl.cart(table, subsets=True).nodes().loc[0]
    assert [root.question, *root.ties] == ["x in {a}?", "x in {b}?", "x in {c}?"]


@pytest.mark.parametrize("subset", [None, [], [99], [-1], [0.5], "ab", [[0]]])
def test_a_damaged_subset_is_refused(colours, subset, tmp_path):
    tl.cart(colours, subsets=True).save(file := tmp_path / "tree.json")
    saved = json.loads(file.read_text(encoding="utf-8"))
    saved["questions"]["subset"][0] = subset
    file.write_text(json.dumps(saved), encoding="utf-8")
    with pytest.raises(tl.TreelabError, match="not a whole saved tree"):
        tl.load(file)


def test_a_thousand_categories_are_sorted_if_they_can_be_and_refused_if_not():
    code = np.arange(5000) % 1000
    table = pd.DataFrame({"shop": code.astype(str), "y": code % 2})
    for grow in tl.cart, tl.regression_tree:
        tree = grow(table, subsets=True)
        assert (tree.n_leaves, tree.score(table)) == (2, 1)
        assert len(tree.to_dot()) < 3000
    with pytest.raises(tl.TreelabError, match=r'"shop" has 1000 categories.*subsets=False'):
        tl.cart(table.assign(y=code % 3), subsets=True)
