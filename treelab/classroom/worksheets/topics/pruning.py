"""Pruning a tree with validation rows."""

from treelab import prune
from treelab.classroom.worksheets.exercise import Exercise, Part, Training, Validation
from treelab.classroom.worksheets.topics.trees import place, tied_vote
from treelab.draw import markup, words
from treelab.tables.training import encode_target
from treelab.tree import Tree


def pruning(training: Training, validation: Validation, *, tree_given: bool) -> Exercise:
    """If the tree is not given, it is the one that the student has grown from these rows."""
    tree, weights = training.tree, training.data.schema.weights
    model, rows = tree.model, validation.rows
    pruned = prune.by_holdout(tree, rows)
    total = len(rows) if weights is None else rows[weights].sum()

    def right(accuracy: float) -> str:
        return f"{words.count(accuracy * total)} of {words.count(total)}"

    decisions = []
    for step in prune.holdout_steps(tree, rows).to_dict("records"):
        node, kept, cut = step["node"], step["score_as_split"], step["score_as_leaf"]
        decision = "Cut." if step["cut"] else "Keep."
        decision += " Tie: a cut must do strictly better." if kept == cut else ""
        decisions.append(
            f"{place(model, node)} — {right(kept)} right with “{step['question']}”, {right(cut)} "
            f"with the leaf “{words.prediction(model, node)}”. {decision}{tied_vote(model, node)}"
        )
    parts = [
        Part(
            "How many of the validation rows does the tree get right?",
            right(tree.score(rows)) + ".",
            [predictions(tree, validation)],
            room=8,
        ),
        Part(
            "Take the questions from the deepest up, and from left to right. For each, count the "
            "validation rows that the whole tree gets right with the question, and with a leaf in "
            "its place. Cut or keep it before you go on.",
            "\n".join(decisions),
            room=27,
        ),
        Part(
            "Draw the pruned tree. How many validation rows does it get right?",
            f"{words.plural(pruned.n_leaves, 'leaf', 'leaves')}; {right(pruned.score(rows))}.",
            [predictions(pruned, validation)],
            room=32,
            tree=pruned,
            side_by_side=True,
        ),
    ]
    rules = (
        "The tree below was grown from other rows, its training rows. A box counts those of "
        f"each class, as {' | '.join(map(words.name, tree.classes))}. The table holds new, "
        "validation rows."
        if tree_given
        else "Start from your ID3 tree."
    )
    rules += (
        " A question that is cut becomes a leaf, which predicts the commonest class of its "
        "training rows. Cut only if that gets more validation rows right."
    )
    return Exercise("Pruning", validation.printed, rules, parts, tree if tree_given else None)


def predictions(tree: Tree, validation: Validation) -> str:
    rows, schema = validation.rows, tree.model.schema
    counts = [1] * len(rows) if schema.weights is None else rows[schema.weights]
    classes = schema.target.values.take(encode_target(schema.target, rows[schema.target.name]))
    cases = zip(classes, tree.predict(rows), counts, strict=True)
    lines = [
        [
            str(i % len(validation.printed.frame) + 1),
            words.name(actual),
            words.name(predicted),
            words.count(n if actual == predicted else 0),
        ]
        for i, (actual, predicted, n) in enumerate(cases)
        if n
    ]
    return markup.table(["row", "class", "predicted", "rows right"], lines)
