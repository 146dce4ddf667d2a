"""A file's columns become values, with what the options and the other columns say of them."""

import json
from dataclasses import replace

import pandas as pd

from treelab.errors import BadCell, TreelabError, no_such, quote
from treelab.tables import numbers
from treelab.tables.cells import Cells, Format
from treelab.tables.columns import has_values, is_modest
from treelab.tables.options import FORMATS, Note, Options, formats_of


def formats_like(table: pd.DataFrame) -> dict[str, Format]:
    """How to read more rows for this table. One that came from no file has only kinds to give."""
    formats, written = {}, formats_of(table)
    for name, cells in table.items():
        format = written.get(name, Format())
        if format.kind is None and has_values(cells):
            if cells.dtype.kind in "fiuM":
                format = replace(format, kind="date" if cells.dtype.kind == "M" else "number")
            else:
                format = replace(format, kind="category", categories=list(cells.dropna().unique()))
        formats[str(name)] = format
    return formats


def read_columns(
    columns: dict[str, pd.Series],
    known: dict[str, Format],
    separator: str | None,
    decimal: str,  # the mark of the columns that are numbers already
    options: Options,
    notes: list[Note],
) -> pd.DataFrame:
    for name in options.text:
        if name not in columns:
            raise no_such("column", name, columns)
    formats = {name: told(name, known, options) for name in columns}
    written = {n: Cells(x, formats[n]) for n, x in columns.items() if not is_plain(x, formats[n])}

    # A column in which 1,234 could be read in two ways follows the other columns.
    marks = {mark for cells in written.values() for mark in numbers.marks_shown(cells.numbers)}
    marks |= {decimal for x in columns.values() if x.dtype.kind == "f" and not is_whole(x.dropna())}
    kept = {}
    for name, format in formats.items():
        shown = {*marks, format.decimal} - {None}
        usual = options.decimal or (min(filter(None, shown)) if len(shown) == 1 else None)
        if cells := written.get(name):
            if separator == "," and not shown:
                usual = usual or numbers.point_unless_commas(cells.numbers)
            columns[name] = read_column(cells, usual, may_be_lists=separator == ",")
            notes += [Note(name, change) for change in cells.changes]
            format = cells.format
        if columns[name].dtype.kind == "f" and is_whole(columns[name]):
            columns[name] = columns[name].astype("int64")  # whether saved as 3 or as 3.0
        kept[name] = {
            "kind": "text" if format.kind == "text" else None,
            "decimal": format.decimal or usual or ("." if separator == "," else None),
            "dayfirst": format.dayfirst,
            "unit": format.unit or ("" if has_values(columns[name]) else None),
            "missing": format.missing,
        }
    table = pd.DataFrame(columns, copy=False)
    table.attrs[FORMATS] = json.dumps(kept)
    return table


def told(name: str, known: dict[str, Format], options: Options) -> Format:
    format = known.get(name, Format())
    return replace(
        format,
        kind="text" if name in options.text else format.kind,
        decimal=options.decimal or format.decimal,
        dayfirst=format.dayfirst if options.dayfirst is None else options.dayfirst,
        missing=[*format.missing, *options.missing],
    )


def is_plain(cells: pd.Series, format: Format) -> bool:
    """Whether pandas has read the column as numbers, and nothing is left to do."""
    marks = format.missing_numbers
    return cells.dtype.kind in "if" and not format.unit and not (marks and cells.isin(marks).any())


def is_whole(cells: pd.Series) -> bool:
    x = cells.to_numpy()
    return bool((x == x.round()).all()) and is_modest(x)


def read_column(cells: Cells, usual_mark: str | None, *, may_be_lists: bool) -> pd.Series:
    """An error names the row, and the options that would settle it."""
    name, format = cells.cells.name, cells.format
    try:
        values = cells.read(usual_mark)
        if may_be_lists and format.decimal != "," and values.dtype.kind == "f":
            numbers.refuse_lists(cells.numbers)
        if format.kind == "text" and format.categories:  # as ARFF declares them
            for stray in values[values.notna() & ~values.isin(format.categories)]:
                raise BadCell(stray, ", which the header does not declare", "Correct it.")
            return values.astype(pd.CategoricalDtype(list(dict.fromkeys(format.categories))))
        return values
    except BadCell as bad:
        raise TreelabError(
            f"Row {cells.row_of(bad.cell)} of column {quote(name)} has {quote(bad.cell)}{bad.why}. "
            f"{bad.advice} To keep it as text, pass text=[{name!r}]."
        ) from None
