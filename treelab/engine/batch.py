"""A batch: the open nodes that are split together, with their rows sorted by each column."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from treelab.engine.ordering import MANY_BRANCHES, PLACE, partition, partition_copies, sort
from treelab.engine.targets import (
    MANY_CLASSES,
    Classes,
    Entries,
    Measurements,
    Summary,
    Target,
    count_rows,
    summarise,
)
from treelab.formulas.criteria import Impurity
from treelab.structure.questions import EMPTY, UNKNOWN, Links, Questions, Shape
from treelab.tables.arrays import Array, Bools, Floats, Ints, Pairs, places, slices, starts
from treelab.tables.training import Data

BATCH_ENTRIES = 100_000  # Fractional rows multiply, so a batch with more entries is halved,
BATCH_CELLS = 800_000  # and so is one with larger tallies.
DIVISION_CELLS = 400_000  # Children with more entries or counts are made a few at a time.
BLOCK_CELLS = 100_000  # Columns are taken a few at a time, to stay in the processor's cache.


@dataclass(eq=False)
class Batch:
    data: Data
    impurity: Impurity
    nodes: Summary
    entries: Entries  # node by node
    order: Array  # for each numeric column, the entries by node and then by value, unknown last

    @classmethod
    def of(cls, data: Data, impurity: Impurity, entries: Entries) -> "Batch":
        nodes = summarise(data, entries, int(entries.node[-1]) + 1, impurity)
        return cls(data, impurity, nodes, entries, sort(data, entries))

    @classmethod
    def of_roots(cls, data: Data, impurity: Impurity, weights: Floats) -> "Batch":
        """A node for each row of `weights`, holding the rows of the data that weigh something."""
        node, row = places(weights > 0)
        return cls.of(data, impurity, Entries(node, row, weights[weights > 0]))

    @cached_property
    def sizes(self) -> Ints:
        """The number of entries at each node."""
        return np.bincount(self.entries.node, minlength=len(self.nodes))

    @cached_property
    def starts(self) -> Ints:
        return starts(self.sizes)

    @cached_property
    def n_known(self) -> Ints:
        """For each numeric column and each node, the number of entries whose value is known."""
        n = self.sizes[None].repeat(len(self.order), axis=0)
        for which, unknown in self.data.gaps.items():
            at = unknown.take(self.entries.row).nonzero()[0]
            n[which] -= np.bincount(self.entries.node.take(at), minlength=len(self.nodes))
        return n

    @cached_property
    def target(self) -> Classes | Measurements:
        if self.data.schema.classes:
            return Classes(self.data, self.entries, self.nodes, self.impurity)
        return Measurements(self.data, self.entries, self.nodes)

    @cached_property
    def counted(self) -> Target:
        """The entries as limits count them: by weight, or with each whole row as 1."""
        data, entries = self.data, self.entries
        if not data.schema.limits_count_rows:
            return self.target
        rows = replace(entries, weight=data.n_rows(entries.row, entries.weight))
        return Target(rows, count_rows(data, entries, self.nodes))

    @cached_property
    def cells(self) -> int:
        """The size of the largest tally that one column is likely to need."""
        schema = self.data.schema
        if len(schema.classes) <= MANY_CLASSES:
            return len(self.entries) * max(2, len(schema.classes))
        # Few cuts are tallied, but each category at each node is.
        groups = min(len(self.entries), len(self.nodes) * int(schema.n_categories.max(initial=2)))
        height = int((self.nodes.value > 0).sum(axis=1).max())
        return max(len(self.entries) * MANY_CLASSES, groups * height, self.nodes.value.size)

    @property
    def too_large(self) -> bool:
        return len(self.nodes) > 1 and (
            len(self.entries) > BATCH_ENTRIES or self.cells > BATCH_CELLS
        )

    @property
    def weight(self) -> Floats:
        return self.nodes.weight

    def blocks(self, n_columns: int) -> Iterator[slice]:
        step = max(1, BLOCK_CELLS // self.cells)
        return (slice(first, first + step) for first in range(0, n_columns, step))

    @cached_property
    def stretches(self) -> list[slice]:
        """Where one column is more than a block, its entries in parts of about that size."""
        n = len(self.entries)
        step = math.ceil(n / math.ceil(self.cells / BLOCK_CELLS))
        return [slice(first, first + step) for first in range(0, n, step)]

    def parts(self, sizes: Ints) -> Iterable[slice]:
        """Runs of these sizes, grouped into parts of about one block."""
        step = max(len(self.entries), BLOCK_CELLS * len(self.entries) // self.cells)
        ends = sizes.cumsum()
        if ends[-1] <= step:
            return [slice(None)]
        edges = ends.searchsorted(np.arange(0, ends[-1] + step, step), "right").tolist()
        return (slice(first, last) for first, last in pairwise(edges) if first < last)

    def half(self, nodes: slice) -> "Batch":
        first, last = self.entries.node.searchsorted([nodes.start, nodes.stop])
        entries = self.entries[first:last]
        entries.node = entries.node - nodes.start
        order = self.order[:, first:last] - PLACE(first)
        return Batch(self.data, self.impurity, self.nodes[nodes], entries, order)

    def divide(self, questions: Questions) -> "Division":
        """Ask each node its question, and see which branch each of its rows takes."""
        entries, asked = self.entries, np.arange(len(self.entries))
        if Shape.LEAF in questions.shapes:
            asked = questions.shape.take(entries.node).nonzero()[0]
            entries = entries[asked]
        x = self.data.cells(questions.column.take(entries.node), entries.row)
        branch = questions.answer(entries.node, x)

        # Each branch's share of the known weight is the share it gets of the unknown rows.
        n_branches = questions.n_branches(self.data.schema.n_categories)
        pairs = Pairs(entries.node, len(questions), branch, int(n_branches.max()))
        weight = np.bincount(pairs.group, entries.weight, pairs.n_groups)
        found, parent, taken = pairs.known(weight)
        share = weight[found] / np.bincount(parent, weight[found])[parent]
        links = Links(parent, taken, share, n_branches)
        return Division(self, links, entries, branch, asked)


@dataclass(eq=False)
class Division:
    """Rows that have answered, and are about to go down some branches."""

    parents: Batch
    links: Links
    entries: Entries
    branch: Ints  # each entry's answer
    source: Ints  # each entry's place in the batch

    @property
    def weight(self) -> Floats:
        return self.links.share * self.parents.weight[self.links.parent]

    @property
    def copies(self) -> int:
        """With 1,000 branches, each row with an unknown answer becomes 1,000 entries."""
        return int(self.links.count[self.entries.node[self.branch == UNKNOWN]].sum())

    @property
    def too_large(self) -> bool:
        if self.links.width <= 2 or len(self.links.parent) == 1:
            return False
        counts = len(self.links.parent) * len(self.parents.data.schema.classes)
        return max(self.copies, counts) > DIVISION_CELLS

    def half(self, at: slice) -> "Division":
        links, node = self.links.select(at), self.entries.node
        unknown, found = self.branch == UNKNOWN, links.find(node, self.branch) != EMPTY
        kept = np.where(unknown, links.count[node] > 0, found)
        return Division(
            self.parents, links, self.entries[kept], self.branch[kept], self.source[kept]
        )

    def children(self) -> "Children":
        parents, links, entries = self.parents, self.links, self.entries
        source, child, weights = links.follow(entries.node, self.branch, entries.weight)
        copied = bool((self.branch == UNKNOWN).any())
        entries = Entries(child, entries.row.take(source), weights)
        nodes = summarise(parents.data, entries, len(links.parent), parents.impurity)
        return Children(parents, links, nodes, entries, self.source.take(source), copied)


@dataclass(eq=False)
class Children:
    parents: Batch
    links: Links  # one for each child
    nodes: Summary
    entries: Entries
    source: Ints  # the entry of the parent that each entry came from
    copied: bool  # whether some entry went down several branches

    @property
    def n_rows(self) -> Floats:
        return count_rows(self.parents.data, self.entries, self.nodes)

    def batch(self, is_open: Bools) -> tuple[Ints, Batch]:
        """The open children, and their batch.

        All first branches come first, then all second branches, and so on. Within one branch
        the entries then keep the order they had, so no column needs sorting again.
        """
        parents, width = self.parents, self.links.width
        branch = np.where(is_open, self.links.branch, width).astype(np.min_scalar_type(width))
        children = branch.argsort(kind="stable")[: is_open.sum()]
        place = np.empty(len(branch), np.intp)
        place[children] = np.arange(len(children))

        taken = branch.take(self.entries.node)
        sizes = np.bincount(taken, minlength=width)[:width]
        spans = slices(sizes[sizes > 0])
        kept = taken.argsort(kind="stable")[: spans[-1].stop]
        entries = self.entries[kept]
        entries.node = place.take(entries.node)
        if len(spans) > MANY_BRANCHES:
            order = sort(parents.data, entries)
        else:
            deal, blocks = (
                partition_copies if self.copied else partition,
                parents.blocks(len(parents.order)),
            )
            order = deal(parents.order, blocks, self.source.take(kept), spans)
        return children, Batch(parents.data, parents.impurity, self.nodes[children], entries, order)
