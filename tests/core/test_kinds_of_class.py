"""Whatever the classes were in training, predictions equal them."""

import pickle
from datetime import date, time
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import treelab as tl

X = [1, 2, 8, 9]
DAYS = pd.to_datetime(["2024-01-01", "2024-01-01", "2024-07-01", "2024-07-01"])
TARGETS = {
    "cut": pd.cut(X, 2),
    "qcut": pd.qcut(X, 2),
    "whole ends": pd.cut(X, [0, 5, 10], right=False),
    "endless": pd.cut(X, [-np.inf, 5, np.inf]),
    "cut dates": pd.cut(DAYS, 2),
    "cut durations": pd.cut(DAYS - DAYS[0], 2),
    "timestamps": DAYS,
    "zoned": DAYS.tz_localize("Europe/Paris"),
    "dates": [date(2024, 1, 1)] * 2 + [date(2024, 7, 1)] * 2,
    "months": DAYS.to_period("M"),
    "weeks": DAYS.to_period("W"),
    "times": [time(9), time(9), time(17, 30, 0, 5), time(17, 30, 0, 5)],
    "durations": DAYS[0] - DAYS,
    "decimals": [Decimal(1), Decimal(1), Decimal(2), Decimal(2)],
    "bools": [True, True, False, False],
    "whole floats": [1.0, 1.0, 2.0, 2.0],
}


@pytest.mark.parametrize("grow", [tl.id3, tl.c45, tl.cart])
@pytest.mark.parametrize("kind", TARGETS)
def test_predictions_equal_the_classes(kind, grow, tmp_path):
    table = pd.DataFrame({"x": X, "y": TARGETS[kind]})
    grown = grow(table)
    grown.save(tmp_path / "tree.json")
    for tree in grown, tl.load(tmp_path / "tree.json"), pickle.loads(pickle.dumps(grown)):
        assert (tree.predict(table) == table.y).all()
        assert not (tree.predict(table.assign(x=X[::-1])) == table.y).any()
        assert tree.predict({"x": 9}) == table.y[3]
        assert tree.predict_proba({"x": 9}).idxmax() == table.y[3]
        assert set(tree.classes) == set(table.y) == set(tree.nodes().prediction)
        assert tree.confusion(table).loc[table.y[0], table.y[0]] == 2
        assert tree.score(table.assign(y=tree.predict(table))) == tree.score(table) == 1
        assert tree.to_text() == grown.to_text()


def test_a_class_of_any_other_type_is_saved_as_its_text():
    table = pd.DataFrame({"x": X, "y": pd.Series([(0, 1)] * 2 + [(1, 0)] * 2, dtype="category")})
    tree = tl.cart(table)
    assert list(tree.predict(table)) == list(table.y)
    assert pickle.loads(pickle.dumps(tree)).classes == ["(0, 1)", "(1, 0)"]
