"""Sending rows down a finished tree."""

from collections.abc import Callable, Iterator

import numpy as np

from treelab.engine.targets import Entries
from treelab.formulas.impurity import variance
from treelab.structure.model import Model
from treelab.structure.nodes import Nodes
from treelab.structure.questions import UNKNOWN, Links
from treelab.tables.arrays import Array, Bools, Floats, Ints, pick, ranges
from treelab.tables.cases import Cases, Labelled

BLOCK = 10_000  # rows that set out together: few enough for their cells to stay in the cache
CHUNK = 40_000  # the most entries sent down together; rows with unknown values multiply on the way
STEPS = 5  # in a hurry, the levels from one weeding-out of rows that have stopped to the next

Visits = Iterator[tuple[Entries, Array]]


def walk(nodes: Nodes, cases: Cases, *, hurry: bool = False) -> Visits:
    """Every visit of a row to a node, in chunks, with the positions of those that end there.

    A visit ends at a leaf, or at the parent of an empty branch. In a `hurry`, visits that
    do not end may be left out.
    """
    n_rows, stragglers = cases.x.shape[1], list[Entries]()
    size = max(BLOCK, len(nodes) // 10)  # Setting up a block takes a pass over the nodes.
    if n_rows <= size:
        stragglers.append(at_root(0, n_rows))
    else:
        for start in range(0, n_rows, size):
            stop = min(start + size, n_rows)
            block = Descent(nodes, cases, slice(start, stop), hurry)
            yield from block.visits(at_root(start, stop), stragglers)
    if stragglers:
        yield from Descent(nodes, cases, slice(0, n_rows), hurry).visits(Entries.join(stragglers))


def at_root(start: int, stop: int) -> Entries:
    return Entries(np.zeros(stop - start, np.intp), np.arange(start, stop), np.ones(stop - start))


class Descent:
    """Some of the rows on their way down.

    Steps read cells in no order, which is far quicker from a small copy than from a large table.
    """

    def __init__(self, nodes: Nodes, cases: Cases, rows: slice, hurry: bool) -> None:
        self.nodes, self.x = nodes, cases.x[:, rows].ravel()
        self.high = None if cases.high is None else cases.high[:, rows].ravel()
        self.first_cell = nodes.questions.column * (rows.stop - rows.start) - rows.start
        self.all_known = cases.complete and not nodes.questions.needs_seen_categories
        # Rows wait at their leaves, so several steps can pass with no look at who has arrived.
        self.unwatched = min(STEPS - 1, nodes.depth[-1]) if hurry and nodes.links.complete else 0

    def visits(self, entries: Entries, stragglers: list[Entries] | None = None) -> Visits:
        """The last few entries may be left among the `stragglers`, to go on in company."""
        nodes, waiting = self.nodes, [entries]
        most = max(1, CHUNK * 25 // max(25, nodes.links.width))
        while waiting:
            visits = waiting.pop()
            if len(visits) < most // 12:  # A step costs hardly less for a few than for many.
                if waiting:
                    visits = Entries.join([waiting.pop(), visits])
                elif stragglers is not None:
                    stragglers.append(visits)
                    return
            for _ in range(self.unwatched):
                if len(visits.node) <= most:
                    visits = self.step(visits)
            if len(visits) > most:
                waiting += [visits[len(visits) // 2 :], visits[: len(visits) // 2]]
                continue
            ends = nodes.is_leaf.take(visits.node)
            moving = (~ends).nonzero()[0]
            if len(moving):
                onward = self.step(visits[moving] if len(moving) < len(visits) else visits)
                if not nodes.links.complete:
                    ends[moving[(onward.node == 0).nonzero()[0]]] = True
                    onward = onward[onward.node > 0]
                waiting.append(onward)
            yield visits, ends.nonzero()[0]

    def step(self, here: Entries) -> Entries:
        """One level down. Entries keep their places, and an empty branch leads to node 0.

        In a tree with no empty branches, an entry that is at a leaf stays there.
        """
        links, node = self.nodes.links, here.node
        questions, first_child = self.nodes.loops
        cell = pick(self.first_cell, node)
        cell += here.row
        x = pick(self.x, cell)
        branch = questions.answer_if_known(node, x)
        if links.complete:
            child = pick(first_child, node)
            child += branch
        else:
            child = links.find(node, branch) + 1
        onward = Entries(child, here.row, here.weight)
        if self.all_known:
            return onward

        unknown = x != x
        if questions.needs_seen_categories:
            unknown |= branch == UNKNOWN
        if self.high is not None:
            unknown |= branch != questions.answer_if_known(node, self.high.take(cell))
        torn = unknown.nonzero()[0]
        torn = torn.compress(~self.nodes.is_leaf.take(node.take(torn)))
        return share_out(onward, torn, node.take(torn), links) if len(torn) else onward


def share_out(entries: Entries, torn: Ints, parent: Ints, links: Links) -> Entries:
    """Send the `torn` entries down every link of their parent, each in that link's share.

    The piece for the first link takes the entry's place, and the other pieces go at the end.
    """
    first = links.first.take(parent)
    if links.width == 2 and links.complete:
        source, link = torn, first + 1
    else:
        n_others = links.count.take(parent) - 1
        source, link = torn.repeat(n_others), ranges(first + 1, n_others)
    weight = entries.weight.take(source) * links.share.take(link)
    pieces = Entries.join([entries, Entries(link + 1, entries.row.take(source), weight)])
    pieces.node[torn] = first + 1
    pieces.weight[torn] *= links.share.take(first)
    return pieces


def endings(nodes: Nodes, cases: Cases) -> Iterator[Entries]:
    return (visits[ends] for visits, ends in walk(nodes, cases, hurry=True) if len(ends))


def estimate(model: Model, cases: Cases) -> Floats:
    """A row per case: the estimates of the leaves it reaches, mixed by the weight that arrives."""
    mixed = np.zeros((model.estimates.shape[1], cases.x.shape[1]))
    for arrived in endings(model.nodes, cases):
        mix_in(mixed, model, arrived)
    return mixed.T


def mix_in(mixed: Floats, model: Model, arrived: Entries) -> None:
    for total, at_node in zip(mixed, model.estimates.T, strict=True):
        np.add.at(total, arrived.row, arrived.weight * at_node[arrived.node])


def predict(model: Model, cases: Cases) -> Array:
    """What each case's estimate decides. A row that arrives whole takes its leaf's decision."""
    if not model.schema.classes:
        return model.decide(estimate(model, cases))
    n_rows = cases.x.shape[1]
    predicted, mixed = np.full(n_rows, -1), np.zeros((len(model.schema.classes), n_rows))
    for arrived in endings(model.nodes, cases):
        if not (whole := arrived.weight == 1).all():
            mix_in(mixed, model, arrived[~whole])
            arrived = arrived[whole]
        predicted[arrived.row] = model.decisions.take(arrived.node)
    in_pieces = (predicted == -1).nonzero()[0]
    predicted[in_pieces] = model.decide(mixed.take(in_pieces, axis=1).T)
    return predicted


def flow(nodes: Nodes, cases: Cases) -> Floats:
    """The weight that reaches each node."""
    weight = np.zeros(len(nodes))
    for visits, _ in walk(nodes, cases):
        np.add.at(weight, visits.node, visits.weight)
    return weight


def visits_to(nodes: Nodes, cases: Cases, node: int) -> Entries:
    """The rows that reach one node, in order, with the share of each that does."""
    found = Entries.join([visits[visits.node == node] for visits, _ in walk(nodes, cases)])
    return found[found.row.argsort()]


def all_visits(nodes: Nodes, cases: Cases) -> tuple[Entries, Bools]:
    """Every visit, by node and then by row, and whether each ends there."""
    chunks = list(walk(nodes, cases))
    visits = Entries.join([chunk for chunk, _ in chunks])
    ends = np.concatenate([np.bincount(at, minlength=len(chunk)) > 0 for chunk, at in chunks])
    order = np.lexsort((visits.row, visits.node))
    return visits[order], ends[order]


def row_losses(model: Model, estimates: Floats, y: Array) -> Floats:
    return losses(model, model.decide(estimates), y)


def losses(model: Model, predicted: Array, y: Array) -> Floats:
    """For each row, 1 if its class is wrong and 0 if right, or else its squared error."""
    return (predicted != y).astype(float) if model.schema.classes else (y - predicted) ** 2


def centred(model: Model, rows: Labelled) -> tuple[Floats, Array]:
    """The nodes' estimates and the rows' targets, with measurements taken from their mean.

    Estimates can then be added and taken away many times, and an offset of 1e9 costs no digits.
    """
    if model.schema.classes:
        return model.estimates, rows.y
    return model.estimates - model.estimates[0], rows.y - model.estimates[0]


def loss(model: Model, rows: Labelled) -> float:
    """The share of rows misclassified, or the mean squared error."""
    wrong = losses(model, predict(model, rows.cases), rows.y)
    return float(np.average(wrong, weights=rows.weight))


def score(model: Model, rows: Labelled) -> float:
    """Accuracy, or R² for regression."""
    return scorer(model, rows)(losses(model, predict(model, rows.cases), rows.y))


def scorer(model: Model, rows: Labelled) -> Callable[[Floats], float]:
    """The function that turns these rows' losses into their score."""
    weight, total = rows.weight, rows.weight.sum()
    if model.schema.classes:
        return lambda lost: float((weight * (1 - lost)).sum() / total)
    if spread := variance(rows.y, weight):
        return lambda lost: float(1 - (weight * lost).sum() / total / spread)
    # A constant target leaves nothing to explain. Like scikit-learn, give 1 if right and 0 if not.
    return lambda lost: float(np.sqrt(weight @ lost / total) <= 1e-12 * abs(rows.y[0]))
