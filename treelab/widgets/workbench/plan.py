"""What the learner has chosen: as steps to carry out, and as the Python that does the same."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from treelab.errors import TreelabError, quote
from treelab.models.sampling import hold_out
from treelab.widgets.workbench.sources import arguments


@dataclass(frozen=True)
class Plan:
    target: Hashable
    weights: Hashable
    left_out: tuple[Hashable, ...]
    numbers: tuple[Hashable, ...]  # columns of text to read as numbers
    categorical: tuple[Hashable, ...]
    algorithm: str
    share: float  # of the rows, to hold out

    @property
    def options(self) -> dict[str, Any]:
        options = {"weights": self.weights, "categorical": list(self.categorical) or None}
        return {name: value for name, value in options.items() if value is not None}

    def convert(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table.copy(deep=False)
        for name in self.numbers:
            if name in table:
                table[name] = as_numbers(table[name])
        return table

    def rows(self, table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        """The training rows and the validation rows."""
        table = self.convert(table.drop(columns=list(self.left_out)))
        return hold_out(table, self.share, weights=self.weights) if self.share else (table, None)

    def code(self, loading: str, criterion: Any, pruning: tuple[str, float] | None) -> str:
        lines = ["import pandas as pd"] * bool(self.numbers) + ["import treelab as tl", "", loading]
        dropped = f"drop(columns={list(self.left_out)!r})" if self.left_out else "copy()"
        lines.append(f"rows = table.{dropped}")
        lines += [f"rows[{n!r}] = pd.to_numeric(rows[{n!r}].astype(object))" for n in self.numbers]
        training = "rows"
        if self.share:
            counted = {} if self.weights is None else {"weights": self.weights}
            split = arguments("rows", repr(self.share), **counted)
            lines.append(f"training, validation = tl.hold_out({split})")
            training = "training"
        growth = arguments(training, repr(self.target), **self.options)
        if criterion is not None:
            own = callable(criterion)
            growth += (
                f", criterion={getattr(criterion, '__name__', '') if own else repr(criterion)}"
            )
        lines.append(f"tree = tl.{self.algorithm}({growth})")
        if pruning:
            lines.append(f"tree = tl.prune.{pruning[0]}(tree, {pruning[1]!r})")
        lines.append(f"print(tree.score({'validation' if self.share else training}))")
        return "\n".join([*lines, "tree", ""])


def as_numbers(cells: pd.Series) -> pd.Series:
    try:
        return pd.to_numeric(cells.astype(object))
    except (ValueError, TypeError) as error:
        raise TreelabError(f"Column {quote(cells.name)} cannot be numbers: {error}.") from None
