"""The estimators, inside scikit-learn's own checks and tools."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

import treelab as tl
from treelab.estimators import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier

CLASSIFIERS = {ID3Classifier: tl.id3, C45Classifier: tl.c45, CARTClassifier: tl.cart}


@pytest.fixture(scope="module")
def titanic():
    table = tl.datasets.load("titanic")
    return table.drop(columns="survived"), table.survived


@pytest.mark.parametrize("estimator", [*CLASSIFIERS, CARTRegressor])
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50


@pytest.mark.parametrize(("estimator", "grow"), CLASSIFIERS.items())
def test_text_and_gaps_give_the_functions_tree(estimator, grow, titanic):
    X, y = titanic
    fitted = estimator(max_depth=4).fit(X, y)
    tree = grow(X.assign(survived=y.astype(str)), max_depth=4)
    assert fitted.tree_.to_text() == tree.to_text()
    assert list(fitted.predict(X)) == list(tree.predict(X))
    assert fitted.score(X, y) == pytest.approx(tree.score(X.assign(survived=y)))
    assert list(fitted.feature_names_in_) == list(X.columns)


def test_classes_are_sorted_whatever_the_categoricals_order(titanic):
    X, y = titanic
    for order in ["survived", "died"], ["died", "survived"]:
        ordered = y.cat.reorder_categories(order)
        fitted = CARTClassifier(max_depth=3).fit(X, ordered)
        assert list(fitted.classes_) == ["died", "survived"]
        assert get_scorer("roc_auc")(fitted, X, ordered) > 0.8


@pytest.mark.parametrize("estimator", [*CLASSIFIERS, CARTRegressor])
def test_sample_weights_that_add_up_to_1(estimator):
    X, y = load_iris(return_X_y=True)
    weighted = estimator().fit(X, y, sample_weight=np.full(150, 1 / 150))
    assert repr(weighted.tree_) == repr(estimator().fit(X, y).tree_)


def test_adaboost_over_our_stump_equals_scikit_learns():
    X, y = load_breast_cancer(return_X_y=True)
    ours, theirs = (
        AdaBoostClassifier(stump(max_depth=1), n_estimators=10, random_state=0).fit(X, y)
        for stump in (CARTClassifier, DecisionTreeClassifier)
    )
    assert ours.score(X, y) == pytest.approx(0.981, abs=5e-4)
    np.testing.assert_allclose(ours.estimator_weights_, theirs.estimator_weights_)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "limit",
    [
        {"min_samples_leaf": 0.1},
        {"min_samples_leaf": 0.033},
        {"min_samples_leaf": 6},
        {"min_samples_split": 0.25},
        {"min_samples_split": 1.0},
    ],
)
def test_limits_are_read_as_in_scikit_learn(limit, weighted):
    random = np.random.default_rng(0)
    X = random.normal(size=(205, 3)).astype(np.float32)
    y = X[:, 0] + random.normal(size=205)
    weight = random.uniform(0.001, 1, 205) if weighted else None
    ours, theirs = (
        tree(**limit).fit(X, y, weight) for tree in (CARTRegressor, DecisionTreeRegressor)
    )
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X))
    assert ours.get_params().items() >= limit.items()


@pytest.mark.parametrize("estimator", CLASSIFIERS)
def test_a_share_of_the_rows_counts_whole_weights(estimator):
    X, y = load_iris(return_X_y=True)
    n, model = np.arange(150) % 4, estimator(min_samples_leaf=0.2)
    counted = model.fit(X, y, n).tree_
    assert counted.nodes().rows.min() >= 0.2 * n.sum()
    assert repr(counted) == repr(model.fit(X.repeat(n, axis=0), y.repeat(n)).tree_)


def test_pipeline():
    cars = tl.datasets.load("auto_mpg").select_dtypes("number")
    X, y = cars.drop(columns="mpg"), cars.mpg
    pipeline = make_pipeline(SimpleImputer(), CARTRegressor(max_depth=3)).fit(X, y)
    filled = cars.fillna(cars.mean())
    assert pipeline.score(X, y) == pytest.approx(
        tl.regression_tree(filled, max_depth=3).score(filled)
    )


def test_grid_search_in_two_processes(titanic):
    folds = KFold(2, shuffle=True, random_state=0)  # The table is sorted by class of travel.
    search = GridSearchCV(C45Classifier(), {"max_depth": [0, 1]}, cv=folds, n_jobs=2).fit(*titanic)
    assert search.best_params_ == {"max_depth": 1}


def test_bagging_takes_text_and_gaps(titanic):
    tree = CARTClassifier(max_depth=4, max_features="sqrt")
    forest = BaggingClassifier(tree, n_estimators=8, random_state=0).fit(*titanic)
    assert forest.score(*titanic) > 0.77
    assert len({member.tree_.to_text() for member in forest.estimators_}) == 8


def test_columns_may_have_any_name_and_are_left_alone():
    X = pd.DataFrame({"target": [1, 2, 3, 4], "weight": list("abab")})
    fitted = ID3Classifier().fit(X, [True, False, True, False], sample_weight=[1, 2, 1, 2])
    assert list(X.columns) == ["target", "weight"]
    np.testing.assert_array_equal(fitted.feature_importances_, [0, 1])


def test_rows_as_lists_keep_their_numbers():
    fitted = CARTClassifier().fit([["a", 1], ["a", 2], ["b", 9], ["a", 10]], list("ppqq"))
    assert list(fitted.predict([["a", 8.5], ["b", 0]])) == ["q", "p"]


def test_importing_treelab_does_not_import_scikit_learn():
    code = "import sys, treelab; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
