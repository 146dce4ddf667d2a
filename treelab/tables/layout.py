"""Where the table lies among the cells: its header, and the rows that are not data."""

import re
from collections import Counter
from typing import Any

import pandas as pd

from treelab.errors import TreelabError, listed, quote
from treelab.tables.options import Note, Options

HEAD = 100  # the rows that are looked at to find the separator and the header
REMARK = re.compile(r"(?i)# |\* |(source|notes?|来源|注)\s?[:：]")
UNNAMED = "It had no name, and is named after its place."

Rows = dict[int, list[Any]]  # by row number, from 1


def tidy(cell: object) -> str:
    return str(cell).strip().strip("\u200b\ufeff")


def find_header(head: Rows, options: Options, notes: list[Note]) -> int:
    """The number of the row that names the columns, or 0 if none does."""
    filled = {n: [i for i, cell in enumerate(row) if tidy(cell)] for n, row in head.items()}
    filled = {n: at for n, at in filled.items() if at and n not in options.skip_rows}
    if not filled:
        raise TreelabError("The file has no rows.")
    header = first_below_titles(head, filled) if options.header is None else int(options.header)
    if header and header not in filled:
        raise TreelabError(f"Row {header} is empty or skipped. Give header= the row of names.")
    if titles := [tidy(head[n][at[0]]) for n, at in filled.items() if n < header]:
        notes.append(Note(None, f"Skipped above the names in row {header}: {listed(titles)}."))
    return header


def first_below_titles(head: Rows, filled: dict[int, list[int]]) -> int:
    """A title is a lone cell, or a row that is narrower than the table and set apart from it."""
    wide = [at for at in filled.values() if len(at) > 1]
    if not wide or 2 * sum(len(head[n]) > 1 for n in list(filled)[-20:]) < min(len(filled), 4):
        return min(filled)
    last, size = Counter((at[-1], len(at)) for at in reversed(wide)).most_common(1)[0][0]
    full = next(n for n, at in filled.items() if at[-1] >= last and (len(at) > 1 or size == 2))
    for number, at in filled.items():
        first = tidy(head[number][at[0]])
        apart = any(n not in filled for n in range(number, full))
        labelled = REMARK.match(first) or first.endswith((":", "："))
        if number == full or not (len(at) == 1 or apart or labelled):
            break
    return number


def blank(cells: pd.Series) -> pd.Series:
    """Which cells are empty, or hold only spaces."""
    if cells.dtype.kind in "if":
        return cells.isna()
    return cells.isna() | cells.isin([cell for cell in cells.unique() if not tidy(cell)])


def rows_of_data(body: pd.DataFrame, names: list[str], notes: list[Note]) -> pd.DataFrame:
    """Without empty rows, repeats of the header, and remarks below the table."""
    empty = repeats = body.index
    for i in sorted(range(len(names)), key=lambda i: body[i].dtype.kind == "O"):  # numbers first
        if len(empty):
            empty = empty[blank(body[i].loc[empty])]
        if len(repeats) and names[i]:
            repeats = repeats[body[i].loc[repeats] == names[i]]
    if len(empty):
        notes.append(Note(None, f"Empty rows were dropped: {listed(empty)}."))
        body = body.drop(empty)
    if len(repeats) and sum(map(bool, names)) > 1:
        notes.append(Note(None, f"Rows that repeat the names were dropped: {listed(repeats)}."))
        body = body.drop(repeats)
    return without_remarks(body, notes) if sum(map(bool, names)) > 1 else body


def without_remarks(body: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    """Remarks are lone cells at the end, which are marked as such or follow an empty row."""
    end = len(body)
    for at in range(len(body) - 1, max(0, len(body) - 10), -1):
        row = [tidy(cell) for cell in body.iloc[at].dropna() if tidy(cell)]
        if len(row) > 1 or not (REMARK.match(row[0]) or re.search(r"[^\W\d][ :：]", row[0])):
            break
        if REMARK.match(row[0]) or body.index[at] > body.index[at - 1] + 1:
            end = at
    if end < len(body):
        notes.append(Note(None, f"Rows of remarks were skipped: {listed(body.index[end:])}."))
    return body.iloc[:end]


def name_columns(
    body: pd.DataFrame, names: list[str], header: int, notes: list[Note]
) -> dict[str, pd.Series]:
    """Each column under its name. A column with neither name nor cells is dropped."""
    last = max((i for i, name in enumerate(names) if name), default=len(names))
    columns, dropped = {}, []
    for i, name in enumerate(names):
        cells = body[i]
        if not name:
            if (gaps := blank(cells)).all():
                dropped.append(i + 1)
                continue
            if i > last:
                row, cell = next(iter(cells[~gaps].items()))
                raise TreelabError(
                    f"Row {row} is longer than the header: {quote(cell)} has no column name above "
                    "it. Put quotation marks around a cell that holds the separator, or add the "
                    "name. If the names are in another row, pass header= its number; to leave "
                    f"the row out, skip_rows=[{row}]."
                )
            name = f"column {i + 1}"
            notes.append(Note(name, UNNAMED))
        if name in columns:
            raise TreelabError(
                f"Two columns are named {quote(name)} in row {header}. Rename one of them. If that "
                "row is not the names, pass header= the row that is, or header=False."
            )
        columns[name] = cells.rename(name)
    if dropped:
        notes.append(Note(None, f"Empty columns were dropped: {listed(dropped)}."))
    return columns


def with_index(table: pd.DataFrame, header: int, notes: list[Note]) -> pd.DataFrame:
    """pandas and R save the rows' labels as a first column with no name. They are not data."""
    name, labels = str(table.columns[0]), table.iloc[:, 0]
    unnamed = header and (Note(name, UNNAMED) in notes or name == "Unnamed: 0")
    if unnamed and table.shape[1] > 1 and labels.dtype.kind != "f" and not labels.hasnans:
        counting = labels.dtype.kind == "i" and (labels.diff() == 1).mean() > 0.5
        if counting or labels.is_unique:
            notes[:] = [note for note in notes if note.column != name]
            notes.append(Note(None, "The first column has no name, so it became the index."))
            return table.set_index(name).rename_axis(None)
    return table.reset_index(drop=True)
