"""Ordered categories, times of day and durations are asked about in their order."""

import pickle
from datetime import time, timedelta

import numpy as np
import pandas as pd
import pytest
from random_tables import random_table

import treelab as tl
from treelab.estimators import CARTClassifier

SIZES = ["XS", "S", "M", "L", "XL", "XXL"]
SIZE = pd.Series(pd.Categorical(SIZES * 2, SIZES, ordered=True))
SHIRTS = pd.DataFrame({"size": SIZE, "big": SIZE >= "L"})


@pytest.mark.parametrize("options", [{}, {"subsets": True}, {"threshold": "observed"}])
def test_cart_cuts_an_order_once(options):
    tree = tl.cart(SHIRTS, **options)
    assert tree.to_text() == "size <= M: False (6)\nsize > M: True (6)"


def test_every_way_to_cart_uses_the_order():
    amounts = SHIRTS.assign(big=SHIRTS.big * 1.5)
    trees = [
        tl.regression_tree(amounts),
        tl.by_hand(amounts).finish(),
        tl.by_hand(SHIRTS, algorithm=tl.cart).ask("size").tree,
        tl.prune.cross_validate(SHIRTS, folds=2).tree,
        CARTClassifier().fit(SHIRTS[["size"]], SHIRTS.big).tree_,
    ]
    assert [list(tree.nodes().question) for tree in trees] == [["size <= M?", "", ""]] * 5


@pytest.mark.parametrize("grow", [tl.id3, tl.c45])
def test_id3_and_c45_give_a_branch_to_each_category_present(grow):
    table = pd.concat([SHIRTS[SIZE != "S"]] * 3)
    unordered = table.assign(size=table["size"].cat.as_unordered())
    assert grow(table).n_leaves == 5
    assert grow(table).to_text() == grow(unordered).to_text()


def test_categorical_takes_the_order_away():
    assert tl.cart(SHIRTS, categorical="size").n_leaves == 4


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("grow", [tl.cart, tl.regression_tree])
def test_an_order_gives_the_tree_of_its_codes(grow, seed):
    table = random_table(seed, grow, 1500 if seed < 2 else 120)
    levels = np.random.default_rng(seed).permutation([f"level {i}" for i in range(31)])
    codes = (table.many * 7 + 15).round()
    ordered = pd.Categorical.from_codes(codes.fillna(-1).astype(int), levels, ordered=True)
    named, coded = table.assign(many=ordered), table.assign(many=codes)
    options = {"weights": "weight", "min_samples_leaf": 1 + seed % 4, "max_depth": 8}
    tree, other = grow(named[:-40], **options), grow(coded[:-40], **options)
    facts = ["parent", "rows", "prediction", "gain"]
    pd.testing.assert_frame_equal(tree.nodes()[facts], other.nodes()[facts])
    assert tree.predict(named).equals(other.predict(coded))
    pd.testing.assert_frame_equal(
        *(tl.prune.cross_validate(t, folds=3, **options).table for t in (named, coded))
    )


def test_a_category_that_training_lacks_has_its_place_in_the_order():
    tree = tl.cart(SHIRTS[SIZE.isin(["S", "XL"])])
    assert tree.rules() == ["if size <= M then big = False (2)", "if size > M then big = True (2)"]
    assert tree.predict(SHIRTS).equals(SHIRTS.big)


def test_a_category_outside_the_order_is_unknown():
    tree = tl.cart(SHIRTS)
    assert list(tree.predict_proba({"size": "toddler"})) == [0.5, 0.5]
    assert "never seen in training, so the weight is shared" in tree.explain({"size": "toddler"})


def test_questions_name_the_categories():
    table = SHIRTS.assign(big=SIZE.isin(["M", "L"]))
    tree = tl.cart(table)
    assert "if S < size <= L then big = True (4)" in tree.rules()
    assert tree.explain({"size": "M"}).startswith("size <= S? It is M, so no")
    assert tree.working(table).startswith("Asking “size <= S?” of 12 rows")
    assert list(tree.candidates(table).question) == ["size <= S?"]
    assert tree.nodes().ties[0] == ["size <= L?"]
    assert "size &lt;= S?" in tree.to_svg()
    assert tl.working(SHIRTS, "big", "size", threshold="M").value == 1


def test_by_hand_takes_a_threshold_or_a_value():
    table = SHIRTS.assign(big=[True] * 6 + [False] * 6)
    mine = tl.by_hand(table, algorithm=tl.cart).ask("size", value="L")
    mine.ask("size", "no", threshold="XS").ask("size", ["no", "no"], threshold="XL")
    assert "if size != L and XS < size <= XL then big = False (6/3)" in mine.tree.rules()
    assert pickle.loads(pickle.dumps(mine.tree)).rules() == mine.tree.rules()


def test_the_order_is_saved(tmp_path):
    tl.cart(SHIRTS[SIZE != "XXL"]).save(tmp_path / "tree.json")
    tree = tl.load(tmp_path / "tree.json")
    assert tree.to_text() == "size <= M: False (6)\nsize > M: True (4)"
    assert tree.predict({"size": "XXL"}) is True


HOURS = range(6, 18, 2)
IN_ORDER = {
    "t <= 11:00:00?": [time(hour) for hour in HOURS],
    "t <= 0 days 11:00:00?": pd.Series([timedelta(hours=hour) for hour in HOURS], dtype=object),
    "t <= 2024-03?": pd.period_range("2024-01", periods=6, freq="M"),
    "t <= (8, 10]?": pd.cut(HOURS, range(4, 18, 2)),
    "t <= (2, 3]?": pd.interval_range(0, 6),
}


@pytest.mark.parametrize(("question", "cells"), IN_ORDER.items())
def test_other_values_that_have_an_order(question, cells):
    table = pd.DataFrame({"t": cells, "y": list("aaabbb")})
    tree = pickle.loads(pickle.dumps(tl.cart(table)))
    assert list(tree.nodes().question) == [question, "", ""]
    assert tree.score(table) == 1


def test_a_new_time_of_day_is_placed_among_the_others():
    table = pd.DataFrame({"t": [*map(time, HOURS), None], "y": list("aaabbba")})
    tree = tl.cart(table, max_depth=1)
    assert [tree.predict({"t": at}) for at in (time(10, 59, 30), time(11, 1))] == ["a", "b"]


def test_a_regression_worksheet_states_the_order_and_uses_it():
    sheet = tl.worksheet(SHIRTS.assign(big=SHIRTS.big * 1.5), topics=["regression"])
    assert "XS &lt; S &lt; M &lt; L &lt; XL &lt; XXL" in sheet.to_html()
    assert "Where size &lt;= M: 0" in sheet.to_html(answers=True)
