"""How good a question is, and which is the best."""

from dataclasses import replace

import numpy as np

from treelab.formulas.impurity import entropy, gain, variance
from treelab.formulas.ties import TOLERANCE
from treelab.structure.nested import Question
from treelab.textbook.rows import Rows, known_groups


def best(rows: Rows, questions: list[Question]) -> Question | None:
    """The question with the highest gain, or gain ratio, of those that the limits allow."""
    score = gain_ratio if rows.recipe.choose == "gain ratio" else gain_of
    allowed = [q for q in questions if is_allowed(rows, q, rows.limits.min_samples_leaf)]
    return winner(rows, {question: score(rows, question) for question in allowed})


def gain_of(rows: Rows, question: Question) -> float:
    """The gain among the rows whose answer is known, times their share of the rows."""
    groups = list(known_groups(rows, question).values())
    if rows.recipe.is_regression:
        gained = variance_reduction(groups)
    else:
        gained = gain([group.class_counts for group in groups], rows.recipe.impurity.of)
    gained *= sum(group.total for group in groups) / rows.total
    return gained if abs(gained) > rows.tolerance else 0  # Any less is only rounding.


def variance_reduction(groups: list[Rows]) -> float:
    """The variance before a split, less the size-weighted variance after it."""
    targets = np.concatenate([group.targets for group in groups])
    weight = np.concatenate([group.weight for group in groups])
    before = variance(targets, weight)
    after = sum(group.total * variance(group.targets, group.weight) for group in groups)
    return float(before - after / weight.sum())


def split_information(rows: Rows, question: Question) -> float:
    """The entropy of the children's sizes. The rows with a gap count as one more child."""
    sizes = [group.total for group in known_groups(rows, question).values()]
    unknown = rows.where(np.isnan(rows.values(question.column)))
    return float(entropy([*sizes, unknown.total]))


def gain_ratio(rows: Rows, question: Question) -> float:
    return gain_of(rows, question) / split_information(rows, question)


def is_allowed(rows: Rows, question: Question, least: float) -> bool:
    """Whether two answers are each given by at least so many rows."""
    return sum(reaches(group.n_rows, least) for group in known_groups(rows, question).values()) >= 2


def reaches(n_rows: float, least: float) -> bool:
    """n_rows >= least, even if adding up fractions of rows has lost a little."""
    return n_rows >= least * (1 - TOLERANCE)


def highest(scores: dict[Question, float], tolerance: float) -> Question:
    """The question with the highest score. A tie goes to the earliest."""
    top = max(scores.values())
    tied = [question for question in scores if scores[question] >= top - tolerance]
    return tied[0]


def winner(rows: Rows, scores: dict[Question, float]) -> Question | None:
    """The highest question, if there is any, with a note of those that tie with it."""
    if not scores:
        return None
    first = highest(scores, rows.tolerance)
    equal = [q for q, score in scores.items() if abs(score - scores[first]) <= rows.tolerance]
    return replace(first, ties=tuple(tie for q in equal for tie in (q, *q.ties) if tie != first))
