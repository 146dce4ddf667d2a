"""Choosing the first question: by entropy, gain ratio, Gini or misclassification error."""

from treelab.classroom.worksheets.contest import Contest, block, check_effort
from treelab.classroom.worksheets.exercise import MOST_ROOM, Exercise, Material, Part
from treelab.classroom.worksheets.topics.needs import root_contest
from treelab.draw import arithmetic, words
from treelab.structure.questions import Shape

GAIN = (
    "A question’s gain is the impurity before it, less the impurity after it: the average over "
    "its branches, weighted by their rows."
)
MIDPOINTS = (
    "Ask of a number whether it is at most (<=) a threshold, halfway between two neighbouring "
    "values. Skip a threshold if all the rows with those two values are of one class."
)


def entropy(material: Material) -> Exercise:
    contest = root_contest(material, Shape.EACH)
    parts = [
        impurity_part(contest, "entropy"),
        scores_part(contest, "information gain", room_each=32),
    ]
    rules = f"Entropy is −Σ p log₂ p, where p is each class’s share of the rows. {GAIN}"
    return Exercise("Entropy and gain", material.printed, rules, parts)


def gain_ratio(material: Material) -> Exercise:
    contest = root_contest(material, Shape.EACH, "gain_ratio")
    parts = [scores_part(contest, "split information, and then the gain ratio,", room_each=40)]
    rules = (
        "Split information is the entropy of the branches’ sizes, whatever their classes. "
        "Gain ratio is information gain divided by split information. Make a branch for each value."
    )
    return Exercise("Gain ratio", material.printed, rules, parts)


def gini(material: Material) -> Exercise:
    parts = []
    for criterion, name in (
        ("gini", "Gini impurity"),
        ("misclassification", "misclassification error"),
    ):
        contest = root_contest(material, Shape.EACH, criterion)
        parts += [
            impurity_part(contest, name),
            scores_part(contest, f"gain, measured by {name},", room_each=16),
        ]
    rules = (
        "Gini impurity is 1 − Σ p², and misclassification error is 1 − the largest p, where p is "
        f"each class’s share of the rows. Make a branch for each value. {GAIN}"
    )
    return Exercise("Gini and misclassification error", material.printed, rules, parts)


def thresholds(material: Material) -> Exercise:
    contest = root_contest(material, Shape.AT_MOST)
    check_effort(contest)
    room = min(15 * material.data.x[material.data.numeric].size, MOST_ROOM)
    parts = [
        Part("List the thresholds that are worth trying.", "; ".join(contest.names) + "."),
        Part("Find the information gain of each.", contest.results(), contest.working(), room),
        Part("Which threshold is the best?", contest.verdict(), room=8),
    ]
    return Exercise("Thresholds", material.printed, MIDPOINTS, parts)


def impurity_part(contest: Contest, name: str) -> Part:
    working = arithmetic.of_rows(contest.rows)
    return Part(
        f"Find the {name} of all the rows.", words.decimal(working.value), block(working), 12
    )


def scores_part(contest: Contest, score: str, room_each: int) -> Part:
    task = f"Find the {score} of each column ({', '.join(contest.names)}), and choose the best."
    answer = f"{contest.results()}\n{contest.verdict()}"
    return Part(task, answer, contest.working(), min(room_each * len(contest), MOST_ROOM))
