"""Trees built by hand, in code and in the widget."""

import pickle

import numpy as np
import pandas as pd
import pytest

import treelab as tl

load = tl.datasets.load


def test_asking_id3s_questions_gives_id3s_tree():
    weather = load("weather")
    mine = tl.by_hand(weather).ask("outlook").ask("humidity", at="sunny").ask("windy", at=["rainy"])
    assert mine.tree.to_text() == tl.id3(weather).to_text()
    assert mine.tree.importances().tolist() == pytest.approx(tl.id3(weather).importances().tolist())


@pytest.mark.parametrize("algorithm", [tl.id3, tl.cart])
def test_finishing_from_nothing_is_the_greedy_tree(algorithm):
    titanic = load("titanic")
    finished = tl.by_hand(titanic, algorithm=algorithm).finish(max_depth=4)
    assert finished.to_text() == algorithm(titanic, max_depth=4).to_text()


def test_below_a_forced_root_each_branch_is_the_greedy_tree_of_its_rows():
    lenses = load("lenses")
    tree = tl.by_hand(lenses).ask("age").finish()
    assert tree.nodes()["gain"][0] == pytest.approx(0.039397, abs=1e-6)
    assert tree.n_leaves == sum(tl.id3(rows).n_leaves for _, rows in lenses.groupby("age"))
    assert tree.score(lenses) == 1


def test_undo_and_replacing_a_question_leave_earlier_trees_alone():
    mine = tl.by_hand(load("signups")).ask("referrer", value="google")
    first = mine.tree
    mine.ask("pages_viewed", at=[True], threshold=20)
    assert mine.tree.rules()[0] == (
        "if referrer = google and pages_viewed <= 20 then service = None (2/1)"
    )
    assert mine.ask("read_faq").tree.n_leaves == 2
    assert mine.undo().tree.n_leaves == 3
    assert mine.undo().tree is first and first.nodes()["why_leaf"][1] == "left so by hand"
    assert mine.undo().undo().undo().tree.n_leaves == 1


def test_a_given_tree_keeps_its_labels_when_scored_saved_finished_and_pruned(tmp_path):
    weather = load("weather")
    mine = tl.by_hand(weather).ask("humidity").label("no", at="normal")
    assert mine.tree.to_text() == "humidity = high: no (7/3)\nhumidity = normal: no (7/6)"
    assert mine.tree.score(weather) == pytest.approx(5 / 14)
    mine.tree.save(tmp_path / "tree.json")
    for copy in tl.load(tmp_path / "tree.json"), pickle.loads(pickle.dumps(mine.tree)):
        assert copy.to_text() == mine.tree.to_text()
    assert mine.finish().score(weather) == pytest.approx(8 / 14)
    assert tl.prune.by_cost_complexity(mine.tree, 0).to_text() == "yes (14/5)"


def test_regression_with_gaps_and_a_label():
    points = pd.DataFrame({"x": [1, 2, 3, 4, None], "y": [1.5, 2.5, 8.0, 9.0, 5.0]})
    mine = tl.by_hand(points).ask("x", threshold=2)
    assert mine.tree.predict({"x": 0}) == pytest.approx((1.5 + 2.5 + 0.5 * 5) / 2.5)
    assert mine.label(2, at="yes").tree.predict({"x": 0}) == 2


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda b: b.ask("outlok"), 'Did you mean "outlook"'),
        (lambda b: b.ask("windy", at="suny"), 'Did you mean "sunny"'),
        (lambda b: b.ask("windy", at="overcast"), "agree"),
        (lambda b: b.ask("outlook", at="sunny"), "same answer"),
        (lambda b: b.ask("humidity", at="sunny", threshold=500), "same answer"),
        (lambda b: b.ask("windy", at=["sunny", "high"]), "past a leaf"),
        (lambda b: b.ask("windy", at=9), "no node #9"),
        (lambda b: b.label("maybe"), "no class"),
        (lambda b: b.finish(max_depth=0), "depth 1"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, said):
    mine = tl.by_hand(load("weather_numeric")).ask("outlook")
    before = mine.tree
    with pytest.raises(tl.TreelabError, match=said):
        mistake(mine)
    assert mine.tree is before


def test_a_person_beats_the_greedy_tree_in_the_widget():
    table = pd.DataFrame(np.random.default_rng(1).uniform(-1, 1, (400, 12))).add_prefix("c")
    table["light"] = (table["c0"] > 0) != (table["c1"] > 0)
    widget = tl.widgets.TreeBuilder(table)
    for key, column in ("n0", 0), ("n1", 1), ("n2", 1):
        widget.panel.selected, widget.column.value = key, column
        widget.threshold.move_to(0)
        widget.ask()
    assert isinstance(widget.tree, tl.Tree) and widget.tree.n_leaves == 4
    greedy = tl.cart(widget.training)
    assert widget.tree.score(widget.validation) > 0.95 > greedy.score(widget.validation)
    assert f"{greedy.score(widget.validation):.1%}" in repr(widget)
