"""The base of the widgets that show a tree. It joins a Grower and Pictures to the controls."""

from collections.abc import Hashable, Sequence
from typing import Any

import ipywidgets
import pandas as pd

from treelab.draw import markup, palette
from treelab.draw.live_tree import LiveTree
from treelab.draw.outline import Box
from treelab.formulas.criteria import Criterion
from treelab.models.algorithms import Algorithm, cart
from treelab.structure.model import Model
from treelab.tree import Tree
from treelab.widgets import details, inputs
from treelab.widgets.controls import button, criterion_menu_for
from treelab.widgets.explorer import Explorer
from treelab.widgets.grower import Grower
from treelab.widgets.panel import Panel
from treelab.widgets.pictures import Pictures
from treelab.widgets.scoring import Scorer

CLICK_HINT = "Click a node for its arithmetic, or a dashed box to unfold it."


class TreeWidget(Explorer):
    """Given a `tree` that was grown from the table, it shows that one and grows none."""

    default_algorithm: Algorithm = staticmethod(cart)
    needs_validation = False
    max_leaves = 9
    max_depth = 5

    def __init__(
        self,
        table: pd.DataFrame,
        target: Hashable = None,
        validation: float | pd.DataFrame | None = None,
        /,
        *,
        criterion: Criterion | None = None,
        **options: Any,
    ) -> None:
        self.use_table(table, target, validation, **options)
        super().__init__()
        self.criterion = criterion_menu_for(self.grower.algorithm, criterion)
        self.pictures = Pictures(self.panel, self.max_depth, self.max_leaves)
        self.details = Panel(layout=self.plain)
        self.fold = button("Fold the tree", self.fold_up)
        self.fold.layout.display = "none"
        self.panel.observe(self.clicked, "selected")

    def use_table(
        self,
        table: pd.DataFrame,
        target: Hashable,
        validation: float | pd.DataFrame | None,
        /,
        algorithm: Algorithm | None = None,
        tree: Tree | None = None,
        **options: Any,
    ) -> None:
        """Check the table, and make it the one that trees are grown from and scored on."""
        usual = self.default_algorithm
        algorithm, self.data = inputs.check(table, target, algorithm, usual, tree, options)
        self.schema = self.data.schema
        self.training, self.validation = inputs.divide(
            table, validation, self.schema.weights, required=self.needs_validation
        )
        self.grower = Grower(algorithm, options, self.training, self.schema)
        self.scorer = Scorer(self.training, self.validation)

    def start(self, controls: Sequence[ipywidgets.Widget], *below: ipywidgets.Widget) -> None:
        menu = [self.criterion] if self.criterion else []
        super().start([*controls, *menu, self.fold], self.details, *below)

    def refresh(self, _change: object = None) -> None:
        super().refresh()
        self.fold.layout.display = None if any(self.pictures.opened.values()) else "none"

    @property
    def chosen(self) -> dict[str, Criterion]:
        """The options that the controls set."""
        return {"criterion": self.criterion.value} if self.criterion else {}

    def grow(self, columns: tuple[Hashable, ...] | None = None, **more: Any) -> Tree:
        """The tree that the controls ask for, on all the columns or only some."""
        return self.grower.cached(columns, **self.chosen, **more)

    def fold_up(self) -> None:
        self.pictures.opened.clear()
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
                self.pictures.unfold(picture, box)
                self.refresh()
            with self.reporting():
                self.details.html = self.describe(picture.model, box)

    def describe(self, model: Model, box: Box) -> str:
        return details.describe(model, box, self.training)

    def legend(self, hint: str = CLICK_HINT) -> str:
        classes = palette.legend(self.schema.classes)
        return markup.side_by_side(classes, f'<span style="opacity:0.75">{hint}</span>')
