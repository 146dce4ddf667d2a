"""The workbench's tree, which stays on screen while the next one grows."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from treelab.formulas.criteria import Criterion
from treelab.models.algorithms import Algorithm
from treelab.widgets import parts
from treelab.widgets.controls import criterion_menu_for
from treelab.widgets.pruning_explorer import PruningExplorer


class TreeStep(PruningExplorer):
    def start_over(
        self,
        table: pd.DataFrame,
        target: Hashable,
        *,
        algorithm: Algorithm,
        criterion: Criterion | None,
        validation: pd.DataFrame | None,
        **options: Any,
    ) -> None:
        """Show another tree, unpruned. The criterion stays unless the algorithm changes."""
        before = self.grower.algorithm
        self.use_table(table, target, validation, algorithm, **options)
        if algorithm is not before:
            self.replace_menu(criterion)
        with self.panel.hold_sync():
            self.start_unpruned()
            self.refresh()

    def replace_menu(self, criterion: Criterion | None) -> None:
        old, self.criterion = self.criterion, criterion_menu_for(self.grower.algorithm, criterion)
        if self.criterion:
            self.criterion.observe(self.refresh, "value")
        self.children[0].children = list(filter(None, [self.criterion, self.fold]))
        if old:
            parts.disconnect(old)
