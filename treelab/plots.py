"""The still plots that the lessons use, so that no lesson needs plotting code of its own."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from treelab.draw import markup, palette, scatter, words
from treelab.draw.axis import Axis
from treelab.draw.chart import Chart, line_legend
from treelab.errors import TreelabError
from treelab.tables.training import conform, prepare
from treelab.tree import Tree

SIZE = (520, 280)


def curves(
    x: ArrayLike, lines: Mapping[str, ArrayLike], x_label: str, y_label: str
) -> markup.Shown:
    """One line for each name in `lines`."""
    across, ups = np.asarray(x, float), [np.asarray(y, float) for y in lines.values()]
    if not ups or any(up.shape != across.shape or up.ndim != 1 for up in ups):
        raise TreelabError("curves needs one or more lines, each with one value for every x.")
    whole = bool((across == across.round()).all())
    chart = Chart(Axis.around(x_label, across, whole=whole), Axis.around(y_label, ups), SIZE)
    drawn, text = "", []
    for i, (name, up) in enumerate(zip(lines, ups, strict=True)):
        known = np.isfinite(across + up)
        drawn += chart.line(across[known], up[known], palette.line_colour(i), dash=i)
        text.append(f"{name}: {words.listed(map(words.decimal, up), 12)}")
    key = line_legend(list(lines)) if len(lines) > 1 else ""
    return markup.Shown("\n".join([f"{y_label} against {x_label}", *text]), key + chart.svg(drawn))


def rows(table: pd.DataFrame, target: Hashable, x: Hashable, y: Hashable = None) -> markup.Shown:
    """The rows as points: two columns marked by class, or with no `y`, the target against x."""
    data = prepare(table, target, regression=None, use_order=True)
    columns = [scatter.numeric_column(data.schema, name) for name in (x, y) if name is not None]
    if y is None:
        chart = scatter.against_target(data, columns[0], SIZE)
    else:
        chart = scatter.two_columns(data, columns[0], columns[1], SIZE)
    text = f"{words.plural(len(data.y), 'row')}: {chart.y.label} against {chart.x.label}"
    return markup.Shown(text, palette.legend(data.schema.classes) + chart.svg())


def predictions(tree: Tree, table: pd.DataFrame) -> markup.Shown:
    """A tree among its rows: regions for two numeric columns, or a regression's steps for one."""
    model, data = tree.model, conform(table, tree.model.schema)
    if len(data.numeric) == len(data.x) == 2:
        chart = scatter.two_columns(data, 0, 1, SIZE)
        svg = chart.svg(under=next(scatter.regions(chart, model, 0, 1, [tree.depth])))
    elif len(data.numeric) == len(data.x) == 1 and not tree.classes:
        chart = scatter.against_target(data, 0, SIZE)
        svg = chart.svg(next(scatter.steps(chart, model, 0, [tree.depth])))
    else:
        raise TreelabError(
            "To plot it, grow the tree on two numeric columns, or a regression on one."
        )
    return markup.Shown(repr(tree), palette.legend(tree.classes) + svg)
