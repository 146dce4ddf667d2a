"""Deciding a tie the other way, and forcing a question."""

import numpy as np
import pandas as pd
import pytest
from reference_tables import mixed_table, watermelon_split

import treelab as tl
from treelab.draw import words
from treelab.structure.questions import Questions, Shape


def test_one_tie_separates_our_watermelon_tree_from_the_books():
    training, _ = watermelon_split()
    assert words.equal_best(tl.id3(training).model, 0) == ((), ["色泽?", "脐部?"], 0)
    tree = tl.id3(training, prefer={(): 1})
    assert words.equal_best(tree.model, 0) == ((), ["色泽?", "脐部?"], 1)
    assert tree.nodes().ties[0] == ["色泽?"]
    navel_first = training[["脐部", *training.columns.drop("脐部")]]
    assert tree.to_text() == tl.id3(navel_first).to_text()


@pytest.mark.parametrize(
    ("grow", "options"),
    [
        (tl.id3, {}),
        (tl.c45, {"confidence": None, "min_samples_leaf": 1}),
        (tl.cart, {"threshold": "observed"}),
        (tl.cart, {"subsets": True}),
        (tl.regression_tree, {"subsets": True}),
    ],
)
def test_every_tie_can_be_decided_each_way(grow, options):
    tried = 0
    for seed in range(4):
        table = mixed_table(
            seed, rows=24, measured=grow is tl.regression_tree, gaps=0.1 * (seed % 2)
        )
        table.insert(0, "twin", table.a)
        model = grow(table, **options).model
        for node in np.flatnonzero(~model.nodes.is_leaf):
            path, questions, chosen = words.equal_best(model, node)
            assert chosen == 0
            for k in range(1, len(questions))[-2:]:
                other = grow(table, prefer={path: k}, **options).model
                assert words.equal_best(other, other.nodes.find(path)) == (path, questions, k)
                tried += 1
    assert tried >= 5


def test_choices_combine_along_a_path():
    training, _ = watermelon_split()
    tree = tl.id3(training, prefer={(): 1, (0,): 2, (1,): 1})
    assert list(tree.nodes().question[:3]) == ["脐部?", "纹理?", "敲声?"]


@pytest.mark.parametrize(
    ("prefer", "message"),
    [
        ({(): 2}, "has 2 equal best questions"),
        ({(7,): 1}, "asks no question there"),
        ({(2,): 0}, "asks no question there"),
        ({(): -1}, "whole number"),
        ({("色泽",): 1}, "whole number"),
        ({0: 1}, "maps paths"),
        ([1], "maps paths"),
    ],
)
def test_a_tie_that_is_not_there_is_an_error(prefer, message):
    with pytest.raises(tl.TreelabError, match=message):
        tl.id3(watermelon_split()[0], prefer=prefer)


def test_a_clear_winner_has_no_second():
    with pytest.raises(tl.TreelabError, match="has no tie"):
        tl.id3(tl.datasets.load("lenses"), prefer={(): 1})


@pytest.mark.parametrize(("grow", "name"), [(tl.cart, "titanic"), (tl.regression_tree, "auto_mpg")])
def test_any_question_can_be_forced(grow, name):
    table = tl.datasets.load(name)
    column, cut = ("age", 70) if name == "titanic" else ("horsepower", 100)
    question = Questions.one(table.columns.get_loc(column), Shape.AT_MOST, cut)
    tree = grow(table, prefer={(1,): question}, max_depth=3)
    node = tree.nodes().loc[2]
    assert (node.question, node.ties) == (f"{column} <= {cut}?", [])
    assert node.gain == pytest.approx(tree.working(table, 2).value)


def test_a_forced_question_must_divide_the_rows():
    table = pd.DataFrame({"x": [1, 2], "y": ["a", "b"]})
    with pytest.raises(tl.TreelabError, match="does not divide"):
        tl.cart(table, prefer={(): Questions.one(0, Shape.AT_MOST, 5)})
