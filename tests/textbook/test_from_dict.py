"""Trees typed in as dictionaries. They have no counts, and must never show any."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest

import treelab as tl

WEATHER = tl.datasets.load("weather")


def ask(column, branches, **more):
    return {"ask": column, "branches": branches, **more}


def cut(threshold, yes, no, column="x"):
    return ask(column, {"yes": yes, "no": no}, threshold=threshold)


PLAY = ask(
    "outlook",
    {
        "sunny": ask("humidity", {"high": "no", "normal": "yes"}),
        "overcast": "yes",
        "rainy": ask("windy", {False: "yes", True: "no"}),
    },
)
GAPPY = ask("a", {1: ask("b", {"p": 0, "q": 1}), 2: ask("b", {"r": 1})})
STEPS = cut(6.5, cut(3, 5.5, 7), ask("c", {True: 9.25, False: 8.0}, value="red"))


def everything_shown(tree):
    pictures = [tree.to_dot(), tree.to_dot(max_depth=1), tree.to_dot(max_depth=0)]
    labels = [" ".join(re.findall(r">([^<>]+)</", picture)) for picture in pictures]
    texts = [tree, tree.to_text("level"), tree.to_text(max_depth=1), *tree.rules(max_depth=1)]
    return "\n".join(map(str, [*labels, *texts, tree.explain({}), tree.nodes().to_csv()]))


def test_it_prints_predicts_and_scores():
    tree = tl.from_dict(PLAY, "play")
    assert repr(tree).splitlines()[:3] == [
        "Tree for play, from a dictionary: 5 leaves, depth 2",
        "outlook = sunny",
        "|  humidity = high: no",
    ]
    assert tree.rules()[2] == "if outlook = overcast then play = yes"
    assert list(tree.predict(WEATHER)) == list(WEATHER.play)
    assert tree.score(WEATHER) == 1
    assert tree.confusion(WEATHER).to_numpy().tolist() == [[5, 0], [0, 9]]


def test_an_unknown_value_is_shared_equally():
    tree, row = tl.from_dict(PLAY), {"humidity": "high", "windy": False}
    assert tree.predict_proba(row).to_dict() == pytest.approx({"no": 1 / 3, "yes": 2 / 3})
    assert tl.textbook.classify(tree, row).to_dict() == pytest.approx({"no": 1 / 3, "yes": 2 / 3})
    assert "sunny (1 × 1/3 = 0.333)" in tree.explain(row)
    assert "a category that the tree does not name" in tree.explain({"outlook": "foggy"})


def test_thresholds_values_and_measurements():
    tree = tl.from_dict(STEPS, "y")
    rows = pd.DataFrame({"x": [3, 6.5, 7, 7, None], "c": ["red", "red", "red", None, "red"]})
    assert list(tree.predict(rows)) == [5.5, 7, 9.25, 8.625, 7.75]
    assert tree.predict({"x": (2, 4)}) == 6.25
    assert tree.rules()[1:3] == [
        "if 3 < x <= 6.5 then y = 7",
        "if x > 6.5 and c = red then y = 9.25",
    ]


def test_a_branch_that_was_left_out_is_shown_as_such():
    tree = tl.from_dict(GAPPY)
    assert "|  b = r: (not given)" in tree.to_text() and "(not given)" in tree.to_svg()
    assert tree.predict({"a": 2, "b": "p"}) == 1
    assert "which has no branch" in tree.explain({"a": 2, "b": "p"})


@pytest.mark.parametrize("given", [PLAY, GAPPY, STEPS, "yes", 2.5])
def test_no_count_is_shown_before_or_after_saving(given, tmp_path):
    tree = tl.from_dict(given)
    shown = everything_shown(tree)
    assert not re.search(r"\brows?\b|entropy|variance|gain|impurity|pure|mean|\([\d./]+\)", shown)
    assert len(set(re.findall(r"penwidth=([\d.]+)", tree.to_dot()))) <= 1
    tree.save(tmp_path / "tree.json")
    for again in tl.load(tmp_path / "tree.json"), pickle.loads(pickle.dumps(tree)):
        assert everything_shown(again) == shown


@pytest.mark.parametrize(
    "needs_counts",
    [
        lambda tree: tree.importances(),
        lambda tree: tree.rows(WEATHER),
        lambda tree: tree.working(WEATHER),
        lambda tree: tree.candidates(WEATHER),
        lambda tree: tl.prune.path(tree),
        lambda tree: tl.prune.by_depth(tree, 1),
        lambda tree: tl.prune.by_min_gain(tree, 1),
        lambda tree: tl.prune.by_cost_complexity(tree, 1),
        lambda tree: tl.prune.by_holdout(tree, WEATHER),
        lambda tree: tl.textbook.by_min_gain(tree, 1),
    ],
)
def test_what_needs_counts_is_refused(needs_counts):
    with pytest.raises(tl.TreelabError, match="a tree from a dictionary has none"):
        needs_counts(tl.from_dict(PLAY, "play"))


def test_scoring_needs_the_name_of_the_target():
    with pytest.raises(tl.TreelabError, match=r"tl\.from_dict\(tree, "):
        tl.from_dict(PLAY).score(WEATHER)


def test_text_stays_text():
    svg = tl.from_dict(ask("<b>", {"R&D": "<img src=x>", "a\\N": "纹理"})).to_svg()
    assert all(text in svg for text in ["&lt;b&gt;?", "R&amp;D", "&lt;img", "a\\N", "纹理"])


@pytest.mark.filterwarnings("ignore:The tree never saw")
@pytest.mark.parametrize("name", ["lenses", "watermelon2", "loan"])
def test_a_learners_id3_predicts_as_treelabs_does(name):
    def id3(rows):
        if rows.iloc[:, -1].nunique() == 1 or len(rows.columns) == 1:
            return rows.iloc[:, -1].mode()[0]
        best = tl.split_table(rows)["gain"].idxmax()
        return ask(best, {a: id3(child.drop(columns=best)) for a, child in rows.groupby(best)})

    table = tl.datasets.load(name)
    tree = tl.from_dict(id3(table), table.columns[-1])
    assert list(tree.predict(table)) == list(tl.id3(table).predict(table))


def nested(depth, both=False):
    tree = "end"
    for level in range(depth):
        tree = ask(f"x{level}", {"p": tree, "q": tree if both else "other"})
    return tree


def cyclic():
    tree = ask("a", {"p": "yes"})
    tree["branches"]["q"] = ask("b", {"r": tree})
    return tree


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"ask": "a", "branchs": {"p": 1}}, 'At the root: .* Did you mean "branches"'),
        (ask("a", {"p": cut(1, 0, 1) | {"treshold": 2}}), 'At "p" under "a": .*"threshold"'),
        ({"outlook": {"sunny": "no"}}, 'no key "outlook"'),
        *[(bad, "A question looks like") for bad in ({}, ask("a", {}), ask("a", ["p", "q"]))],
        *[(ask("a", {"p": bad}), "as a leaf") for bad in (None, np.nan, [3, 1], ...)],
        (ask(["a"], {"p": 1}), 'as "ask"'),
        (ask("a", {None: 1}), "as an answer"),
        (ask("a", {"yes": 1, "no": 0}, value=None), 'as "value"'),
        *[(cut(bad, 0, 1), "must be a number") for bad in ("3", np.inf, np.nan, True, None)],
        (ask("a", {"left": 0, "right": 1}, threshold=1), '"yes" and "no"'),
        (ask("a", {"yes": 0}, threshold=1), '"yes" and "no"'),
        (cut(1, 0, 1) | {"value": 2}, "not both"),
        (cut(1, 0, ask("x", {2: 0, 3: 1})), "one form for each column"),
        (cut(1, "low", 2.5), "all must be numbers"),
        (cut(1, cut(2, 0, 1), 1), "never be reached"),
        (cut(1, 0, cut(1, 0, 1)), "never be reached"),
        (ask("a", {"p": ask("a", {"p": 0, "q": 1})}), "never be reached"),
        (ask("class", {"p": 1}), "also its target"),
        (cyclic(), "contains itself"),
        (nested(5000), "100 levels"),
        (nested(60, both=True), "leaves at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_dictionary_is_refused(given, message):
    with pytest.raises(tl.TreelabError, match=message):
        tl.from_dict(given)


def test_the_deepest_dictionary_works():
    tree = pickle.loads(pickle.dumps(tl.from_dict(nested(100))))
    assert (tree.depth, tree.predict({f"x{level}": "p" for level in range(100)})) == (100, "end")


def test_a_widget_shows_no_made_up_counts():
    typed = tl.from_dict({"ask": "windy", "branches": {"TRUE": "no", "FALSE": "yes"}})
    with pytest.raises(tl.TreelabError, match="from a dictionary has none"):
        tl.widgets.GrowthStepper(tl.datasets.load("weather"), tree=typed)
