"""The cells of a text file: finding its separator, and having pandas split it."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import dropwhile, islice
from typing import Any

import numpy as np
import pandas as pd

from treelab.errors import TreelabError, listed, quote
from treelab.tables.columns import is_modest
from treelab.tables.layout import HEAD, Rows
from treelab.tables.numbers import marks_shown, written_numbers
from treelab.tables.options import Note, Options
from treelab.tables.sources import check_shape

MOST_CELLS = 100_000_000
START = 50_000  # the bytes in which the separator is looked for
# A byte-order mark, and the line that tells Excel the separator.
PREAMBLE = re.compile(rb'(\xef\xbb\xbf)*("?sep=(?P<separator>[\t -~])"?[,;]*(?=[\r\n]))?')
RULED_LINE = re.compile(rb"(?m)^([-|:+ ]*---[-|:+ ]*|```\w*)(?=\r?$)")  # as in Markdown
# NumPy's savetxt puts the names in a comment, just above rows of numbers.
NUMPY_HEADER = re.compile(rb"(?:#.*\n)*# (?!of )(?=.*\n[-+\d.,;\t e]+\r?\n)")
PLAIN_NUMBER = re.compile(r"\s*([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)?\s*")


def find_separator(start: str) -> str:
    """The character that divides the most lines into the same number of cells."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", start).splitlines()[:HEAD] if line.strip()]
    below_titles = "\n".join(lines[len(lines) // 2 :])
    even = {
        mark: max(Counter(line.count(mark) for line in lines if mark in line).values())
        for mark in "\t;|,"
        if mark in below_titles
    }
    rivals = [mark for mark in even if even[mark] == max(even.values())]
    if len(rivals) > 1 and not re.search(r"(?<!\d),(?! )|,(?![\d ])", below_titles):
        rivals = [mark for mark in rivals if mark != ","]  # in decimals or in sentences
    if rivals in ([], ["\t"]) and not evenly_tabbed(lines):
        if in_spaced_columns(lines):
            return " "
        if sum(bool(re.search(r"\S  +\S", line)) for line in lines) > max(1, len(lines) / 3):
            raise TreelabError(
                "The columns seem to be divided by spaces, but the rows have different numbers of "
                "words. Put quotation marks around each cell that holds a space. If spaces divide "
                f"nothing, pass separator={[*rivals, ','][0]!r}."
            )
    if len(rivals) < 2 or rivals[0] == "\t":
        return rivals[0] if rivals else ","
    raise TreelabError(
        f"Rows such as {quote(lines[-1])} could be divided at {rivals[0]!r} or at {rivals[1]!r}. "
        f"Say which, with separator={rivals[0]!r} or separator={rivals[1]!r}."
    )


def evenly_tabbed(lines: list[str]) -> bool:
    """Whether tabs divide the rows alike, with no columns lined up by spaces between them."""
    names, *rows = list(dropwhile(lambda line: "\t" not in line, lines)) or [""]
    counts = {row.count("\t") - names.count("\t") for row in rows}
    return counts in ({0}, {1}) and not all(re.search(r"\S  +\S|\.\d+ \d", row) for row in rows)


def in_spaced_columns(lines: list[str]) -> bool:
    """Whether spaces divide the lines evenly, and into more than a first name and a surname."""
    names, *rows = [line.split() for line in lines if not line.startswith("#")] or [[]]
    if len(names) < 2 or {len(row) - len(names) for row in rows} not in ({0}, {1}):
        return False
    return len(names) > 2 or any(map(PLAIN_NUMBER.fullmatch, rows[0]))


class Delimited:
    """A text file. `head` holds its first rows, numbered as a spreadsheet would show them."""

    def __init__(self, data: bytes, options: Options, notes: list[Note]) -> None:
        self.options, self.notes = options, notes
        preamble = PREAMBLE.match(data)
        assert preamble is not None  # All its parts are optional.
        data = data[preamble.end() :]
        if b"\n" not in data[:START]:  # Lines end as on old Macs.
            data = data.replace(b"\r", b"\n")
        if RULED_LINE.search(data[:START]):
            data = RULED_LINE.sub(b"", data)
        if comments := NUMPY_HEADER.match(data):
            data = b"\n" * comments[0].count(b"\n") + data[comments.end() :]
        start = b"".join(io.BytesIO(data[: 10**6]).readlines(START)).decode(errors="ignore")
        named = options.separator or (preamble["separator"] or b"").decode()
        self.separator = named or find_separator(start)
        if self.separator == " ":
            notes.append(Note(None, "Columns were divided at spaces."))
            data = data.replace(b"\t", b" ")
        self.data = data
        self.spaced = self.separator == " " or f'{self.separator} "' in start

        for line in islice(io.BytesIO(data), HEAD):  # Count a vast line before it is split.
            if len(line) > 10**6 and b'"' not in line and self.separator != " ":
                check_shape(1, line.count(self.separator.encode()) + 1, MOST_CELLS)
        self.head: Rows = {}
        wanted = HEAD + (options.header or 0)
        for number, row in islice(self.rows(), wanted + 10_000):
            check_shape(1, len(row), MOST_CELLS)
            self.head[number] = row
            if (wanted := wanted - any(row)) == 0:  # Empty rows do not count.
                break
        self.width = max(map(len, self.head.values()), default=0)

    def rows(self, *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        lines = io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8", newline="")
        style: dict[str, Any] = {"delimiter": self.separator, "skipinitialspace": self.spaced}
        number = 0
        try:
            for number, row in enumerate(csv.reader(lines, strict=strict, **style), 1):
                yield number, row
        except csv.Error:
            raise TreelabError(
                f'Row {number + 1} has a quotation mark (") that is not closed where its cell '
                "ends, or a cell of over 131,072 letters. Correct that cell."
            ) from None

    def names(self, header: int) -> list[str]:
        """R's `write.table` and a printed DataFrame leave out the name of the rows' labels."""
        names = self.head.get(header, [])
        rows = [row for number, row in self.head.items() if number > header and any(row)]
        one_more = {len(row) - len(names) for row in rows} == {1} and any(row[-1] for row in rows)
        labelled = self.data.startswith(b'"') or all(row[0].isdecimal() for row in rows)
        return (
            ["", *names] if header and one_more and labelled and self.separator.isspace() else names
        )

    def body(self, header: int, as_text: Collection[int]) -> pd.DataFrame:
        """The rows below the header. Columns of plain numbers are numbers, and the rest text."""
        rows = [row for number, row in self.head.items() if number > header]
        first = {i: [row[i] for row in rows if i < len(row)] for i in range(self.width)}
        plain = [
            i for i in first if all(map(PLAIN_NUMBER.fullmatch, first[i])) and i not in as_text
        ]
        table = self._split(header, dict.fromkeys(first.keys() - plain, object))
        doubtful = [i for i in table if i in plain and not self._is_sure(table[i], first[i])]
        if doubtful := doubtful + list(range(len(first), self.width)):
            table[doubtful] = self._split(header, object)[doubtful]
        self._check_rows(table, header)
        return table

    def _split(self, header: int, dtype: Any) -> pd.DataFrame:
        check_shape(self._n_lines, self.width, MOST_CELLS)
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                table = pd.read_csv(
                    io.BytesIO(self.data),
                    sep=self.separator,
                    skiprows=header,
                    names=range(self.width),
                    dtype=dtype,
                    keep_default_na=False,
                    na_values=[""],
                    skipinitialspace=self.spaced,
                    skip_blank_lines=False,
                )
        except (pd.errors.ParserError, OverflowError) as error:
            widest = max(len(row) for _, row in self.rows(strict=True))
            if widest <= self.width:
                raise TreelabError(f"The file cannot be split into cells: {error}") from None
            self.width = widest  # What a long row holds is judged later, with the names.
            return self._split(header, dtype)
        return table.set_axis(range(header + 1, header + 1 + len(table)))

    def _is_sure(self, cells: pd.Series, first: list[str]) -> bool:
        """Whether pandas' numbers can be trusted. It takes 007 for 7, and 1.000 for 1."""
        if cells.dtype.kind not in "if" or not is_modest(cells.to_numpy(float)):
            return False
        if "." in marks_shown(written_numbers(map(str.strip, first))):
            return True
        return not self._has_codes and (cells.dtype.kind == "i" or not self._may_have_thousands)

    @cached_property
    def _has_codes(self) -> bool:
        starts = "\\A", "\n", '"', " ", re.escape(self.separator)  # One at a time is far quicker.
        return any(re.search(start.encode() + rb"0\d+(?![\d.:/-])", self.data) for start in starts)

    @cached_property
    def _may_have_thousands(self) -> bool:
        """Whether 1.234 may be 1234. Between commas, a decimal comma would be quoted."""
        if self.separator == "," and not re.search(rb'"-?[\d.]+,\d', self.data):
            return False
        return re.search(rb"\.\d{3}(?!\d)", self.data) is not None

    @cached_property
    def _n_lines(self) -> int:
        return self._count("\n") + (not self.data.endswith(b"\n"))

    def _count(self, mark: str) -> int:
        return int(np.count_nonzero(np.frombuffer(self.data, np.uint8) == ord(mark)))

    def _check_rows(self, table: pd.DataFrame, header: int) -> None:
        """pandas fills short rows in silence, and lets a stray quotation mark swallow rows."""
        swallowed = b'"' in self.data and self._n_lines > header + len(table)
        width = max((i + 1 for i, name in enumerate(self.head.get(header, [])) if name), default=0)
        gaps = width and table[width - 1].hasnans
        if swallowed or (gaps and self._count(self.separator) != (self.width - 1) * self._n_lines):
            rows = (item for item in self.rows(strict=swallowed) if item[0] > header)
            short = {number for number, row in rows if len(row) < width and any(row)}
            if short := short.difference(self.options.skip_rows):
                text = (
                    f"Rows that end early were filled with missing cells: {listed(sorted(short))}."
                )
                self.notes.append(Note(None, text))
