"""Turning a nested dictionary into a Tree, with no table."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_float, is_integer, is_scalar

from treelab.errors import TreelabError, listed, no_such, quote
from treelab.formulas.impurity import variance
from treelab.structure.model import Model
from treelab.structure.nested import DEEPEST, NO, YES, Node, Question, to_arrays
from treelab.structure.recipe import ID3, REGRESSION, Limits
from treelab.tables.columns import Column, Label, plain
from treelab.tables.training import LARGEST_TARGET, Schema
from treelab.tree import Tree

KEYS = ("ask", "branches", "threshold", "value")
FORMS = {"which": "a branch for each answer", "<=": "a threshold", "=": "a value"}
YES_OR_NO = {"yes": YES, "no": NO, True: YES, False: NO}
MOST_LEAVES = 10_000  # One dictionary can be used in many branches, and counts each time.

Steps = list[tuple[Question, int]]  # the questions on the way to a node, with their answers


def from_dict(tree: Any, target: Hashable = "class") -> Tree:
    """A tree that you wrote out. `target` names the column that it predicts.

    A question is {"ask": column, "branches": {answer: tree, ...}}. Add "threshold" to ask
    `column <= threshold?`, or "value" to ask `column = value?`, and name the branches "yes" and
    "no". A leaf is a class or, for regression, a float.

    >>> from_dict({"ask": "age", "threshold": 17, "branches": {"yes": "child", "no": "adult"}})
    Tree for class, from a dictionary: 2 leaves, depth 1
    age <= 17: child
    age > 17: adult
    """
    survey = Survey()
    survey.visit(tree, [], "At the root")
    columns = {name: survey.column(name) for name in survey.signs}
    if plain(target) in columns:
        raise TreelabError(f"The tree asks about {quote(target)}, which is also its target.")
    schema = Schema(tuple(columns.values()), survey.target(plain(target)))
    root = build(tree, 1.0, [], columns, schema.target)
    nodes, ties = to_arrays(root, schema)
    if not schema.classes:  # Pictures shade the leaves by this spread, and never print it.
        nodes.impurity[0] = variance(survey.leaves)
    recipe = ID3 if schema.classes else REGRESSION
    return Tree(Model(schema, recipe, Limits(), nodes, ties, has_counts=False))


class Survey:
    """Checks a dictionary, and notes its columns, categories and leaves in the order written."""

    def __init__(self) -> None:
        self.signs: dict[Label, str] = {}
        self.categories: dict[Label, dict[Label, None]] = {}
        self.leaves: list[Any] = []

    def visit(self, node: Any, above: list[Any], place: str) -> None:
        if any(node is other for other in above):
            raise TreelabError(f"{place}, the tree contains itself, so it never ends.")
        if len(above) > DEEPEST or len(self.leaves) > MOST_LEAVES:
            raise TreelabError(
                f"from_dict takes {DEEPEST} levels and {MOST_LEAVES:,} leaves at most."
            )
        try:
            if not isinstance(node, Mapping):
                self.leaves.append(check_label("a leaf", node))
                return
            self.note_question(node)
        except TreelabError as error:
            raise TreelabError(f"{place}: {error}") from None
        for answer, child in node["branches"].items():
            self.visit(child, [*above, node], f"At {quote(answer)} under {quote(node['ask'])}")

    def note_question(self, node: Mapping[Any, Any]) -> None:
        for key in node.keys() - KEYS:
            raise no_such("key", key, KEYS)
        if (
            "ask" not in node
            or not isinstance(node.get("branches"), Mapping)
            or not node["branches"]
        ):
            raise TreelabError('A question looks like {"ask": "wind", "branches": {"low": "yes"}}.')
        name, sign = plain(check_label('"ask"', node["ask"])), sign_of(node)
        if self.signs.setdefault(name, sign) != sign:
            raise TreelabError(
                f"{quote(name)} is asked with {FORMS[sign]} here, and with "
                f"{FORMS[self.signs[name]]} elsewhere. Use one form for each column."
            )
        answers = [plain(check_label("an answer", answer)) for answer in node["branches"]]
        if len(set(answers)) < len(answers):
            raise TreelabError(f"Two of the answers {listed(answers)} are the same.")
        if sign != "which" and [YES_OR_NO.get(a) for a in answers] not in ([YES, NO], [NO, YES]):
            raise TreelabError(f'The branches must be "yes" and "no", not {listed(answers)}.')
        if sign == "<=" and not is_number(node["threshold"]):
            raise TreelabError(f"A threshold must be a number, not {quote(node['threshold'])}.")
        named = [plain(check_label('"value"', node["value"]))] if sign == "=" else answers
        self.categories.setdefault(name, {}).update(dict.fromkeys(named))

    def column(self, name: Label) -> Column:
        if self.signs[name] == "<=":
            return Column(name, "number")
        return Column(name, "category", tuple(self.categories[name]))

    def target(self, name: Label) -> Column:
        if not any(is_float(leaf) for leaf in self.leaves):
            classes = list(dict.fromkeys(self.leaves))
            return Column.of_classes(pd.Series(pd.Categorical(classes, classes), name=name))
        for leaf in self.leaves:
            if not is_number(leaf):
                raise TreelabError(
                    f"Some leaves are measurements, so all must be numbers, not {quote(leaf)}."
                )
        return Column(name, "number")


def sign_of(node: Mapping[Any, Any]) -> str:
    if "threshold" in node and "value" in node:
        raise TreelabError('A question takes "threshold" or "value", but not both.')
    return "<=" if "threshold" in node else "=" if "value" in node else "which"


def is_number(value: Any) -> bool:
    return bool((is_float(value) or is_integer(value)) and -LARGEST_TARGET < value < LARGEST_TARGET)


def check_label(what: str, value: Any) -> Any:
    if not (is_scalar(value) and pd.notna(value)):
        raise TreelabError(f"Expected a name or a number as {what}, not {quote(value)}.")
    return value


def build(
    node: Any, weight: float, steps: Steps, columns: dict[Label, Column], target: Column
) -> Node:
    """With no rows to count, each branch gets an equal share of its parent's weight."""
    if not isinstance(node, Mapping):
        if not target.categories:
            return Node(weight, np.array([float(node)]), np.array([float(node)]))
        estimate = np.array([plain(node) == label for label in target.categories], float)
        return Node(weight, weight * estimate, estimate)
    column, sign = columns[plain(node["ask"])], sign_of(node)
    value = (
        column.categories.index(plain(node["value"])) if sign == "=" else node.get("threshold", 0)
    )
    question, children = Question(column, sign, value), {}
    if any(settles(*step, question) for step in steps):
        raise TreelabError(
            f"A question about {quote(column.name)} is already answered by one above it, so some "
            "of its branches can never be reached. Check its threshold or value, or take it out."
        )
    for label, child in node["branches"].items():
        answer = column.categories.index(plain(label)) if sign == "which" else YES_OR_NO[label]
        share = weight / len(node["branches"])
        children[answer] = build(child, share, [*steps, (question, answer)], columns, target)
    estimate = np.mean([child.estimate for child in children.values()], axis=0)
    value = weight * estimate if target.categories else estimate
    return Node(weight, value, estimate, question=question, children=children)


def settles(earlier: Question, answer: int, later: Question) -> bool:
    """Whether the answer to one question leaves only one answer to another."""
    if earlier.column != later.column:
        return False
    if later.sign == "<=":
        return later.value >= earlier.value if answer == YES else later.value <= earlier.value
    return later.sign == "which" or answer == YES or later.value == earlier.value
