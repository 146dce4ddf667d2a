"""Choosing a question, and sharing out rows, when some values are missing."""

import numpy as np

from treelab.classroom.worksheets.contest import Contest, check_effort
from treelab.classroom.worksheets.exercise import MOST_ROOM, Exercise, Material, Part, Unsuited
from treelab.classroom.worksheets.page import figure
from treelab.classroom.worksheets.topics import needs
from treelab.classroom.worksheets.topics.scores import MIDPOINTS
from treelab.classroom.worksheets.topics.trees import place, tied_vote
from treelab.draw import arithmetic, words


def missing(material: Material) -> Exercise:
    needs.classes(material)
    if not np.isnan(material.data.x).any():
        raise Unsuited("no value is missing. Empty a few cells, or choose another topic.")
    contest, stump = Contest(material.root()), material.grown(max_depth=1)
    check_effort(contest)
    model, nodes = stump.model, stump.model.nodes
    classes = [words.name(label) for label in stump.classes]
    known = contest.rows.divide(nodes.questions[:1])
    unknown = nodes.value[0] - known.value.sum(axis=0)

    shares, leaves, steps = [], [], []
    for i, leaf in enumerate(nodes.children(0)):
        branch = words.Question.at(model, 0).condition(nodes.branch[leaf])
        share = f"{words.count(known.weight[i])}/{words.count(known.weight.sum())}"
        shares.append(f"{branch}: {share}")
        weights = [words.decimal(weight) for weight in nodes.value[leaf]]
        leaves.append(
            f"{place(model, leaf)} — {'; '.join(map('{}: {}'.format, classes, weights))}. "
            f"Predict {words.prediction(model, leaf)}.{tied_vote(model, leaf)}"
        )
        for k, name in enumerate(classes):
            added = f"{words.count(known.value[i, k])} + {words.count(unknown[k])} × {share}"
            steps.append((f"weight of {name} ({branch})", f"{added} = {weights[k]}"))
    sums = "".join(map(arithmetic.step_html, steps))

    parts = [
        Part(
            "Find the information gain of each column, and choose the best question.",
            f"{contest.results()}\n{contest.verdict()}",
            contest.working(),
            room=min(30 * len(material.data.x), MOST_ROOM),
        ),
        Part(
            "If a row has no answer to that question, what share of it goes down each branch?",
            "\n".join(shares),
        ),
        Part(
            "Stop after that one question. Find the weight of each class in each leaf, and the "
            "class that the leaf predicts.",
            "\n".join(leaves),
            f'<div class="working">{sums}</div>{figure(stump)}',
            room=36,
        ),
    ]
    rules = (
        "A “?” is a missing value. Find a column’s gain among the rows where it is known, then "
        "multiply by their share of all the rows. A row with no answer goes down every branch, "
        "shared in proportion to the known rows that each takes."
    )
    rules += f" {MIDPOINTS}" if len(material.data.numeric) else ""
    return Exercise("Missing values", material.printed, rules, parts)
