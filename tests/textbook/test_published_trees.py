"""The textbook by itself, against Weka and the books. Its J48 trees are in references/."""

import pickle
import re

import pandas as pd
import pytest
from reference_tables import in_order, stored, watermelon_split

from treelab import textbook
from treelab.datasets import load

WEKA = stored("id3.json")["datasets"]


@pytest.mark.parametrize("name", WEKA)
def test_id3_equals_weka(name):
    tree = textbook.id3(in_order(load(name), WEKA[name]["categories"]))
    assert re.sub(r" \(\d+\)", "", tree.to_text()) == WEKA[name]["tree"]
    assert (tree.n_leaves, tree.n_nodes) == (WEKA[name]["leaves"], WEKA[name]["size"])


@pytest.mark.parametrize(
    ("name", "gains"),
    [
        ("weather", [0.247, 0.971, 0.971]),
        ("loan", [0.420, 0.918]),
        ("watermelon3", [0.381, 0.764, 0.722]),
    ],
)
def test_the_gains_of_id3(name, gains):
    assert list(textbook.id3(load(name)).nodes().gain.dropna().round(3)) == gains


def test_melons_with_gaps():
    nodes = textbook.id3(load("watermelon2_missing")).nodes()
    assert (nodes.question[0], round(nodes.gain[0], 3)) == ("纹理?", 0.424)
    assert list(nodes.rows[1:4]) == pytest.approx([17 * n / 15 for n in (7, 5, 3)])


def test_melons_pruned_by_validation_rows():
    training, validation = watermelon_split()
    training.insert(0, "脐部", training.pop("脐部"))  # The book gives the root's tie to the navel.
    tree = textbook.id3(training)
    trees = [tree, *(textbook.by_holdout(tree, validation, when) for when in ("before", "after"))]
    found = [(round(7 * each.score(validation)), each.n_leaves) for each in trees]
    assert found == [(3, 11), (5, 3), (5, 7)]


def test_signups():
    tree = textbook.cart(load("signups"), criterion="entropy", threshold="observed")
    assert (tree.n_leaves, textbook.by_min_gain(tree, 1.0).n_leaves) == (7, 4)
    shares = textbook.classify(tree, {"referrer": "google", "read_faq": "yes"})
    assert shares.to_dict() == pytest.approx({"None": 0, "Basic": 0.4, "Premium": 0.6})


def test_the_ten_points():
    y = [5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05]
    tree = textbook.regression_tree(pd.DataFrame({"x": range(1, 11), "y": y}), max_depth=1)
    assert tree.nodes().question[0] == "x <= 6.5?"
    assert [textbook.classify(tree, {"x": x}) for x in (6, 7)] == pytest.approx(
        [6.2367, 8.9125], 1e-4
    )


@pytest.mark.parametrize("grow", [textbook.id3, textbook.c45, textbook.cart])
def test_it_returns_an_ordinary_tree(grow):
    table = load("weather_numeric")
    tree = pickle.loads(pickle.dumps(grow(table)))
    assert "outlook" in tree.to_svg()
    assert (tree.score(table), tree.importances().sum()) == pytest.approx((1, 1))
    assert "gain" in tree.working(table)
