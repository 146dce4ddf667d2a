"""What growth has made and decided so far, and how that becomes finished trees."""

from collections.abc import Iterator

import numpy as np

from treelab.engine.batch import Batch, Division
from treelab.engine.ordering import MANY_BRANCHES
from treelab.engine.scoring import Splits
from treelab.engine.targets import Summary, count_rows
from treelab.errors import TreelabError, quote
from treelab.formulas.ties import TOLERANCE
from treelab.structure.nodes import Facts, Nodes, Reason, Ties
from treelab.structure.questions import Questions
from treelab.structure.recipe import Limits
from treelab.structure.rounding import shown_thresholds
from treelab.tables.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    ranges,
    run_totals,
    runs,
    slices,
    starts,
)
from treelab.tables.training import Data

MOST_COUNTS = 125_000_000  # nodes × classes, which is 1 GB
MOST_COPIES = 100_000_000  # of rows with gaps, sent down questions with very many branches


class Record:
    """The nodes made so far, and what was decided about each."""

    def __init__(self, limits: Limits, n_trees: int) -> None:
        self.limits, self.n_trees = limits, n_trees
        self.size = self.copies = self.n_winners = 0
        self.facts: list[Facts] = []
        # Only the counts above 0 are held meanwhile: most nodes have few of the classes.
        self.values: list[tuple[Ints, Ints, Floats]] = []
        self.asked = [Splits.empty()]
        self.winners = [Questions.none(0)]
        # For each question asked: where its node's winners start, and how many there are.
        self.runs = [np.empty((2, 0), np.intp)]
        self.stopped: list[tuple[Ints, Array]] = []

    def add_roots(self, roots: Batch) -> tuple[Ints, Array]:
        parent, branch = np.full(self.n_trees, -1), np.zeros(self.n_trees, np.intp)
        n_rows = count_rows(roots.data, roots.entries, roots.nodes)
        return self.add(roots.nodes, n_rows, parent, branch, depth=0)

    def add(
        self, nodes: Summary, n_rows: Floats, parent: Ints, branch: Ints, depth: int
    ) -> tuple[Ints, Array]:
        """Note new nodes. Returns their ids, and which of them may be split."""
        reason = np.zeros(len(nodes), np.int8)
        too_few = n_rows < self.limits.min_samples_split * (1 - TOLERANCE)
        reason[too_few] = Reason.MIN_SAMPLES_SPLIT
        if depth == self.limits.max_depth:
            reason[:] = Reason.MAX_DEPTH
        reason[nodes.pure] = Reason.PURE
        depths = np.full(len(nodes), depth)
        later = np.empty((len(nodes), 0))
        self.facts.append(
            Facts(parent, branch, depths, nodes.weight, later, nodes.impurity, reason)
        )
        node, kind = nodes.value.nonzero()
        self.values.append((self.size + node, kind, nodes.value[node, kind]))
        self.size += len(nodes)
        if self.size * nodes.value.shape[1] > MOST_COUNTS:
            raise TreelabError(
                f"The tree has passed {self.size:,} nodes, each with a count for "
                f"{nodes.value.shape[1]:,} classes, which is too many to hold. "
                "Limit it with max_depth or min_samples_leaf, or merge some classes."
            )
        return np.arange(self.size - len(nodes), self.size), reason == Reason.NONE.value

    def decide(self, ids: Ints, batch: Batch, candidates: Splits, winners: Splits) -> Questions:
        """Note each node's question and its ties, or why it stays a leaf."""
        node, sizes = runs(winners.node)
        first = starts(sizes)
        worthwhile = winners.gain[first] >= self.limits.min_gain - batch.target.tolerance[node]
        if not worthwhile.all():
            self.stopped.append((ids[node[~worthwhile]], np.array(Reason.MIN_GAIN)))
            first, sizes = first[worthwhile], sizes[worthwhile]
        asked = winners[first]
        questions = Questions.none(len(ids))
        questions.put(asked.node, asked)
        asked.node = ids[asked.node]
        self.asked.append(asked)
        self.winners.append(Questions(winners.column, winners.shape, winners.value, winners.subset))
        self.runs.append(np.array([self.n_winners + first, sizes]))
        self.n_winners += len(winners)

        if len(node) < len(ids):
            stuck = np.bincount(node, minlength=len(ids)) == 0
            self.stopped.append((ids[stuck], why_no_split(batch, stuck, candidates)))
        return questions

    def count_copies(self, division: Division, questions: Questions) -> None:
        """Two levels of 1,000 branches copy a row with gaps a million times. Stop in good time."""
        if division.links.width > MANY_BRANCHES:
            self.copies += division.copies
        if self.copies > MOST_COPIES * self.n_trees:
            widest = questions.column[division.links.n_branches.argmax()]
            name = division.parents.data.schema.columns[widest].name
            raise TreelabError(
                f"Column {quote(name)} has gaps and {division.links.width:,} categories. Sharing "
                f"rows among so many branches has made over {MOST_COPIES:,} copies of them. "
                "Fill the gaps, merge some categories, set max_depth, or use tl.cart."
            )

    def finish(self, data: Data) -> Iterator[tuple[Nodes, Ties]]:
        """Each tree's nodes in level order, and its ties."""
        facts, asked = Facts.join(self.facts), Splits.join(self.asked)
        for ids, reason in self.stopped:
            facts.reason[ids] = reason
        order, tree_sizes = level_order(facts)
        position = np.empty_like(order)
        position[order] = np.arange(self.size)

        facts, at = facts[order], position[asked.node]
        facts.value = np.zeros((self.size, max(1, len(data.schema.classes))))
        for node, kind, amount in self.values:
            facts.value[position[node], kind] = amount
        questions, gain = Questions.none(self.size), np.zeros(self.size)
        questions.put(at, asked)
        gain[at] = asked.gain
        ids = ranges(np.zeros_like(tree_sizes), tree_sizes)
        facts.parent = np.where(facts.depth > 0, ids[position[facts.parent]], -1)
        nodes = Nodes(
            **vars(facts),
            id=ids,
            questions=questions,
            n_branches=questions.n_branches(data.schema.n_categories),
            gain=gain,
            shown=shown_thresholds(questions, data),
        )

        # Each node's winners are a run of rows: the question that it asks, and then its ties.
        first, n_ties = np.zeros((2, self.size), np.intp)
        runs_at = np.concatenate(self.runs, axis=1)
        first[at], n_ties[at] = runs_at[0] + 1, runs_at[1] - 1
        ties = Ties(
            **vars(Questions.join(self.winners)[ranges(first, n_ties)]), id=ids.repeat(n_ties)
        )
        parts = zip(slices(tree_sizes), slices(run_totals(n_ties, tree_sizes)), strict=True)
        return ((nodes[own_nodes], ties[own_ties]) for own_nodes, own_ties in parts)


def why_no_split(batch: Batch, stuck: Bools, candidates: Splits) -> Array:
    """The rule refused every question, a side would be too light, or no column separates rows."""
    reason = np.full(len(stuck), Reason.MIN_SAMPLES_LEAF, np.int8)
    reason[candidates.node] = Reason.NO_WINNER
    x, row, first = batch.data.x, batch.entries.row, batch.starts
    alike = (stuck & (reason != Reason.NO_WINNER)).nonzero()[0]
    # Most often a node's first and last rows differ, which settles it.
    one, other = (x[:, row[at[alike]]] for at in (first, first + batch.sizes - 1))
    alike = alike[~((one < other) | (one > other)).any(axis=0)]
    if len(alike):
        x, first = x[:, row[ranges(first[alike], batch.sizes[alike])]], starts(batch.sizes[alike])
        varies = np.fmin.reduceat(x, first, axis=1) < np.fmax.reduceat(x, first, axis=1)
        reason[alike[~varies.any(axis=0)]] = Reason.INSEPARABLE
    return reason[stuck]


def level_order(facts: Facts) -> tuple[Ints, Ints]:
    """The nodes tree by tree, each read level by level and left to right; and each tree's size."""
    order = facts.depth.astype(np.min_scalar_type(facts.depth.max())).argsort(kind="stable")
    position, tree = np.arange(len(facts)), np.arange(len(facts))  # The roots were made first.
    for level in slices(np.bincount(facts.depth))[1:]:
        nodes = order[level]
        parent = facts.parent[nodes]
        tree[nodes] = tree[parent]
        # Siblings were made in the order of their branches, and a stable sort keeps them so.
        order[level] = nodes = nodes[position[parent].argsort(kind="stable")]
        position[nodes] = np.arange(level.start, level.stop)
    return order[tree[order].argsort(kind="stable")], np.bincount(tree)
