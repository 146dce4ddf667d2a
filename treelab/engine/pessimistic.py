"""C4.5's pruning, which needs no validation rows: it expects each leaf to do worse than it did."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import pairwise

import numpy as np

from treelab.formulas.c45 import estimated_errors
from treelab.formulas.impurity import entropy, gain
from treelab.formulas.ties import TOLERANCE
from treelab.structure.model import Model
from treelab.structure.nodes import Nodes, Reason
from treelab.structure.questions import UNKNOWN, Questions
from treelab.tables.arrays import Bools, Floats, Ints
from treelab.tables.training import Data

MARGIN = 0.1  # The simpler tree wins unless it is expected to make this many more errors.
EQUAL = 1e-6  # Numbers of rows this close are equal.


def prune_c45(model: Model, data: Data, confidence: float | None) -> Model:
    model = collapse(model)
    return model if confidence is None else Pruner(model, data, confidence).pruned()


def collapse(model: Model) -> Model:
    """Make a leaf of every subtree that gets no more training rows right than a leaf would."""
    nodes = model.nodes
    as_subtree = nodes.upwards(np.add, model.errors * nodes.is_leaf)
    return model.pruned(as_subtree >= model.errors - 0.001, Reason.COLLAPSED)


@dataclass(eq=False)
class Rows:
    """Most nodes are leaves, which need only counts. So the rows are found on first use."""

    counts: Floats
    n_rows: int
    total: float
    errors: float  # the estimate for a leaf that holds them
    find: Callable[[], tuple[Ints, Floats]]

    @cached_property
    def entries(self) -> tuple[Ints, Floats]:
        """Each row, and its weight here."""
        return self.find()


@dataclass(eq=False)
class Twig:
    """A node that can be moved. Flat arrays do not suit a tree that changes shape."""

    origin: int  # the grown node whose question it asks
    children: dict[int, "Twig"] = field(default_factory=dict)  # by branch
    counts: Floats = field(default_factory=lambda: np.zeros(0))
    n_rows: int = 0
    total: float = 0
    gain: float = 0
    ties: list[int] = field(default_factory=list)  # positions in the grown tree's ties
    errors: float = 0  # the estimate for all its leaves

    def holds(self, rows: Rows) -> bool:
        """Whether it was last pruned with just these rows, so that its estimate still stands."""
        return self.n_rows == rows.n_rows and self.counts.tobytes() == rows.counts.tobytes()


class Pruner:
    def __init__(self, model: Model, data: Data, confidence: float) -> None:
        self.data, self.confidence = data, confidence
        self.model = self.trimmed(model)
        questions = self.model.nodes.questions
        self.question = cache(lambda node: questions[node : node + 1])

    def trimmed(self, model: Model) -> Model:
        """Do the easy part first. Above leaves there is no branch to raise, so counts decide."""
        nodes, leaf = model.nodes, model.nodes.is_leaf.copy()
        totals, rights = nodes.value.sum(axis=1).tolist(), nodes.value.max(axis=1).tolist()
        as_leaf = np.array(list(map(self.as_leaf, totals, rights)))
        for above, level in reversed(list(pairwise(nodes.levels))):
            errors = np.where(leaf[level], as_leaf[level], np.inf)
            as_tree = np.bincount(nodes.parent[level], errors, above.stop)[above]
            leaf[above] |= good_enough(as_leaf[above], as_tree) & (as_tree < np.inf)
        return model.pruned(leaf)

    def pruned(self) -> Model:
        """Children first, replace each node by a leaf or by its heaviest branch, or keep it."""
        nodes = self.model.nodes
        twigs = [Twig(node) for node in range(len(nodes))]
        for node in range(1, len(nodes)):
            twigs[nodes.parent[node]].children[int(nodes.branch[node])] = twigs[node]

        # Each visit pauses while a child is visited, so only one child's rows exist at a time.
        counts, everyone = nodes.value[0], (np.arange(len(self.data.y)), self.data.weight)
        errors = self.as_leaf(counts.sum(), counts.max())
        rows = Rows(counts, len(self.data.y), counts.sum(), errors, lambda: everyone)
        visits = [self.visit(twigs[0], rows)]
        while visits:
            if child := next(visits[-1], None):
                visits.append(self.visit(*child))
            else:
                visits.pop()
        return flatten(twigs[0], self.model)

    def visit(self, twig: Twig, rows: Rows) -> Iterator[tuple[Twig, Rows]]:
        """Hand out each child to be pruned, then decide this node."""
        while not twig.holds(rows):
            twig.counts, twig.n_rows, twig.total = rows.counts, rows.n_rows, rows.total
            twig.errors = rows.errors
            if twig.children:
                for branch, part in self.divide(twig, rows):
                    yield twig.children.setdefault(branch, Twig(twig.origin)), part
                self.simplify(twig, rows)

    def simplify(self, twig: Twig, rows: Rows) -> None:
        """Decide one node. A raised branch no longer holds its rows, so is pruned again."""
        children = [child for _, child in sorted(twig.children.items())]
        most = max(child.total for child in children)
        heaviest = [child for child in children if child.total >= most - EQUAL][-1]
        as_tree = sum(child.errors for child in children)
        as_branch = self.as_subtree(heaviest, rows)
        if good_enough(rows.errors, min(as_tree, as_branch)):
            twig.children = {}
        elif good_enough(as_branch, as_tree):
            twig.origin, twig.children, twig.n_rows = heaviest.origin, heaviest.children, 0
        else:
            twig.errors = as_tree
            self.rescore(twig, rows)

    def as_leaf(self, total: float, right: float) -> float:
        return estimated_errors(float(total), float(total - right), self.confidence)

    def as_subtree(self, top: Twig, rows: Rows) -> float:
        """The estimate for a subtree if it were given these rows."""
        errors = 0.0
        waiting = [(top, rows)]
        while waiting:
            twig, rows = waiting.pop()
            if not twig.children:
                errors += rows.errors
            elif twig.holds(rows):
                errors += twig.errors
            else:
                for branch, part in self.divide(twig, rows):
                    if (child := twig.children.get(branch)) and child.children:
                        waiting.append((child, part))
                    else:
                        errors += part.errors
        return errors

    def count(self, question: Questions, rows: Rows) -> tuple[Ints, Floats]:
        """Each row's answer, and a row of class counts for each answer, with UNKNOWN first."""
        (row, weight), n_classes = rows.entries, len(rows.counts)
        x = self.data.x[question.column[0]].take(row)
        answer = question.answer(np.zeros(1, np.intp), x)
        cell = (answer - UNKNOWN) * n_classes + self.data.y.take(row)
        counts = np.bincount(cell, weight, (answer.max() - UNKNOWN + 1) * n_classes)
        return answer, counts.reshape(-1, n_classes).astype(float, copy=False)

    def divide(self, twig: Twig, rows: Rows) -> Iterator[tuple[int, Rows]]:
        """The rows of each branch. The unknown ones are shared out afresh."""
        answer, counts = self.count(self.question(twig.origin), rows)
        (row, weight), unknown = rows.entries, answer == UNKNOWN
        known = counts[1:].sum(axis=1)
        branches = known.nonzero()[0]
        share = known[branches] / known.sum()
        counts = counts[branches + 1] + share[:, None] * counts[0]
        n_rows = np.bincount(answer - UNKNOWN).tolist()

        def find(branch: int, share: float) -> tuple[Ints, Floats]:
            taken = (unknown | (answer == branch)).nonzero()[0]
            return row.take(taken), weight.take(taken) * np.where(unknown.take(taken), share, 1)

        totals, rights = counts.sum(axis=1).tolist(), counts.max(axis=1).tolist()
        for i, branch in enumerate(branches.tolist()):
            errors, n = self.as_leaf(totals[i], rights[i]), n_rows[0] + n_rows[branch + 1]
            yield branch, Rows(counts[i], n, totals[i], errors, partial(find, branch, share[i]))

    def rescore(self, twig: Twig, rows: Rows) -> None:
        """Raising gives a node new rows. Its gain changes, and its ties may stop being ties."""
        model, node = self.model, twig.origin
        twig.gain, twig.ties = model.nodes.gain[node], list(model.tied(node))
        if not same(rows.counts, model.nodes.value[node]):
            own = self.scores(self.question(node), rows)
            twig.gain = own[0]
            twig.ties = [
                i for i in twig.ties if same(self.scores(model.ties[i : i + 1], rows), own)
            ]

    def scores(self, question: Questions, rows: Rows) -> Floats:
        """A question's gain and split information."""
        _, counts = self.count(question, rows)
        known = counts[1:][counts[1:].any(axis=1)]
        return np.array([gain(known) * known.sum() / counts.sum(), entropy(counts.sum(axis=1))])


def good_enough(simpler: Floats | float, other: Floats | float) -> Bools | bool:
    """Whether the simpler tree wins, given the errors expected of each."""
    return simpler <= other + MARGIN + EQUAL


def same(a: Floats, b: Floats) -> Bools:
    return np.asarray((np.abs(a - b) <= TOLERANCE * np.abs(b)).all(axis=-1))


def flatten(root: Twig, grown: Model) -> Model:
    """Twigs as a model again. Raising moves nodes, so they are numbered afresh."""
    twigs, places = [root], [(-1, 0, 0)]
    for node, twig in enumerate(twigs):  # The list grows as it is read, level by level.
        for answer, child in sorted(twig.children.items()):
            twigs.append(child)
            places.append((node, answer, places[node][2] + 1))
    parent, branch, depth = np.array(places).T
    old = grown.nodes[np.array([twig.origin for twig in twigs])]
    counts, asks = np.array([t.counts for t in twigs]), np.array([bool(t.children) for t in twigs])

    reason = np.where(old.is_leaf & same(counts, old.value), old.reason, Reason.PRUNED)
    reason[(counts > 0).sum(axis=1) < 2] = Reason.PURE
    questions = Questions.none(len(twigs))
    questions.put(asks.nonzero()[0], old.questions[asks])
    nodes = Nodes(
        *(parent, branch, depth, counts.sum(axis=1), counts, entropy(counts), reason * ~asks),
        id=np.arange(len(twigs)),
        questions=questions,
        n_branches=old.n_branches * asks,
        gain=np.array([twig.gain for twig in twigs], float) * asks,
        shown=np.where(asks, old.shown, 0),
    )

    pairs = [(node, i) for node in asks.nonzero()[0] for i in twigs[node].ties]
    owner, tie = np.array(pairs, np.intp).reshape(-1, 2).T
    ties = replace(grown.ties[tie], id=owner)
    paths = {node: grown.nodes.branches(twigs[node].origin) for node in set(ties.id.tolist())}
    moved = {node: path for node, path in paths.items() if path != nodes.branches(node)}
    return replace(grown, nodes=nodes, ties=ties, moved=moved)
