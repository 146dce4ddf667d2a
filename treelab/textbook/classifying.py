"""Sending one case down a tree."""

from treelab.structure.nested import Node, Question
from treelab.tables.arrays import Floats
from treelab.tables.columns import Column
from treelab.textbook.rows import answers

Case = dict[Column, Floats]  # the lowest and the highest that each of its values may be


def estimate(node: Node, case: Case) -> Floats:
    """The probability of each class or, for regression, the predicted number."""
    if node.is_leaf:
        return node.estimate
    answer = answer_to(node.question, case)
    if answer is None:  # It is unknown, so follow every branch, as the training rows did.
        mixed = 0 * node.estimate
        for child in node.children.values():
            mixed += child.weight / node.weight * estimate(child, case)
        return mixed
    if answer not in node.children:  # No training row gave this answer.
        return node.estimate
    return estimate(node.children[answer], case)


def answer_to(question: Question, case: Case) -> int | None:
    """None if the value is missing, or if the two ends of its range give different answers."""
    low, high = answers(question, case[question.column])
    return int(low) if low == high else None  # NaN equals nothing, not even NaN.
