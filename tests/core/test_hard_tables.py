"""Awkward tables, and mistakes that must be named."""

import pickle
import tracemalloc
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from random_tables import ALGORITHMS, random_table

import treelab as tl

SIGNUPS = tl.datasets.load("signups")
DAYS = pd.date_range("2024-02-27", periods=4)
# In each, the first two cells differ from the last two.
COLUMNS = {
    "text": pd.Series(list("aabb")),
    "object": pd.Series(list("aabb"), dtype=object),
    "bool": pd.Series([True, True, False, False]),
    "categorical": pd.Series(pd.Categorical(list("bbaa"), categories=list("zba"))),
    "categorical numbers": pd.Series([5, 5, 1, 1], dtype="category"),
    "intervals": pd.Series(pd.cut([1, 2, 8, 9], 2)),
    "nullable whole": pd.Series([1, 2, 3, 4], dtype="Int64"),
    "nullable float": pd.Series([1, 2, 3, 4], dtype="Float32"),
    "nullable bool": pd.Series([True, True, False, False], dtype="boolean"),
    "nullable text": pd.Series(list("aabb"), dtype="string"),
    "timestamps": pd.Series(DAYS),
    "zoned timestamps": pd.Series(DAYS.tz_localize("UTC")),
    "dates": pd.Series(DAYS.date),
    "durations": pd.Series(DAYS - DAYS[0]),
    "seconds near 1.7e9": pd.Series(1.7e9 + np.arange(4)),
    "timestamps a second apart": pd.Series(pd.to_datetime(1.7e9 + np.arange(4), unit="s")),
    "whole numbers above 2**24": pd.Series(2**24 + np.arange(-1, 3)),
    "scaled by 1e-8": pd.Series(1e-8 * np.arange(4)),
    "neighbouring floats": pd.Series(1 + np.spacing(1.0) * np.arange(4)),
    "largest floats": pd.Series([-1.7e308, 1.6e308, 1.7e308, 1.79e308]),
}


@pytest.mark.parametrize("grow", ALGORITHMS)
@pytest.mark.parametrize("kind", COLUMNS)
def test_any_kind_of_column_works_as_it_is(kind, grow, tmp_path):
    table = pd.DataFrame({0: COLUMNS[kind], 1: [0, 0, 1, 1]}).set_axis(["r", "r", 7, None])
    grow(table, 1).save(tmp_path / "tree.json")
    for tree in grow(table, 1), tl.load(tmp_path / "tree.json"):
        assert tree.n_leaves == 2
        predicted = tree.predict(table)
        assert list(predicted) == [0, 0, 1, 1]
        assert predicted.index.equals(table.index)
        assert tree.predict({0: table[0].iloc[2]}) == 1


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_gap_in_any_kind_of_column_is_shared(kind):
    table = pd.DataFrame({"x": COLUMNS[kind].reindex(range(5)), "y": list("aabba")})
    tree = tl.cart(table, max_depth=1)
    assert list(tree.nodes().rows) == [5, 2.5, 2.5]
    assert list(tree.predict_proba(table).iloc[4]) == pytest.approx([0.6, 0.4])


@pytest.mark.parametrize("threshold", ["midpoint", "observed"])
def test_all_neighbouring_floats_are_separated(threshold):
    table = pd.DataFrame({"x": 0.1 + np.spacing(0.1) * np.arange(8), "y": list("ab" * 4)})
    assert tl.cart(table, threshold=threshold).score(table) == 1


def test_columns_are_matched_by_name():
    tree = tl.cart(SIGNUPS)
    jumbled = SIGNUPS.iloc[:, ::-1].assign(note="extra").drop(columns="location")
    assert list(tree.predict(jumbled)) == list(SIGNUPS.service)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"referer": "google"}, 'Did you mean "referrer"'),
        (SIGNUPS.rename(columns={"pages_viewed": "pages_seen"}), '"pages_viewed".*"pages_seen"'),
        ({"pages_viewed": "many"}, '"pages_viewed".*"many"'),
        ({"pages_viewed": (25, 20)}, '"pages_viewed".*low first'),
        (["google", "USA", "yes", 21], "dict"),
    ],
)
def test_mistakes_in_rows_to_predict(rows, message):
    with pytest.raises(tl.TreelabError, match=message):
        tl.cart(SIGNUPS).predict(rows)


def small(**columns):
    return pd.DataFrame({"x": [1, 2, 3], "y": list("aab")} | columns)


@pytest.mark.parametrize(
    ("grow", "table", "options", "message"),
    [
        (tl.cart, small(x=[12, "twelve", 9]), {}, '"x".*"twelve"'),
        (tl.cart, small(x=[1, np.inf, 3]), {}, '"x".*infinity'),
        (tl.regression_tree, small(y=[1, -np.inf, 3]), {}, '"y".*infinity'),
        (tl.regression_tree, small(), {}, '"y".*tl.cart'),
        (tl.id3, small(y=[17.5, 18, 19]), {}, "17.5.*regression_tree"),
        (tl.cart, tl.datasets.load("auto_mpg"), {"target": "weight"}, "regression_tree"),
        (tl.cart, small(n=[1, -1, 1]), {"weights": "n"}, '"n".*-1'),
        (tl.cart, small(n=[1, None, 1]), {"weights": "n"}, '"n".*row 1'),
        (tl.cart, small(y=[None] * 3), {}, '"y"'),
        (tl.cart, small().iloc[:0], {}, "no rows"),
        (tl.cart, small()[["x", "x", "y"]], {}, 'named "x"'),
        (tl.cart, SIGNUPS, {"target": "servce"}, 'Did you mean "service"'),
        (tl.cart, small(), {"criterion": "entropi"}, 'Did you mean "entropy"'),
        (tl.cart, small(), {"maxdepth": 2}, 'Did you mean "max_depth"'),
        (tl.cart, small(), {"max_depth": -1}, "max_depth.*-1"),
        (tl.cart, small(), {"criterion": lambda counts: None}, "returned None"),
    ],
)
def test_mistakes_in_training(grow, table, options, message):
    with pytest.raises(tl.TreelabError, match=message):
        grow(table, **options)


def test_rows_with_no_target_are_left_out_and_counted():
    tree = tl.cart(SIGNUPS.assign(service=SIGNUPS.service.mask(SIGNUPS.index < 3)))
    assert tree.to_text() == tl.cart(SIGNUPS[3:]).to_text()
    assert "3 rows with no target" in repr(tree)
    assert "3 rows with no target" in tree._repr_html_()


@pytest.mark.parametrize("grow", ALGORITHMS)
@pytest.mark.parametrize(
    ("columns", "why"),
    [
        ({"x": [1, 2], "y": [1, 1]}, "pure"),
        ({"x": ["a"], "y": [1]}, "pure"),
        ({"x": [1, 1], "z": ["a", "a"], "y": [0, 1]}, "nothing separates"),
        ({"x": [np.nan, np.nan], "z": [None, None], "y": [0, 1]}, "nothing separates"),
        ({"y": [0, 1]}, "nothing separates"),
    ],
    ids=["one class", "one row", "equal rows", "all missing", "only a target"],
)
def test_a_lone_leaf_can_do_all_that_a_tree_can(grow, columns, why, tmp_path):
    table = pd.DataFrame(columns)
    tree = grow(table)
    assert (tree.n_leaves, tree.n_nodes, tree.depth) == (1, 1, 0)
    assert why in tree.nodes().why_leaf[0]
    assert len(tree.predict(table)) == len(table)
    assert tree.to_text() in tree.to_text(order="level")
    assert tree.to_text() in tree.explain({})
    assert tree.rules() == [f"always y = {tree.to_text()}"]
    assert tree.importances().sum() == 0
    assert ElementTree.fromstring(tree.to_svg()).tag.endswith("svg")
    assert list(tl.prune.path(tree).n_leaves) == [1]
    tl.prune.by_cost_complexity(tl.prune.by_min_gain(tree, 1), 1).save(tmp_path / "leaf.json")
    assert tl.load(tmp_path / "leaf.json").to_text() == tree.to_text()


@pytest.mark.parametrize(
    "limit", [{"max_depth": 0}, {"min_samples_split": 17}, {"min_samples_leaf": 9}, {"min_gain": 1}]
)
def test_a_leaf_names_the_limit_that_stopped_it(limit):
    [(name, value)] = limit.items()
    assert list(tl.cart(SIGNUPS, **limit).nodes().why_leaf) == [f"stopped by {name}={value}"]


def test_id3_falls_for_a_column_of_names():
    weather = tl.datasets.load("weather").assign(day=[f"D{i}" for i in range(14)])
    tree = tl.id3(weather, "play")
    assert (tree.nodes().question[0], tree.n_leaves, tree.depth) == ("day?", 14, 1)


def test_numbers_can_be_labels():
    table = pd.DataFrame({"code": [1, 2, 3], "y": [0.5, 1.5, 0.5]})
    tree = tl.cart(table, categorical=["code", "y"])
    assert tree.rules() == ["if code = 2 then y = 1.5 (1)", "if code != 2 then y = 0.5 (2)"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e-3, 1e9), (1, 1e9)])
def test_the_targets_units_change_no_split(scale, shift, seed):
    table = random_table(seed, tl.regression_tree)
    plain = tl.regression_tree(table, weights="weight")
    moved = tl.regression_tree(table.assign(y=table.y * scale + shift), weights="weight")
    assert list(moved.nodes().question) == list(plain.nodes().question)


def test_a_tree_4999_deep(tmp_path):
    table = pd.DataFrame({"x": range(5000), "y": ["a", "b"] * 2500})
    tree = tl.cart(table)
    assert tree.depth == 4999
    tree.save(tmp_path / "deep.json")
    assert tl.load(tmp_path / "deep.json").score(table) == 1
    assert pickle.loads(pickle.dumps(tree)).n_leaves == 5000
    assert "more leaves" in repr(tree)
    assert len(repr(tree).splitlines()) < 100
    assert len(tree._repr_html_()) < 200_000


@pytest.mark.parametrize("grow", [tl.id3, tl.cart])
@pytest.mark.parametrize(("n_categories", "n_classes"), [(5, 500), (1000, 2), (1000, 500)])
def test_many_classes_and_categories(grow, n_categories, n_classes):
    random = np.random.default_rng(0)
    sizes = {"a": n_categories, "b": n_categories, "y": n_classes}
    table = pd.DataFrame({name: random.permutation(2000) % n for name, n in sizes.items()})
    tracemalloc.start()
    try:
        tree = grow(table.astype(str), max_depth=8)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 200e6
    assert tree.n_leaves > 2
    assert len(repr(tree).splitlines()) < 100
    picture = ElementTree.fromstring(tree.to_svg(max_leaves=16))
    assert float(picture.get("width").removesuffix("pt")) < 2500


def test_times_a_nanosecond_apart_are_not_merged_in_silence():
    elapsed = pd.to_timedelta(range(4), unit="ns")
    table = pd.DataFrame({"t": pd.Timestamp("2024-01-01") + elapsed, "y": list("aabb")})
    with pytest.raises(tl.TreelabError, match="too long to tell apart"):
        tl.cart(table)
    assert tl.cart(table.assign(t=elapsed)).n_leaves == 2


def test_an_infinite_end_leaves_a_range_open():
    tree = tl.cart(pd.DataFrame({"x": [0, 1, 2, 3], "y": list("abbc")}))
    assert tree.predict_proba({"x": (1, np.inf)}).tolist() == pytest.approx([0, 2 / 3, 1 / 3])
    assert tree.predict({"x": (-np.inf, 0)}) == "a"
    assert tree.explain({"x": (1, np.inf)}) == tree.explain({"x": (1, None)})
    for wrong in np.inf, (np.inf, 1), (np.inf, np.inf):
        with pytest.raises(tl.TreelabError):
            tree.predict({"x": wrong})
