"""What the widgets that grow a tree share: growing it, folding it, and opening a node."""

import inspect
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from functools import lru_cache
from typing import Any

import ipywidgets
import pandas as pd

from treelab.draw import arithmetic, frames, layout, markup, palette, text, words
from treelab.draw.live_tree import LiveTree
from treelab.draw.outline import Box, outline
from treelab.engine import NodeRows
from treelab.errors import TreelabError, no_such, quote
from treelab.formulas.criteria import Criterion
from treelab.models.algorithms import Algorithm, cart, prepare_for
from treelab.models.sampling import hold_out, resample
from treelab.structure.model import Model
from treelab.tables.arrays import Floats
from treelab.tables.columns import plain
from treelab.tables.training import conform
from treelab.tree import Tree
from treelab.widgets.controls import button, criterion_menu, dropdown
from treelab.widgets.explorer import Explorer
from treelab.widgets.panel import Panel, listing

LONGEST_PATH = 25  # levels that unfold by themselves
CLICK_HINT = "Click a node for its arithmetic, or a dashed box to unfold it."


class TreeWidget(Explorer):
    """Given a `tree` that was grown from the table, it shows that one and grows none."""

    default_algorithm: Algorithm = staticmethod(cart)
    max_leaves = 9
    max_depth = 5

    def __init__(
        self,
        table: pd.DataFrame,
        target: Hashable = None,
        *,
        algorithm: Algorithm | None = None,
        criterion: Criterion | None = None,
        tree: Tree | None = None,
        **options: Any,
    ) -> None:
        self.take(table, target, algorithm, options, tree)
        super().__init__()
        self.criterion = self.menu_of_criteria(criterion)
        self.pictures: dict[str, LiveTree] = {}  # by the prefix of their keys
        self.opened: dict[str, Counter[int]] = defaultdict(Counter)  # how often each was
        self.details = Panel(layout=self.plain)
        self.fold = button("Fold the tree", self.fold_up)
        self.fold.layout.display = "none"
        self.panel.observe(self.clicked, "selected")

    def take(
        self,
        table: pd.DataFrame,
        target: Hashable,
        algorithm: Algorithm | None,
        options: dict[str, Any],
        tree: Tree | None = None,
    ) -> None:
        """Check the table, and make it the one that trees are grown from."""
        if algorithm is not None and not callable(algorithm):
            raise TreelabError(
                f"algorithm must be a function such as tl.id3, not {quote(algorithm)}."
            )
        if tree is None:
            usual = self.default_algorithm
            self.algorithm, self.data = prepare_for(algorithm, table, target, options, usual)
        else:
            self.algorithm, self.data = lambda *_, **__: tree, conform(table, tree.model.schema)
        self.schema = self.data.schema
        self.table, self.options = table.copy(), options
        self.training = self.table
        self._grow, self._lay_out = lru_cache(8)(self.grow_afresh), lru_cache(16)(LiveTree)
        self._render = lru_cache(4)(layout.render)  # Different trees often fold to one picture.
        self.rows_at = lru_cache(1)(self._rows_at)

    def menu_of_criteria(self, criterion: Criterion | None) -> ipywidgets.Dropdown | None:
        parameter = inspect.signature(self.algorithm).parameters.get("criterion")
        if criterion is not None and parameter is None:
            raise TreelabError(f"{self.algorithm.__name__} has its own criterion. Leave yours out.")
        return criterion_menu(criterion or parameter.default) if parameter else None

    def start(self, controls: Sequence[ipywidgets.Widget], *below: ipywidgets.Widget) -> None:
        menu = [self.criterion] if self.criterion else []
        super().start([*controls, *menu, self.fold], self.details, *below)

    def grow(self, columns: tuple[Hashable, ...] | None = None, **overrides: Any) -> Tree:
        """The tree that the controls ask for, on all the columns or only some."""
        return self._grow(columns, **self.chosen, **overrides)

    @property
    def chosen(self) -> dict[str, Criterion]:
        return {"criterion": self.criterion.value} if self.criterion else {}

    def resample(self, seed: int | None) -> pd.DataFrame:
        """As many rows as there are, drawn with replacement. With no seed, the rows as they are."""
        rows = self.training
        return rows if seed is None else resample(rows, self.schema.weights, seed)

    def narrowed(self, table: pd.DataFrame, columns: Collection[Hashable]) -> pd.DataFrame:
        """A table with only these columns to ask about. Its target and weights stay."""
        unwanted = {column.name for column in self.schema.columns} - set(columns)
        wanted = [i for i, name in enumerate(table.columns) if plain(name) not in unwanted]
        return table.take(wanted, axis=1)

    def grow_afresh(
        self, columns: tuple[Hashable, ...] | None, sample: int | None = None, **overrides: Any
    ) -> Tree:
        table, options, schema = self.resample(sample), self.options | overrides, self.schema
        if columns is not None:
            table = self.narrowed(table, columns)
            options["categorical"] = [schema.target.name] if schema.classes else None
        return self.algorithm(table, schema.target.name, **options)

    @property
    def grown_from(self) -> pd.DataFrame:
        return self.training

    def picture(
        self,
        tree: Tree,
        priority: Floats | None = None,
        prefix: str = "",
        along: Collection[int] = (),
    ) -> LiveTree:
        """Lay the tree out, folded to fit except `along` some nodes.

        A new tree starts with nothing opened or selected.
        """
        if prefix in self.pictures and self.pictures[prefix].model is not tree.model:
            self.opened[prefix], self.panel.selected = Counter(), ""
        nodes, opened = tree.model.nodes, self.opened[prefix] | Counter(along)
        boxes = outline(nodes, self.max_depth, self.max_leaves, opened, priority)
        self.pictures[prefix] = self._lay_out(tree.model, tuple(boxes), prefix, self._render)
        self.fold.layout.display = None if any(self.opened.values()) else "none"
        return self.pictures[prefix]

    def reveal(self, tree: Tree, node: int) -> LiveTree:
        """The picture, unfolded as far as this node, and with it selected."""
        picture, key = self.picture(tree), f"n{tree.model.nodes.id[node]}"
        if key not in picture.boxes or picture.boxes[key].hidden:
            self.opened[""] |= Counter(tree.model.nodes.path(node)[:LONGEST_PATH])
        self.panel.selected = key
        return self.picture(tree)

    def unfold(self, picture: LiveTree, box: Box) -> None:
        self.opened[picture.prefix][box.node] += 1
        if box.kind == "rest":  # It may still be there, to be clicked again.
            self.panel.selected = ""

    def fold_up(self) -> None:
        self.opened.clear()
        self.panel.selected = ""
        self.refresh()

    @property
    def selection(self) -> tuple[LiveTree, Box] | None:
        key, pictures = self.panel.selected, self.pictures.values()
        return next(((p, p.boxes[key]) for p in pictures if key in p.boxes), None)

    def clicked(self, _change: object = None) -> None:
        self.details.html = ""
        if self.selection and not self.problem:
            picture, box = self.selection
            if box.hidden:
                self.unfold(picture, box)
                self.refresh()
            with self.reporting():
                self.details.html = self.describe(Tree(picture.model), box)

    def describe(self, tree: Tree, box: Box) -> str:
        """A node's rule, its arithmetic and its rows."""
        if box.kind == "empty":
            return markup.note("No training row came this way, so it predicts as its parent does.")
        model, node = tree.model, int(tree.model.nodes.id[box.node])
        lines = [f"Node #{node}: {text.rule_of(model, box.node)}."]
        if why := words.why_leaf(model, box.node):
            lines.append(f"Why it is a leaf: {why}.")
        if tied := words.ties(model, box.node):
            lines.append(f"Just as good: {words.listed(tied, 6)}")
        at = self.rows_at(model, box.node)
        rows = listing(frames.rows(at, self.grown_from))
        return (
            markup.note(" ".join(lines))
            + arithmetic.of_rows(at, model.question(box.node)).html
            + f"<details><summary>Its rows</summary>{rows}</details>"
        )

    def _rows_at(self, model: Model, node: int) -> NodeRows:
        return NodeRows.at(model, conform(self.grown_from, model.schema), node)

    def key(self, hint: str = CLICK_HINT) -> str:
        legend = palette.legend(self.schema.classes)
        return markup.side_by_side(legend, f'<span style="opacity:0.75">{hint}</span>')

    def axis_menus(self, **wanted: Hashable) -> list[ipywidgets.Dropdown]:
        """A menu of the numeric columns for each keyword, set to its value or the next column."""
        names = [self.schema.columns[position].name for position in self.data.numeric]
        if len(names) < len(wanted):
            needed = words.plural(len(wanted), "column")
            raise TreelabError(f"This widget needs {needed} of numbers, besides the target.")
        for name in wanted.values():
            if name is not None and plain(name) not in names:
                raise no_such("numeric column", name, names)
        rest = (name for name in names if name not in wanted.values())
        options = [(words.name(name), name) for name in names]
        return [
            dropdown(description, options, next(rest) if name is None else plain(name))
            for description, name in wanted.items()
        ]

    def hold_out(self, validation: float | pd.DataFrame) -> pd.DataFrame:
        """The validation rows: those given, or a share of the table that training then lacks."""
        if isinstance(validation, pd.DataFrame):
            return validation.copy()
        self.training, held = hold_out(self.table, validation, weights=self.schema.weights)
        return held
