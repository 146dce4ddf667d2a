"""Weka's ARFF files, in which a header declares each column's kind."""

import re

import pandas as pd

from treelab.errors import TreelabError, quote
from treelab.tables.cells import Format
from treelab.tables.delimited import MOST_CELLS
from treelab.tables.sources import check_shape

SIGNATURE = re.compile(rb"(?i)(?:\s*+%.*+)*+\s*@relation\s")
WORD = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}]|[^\s,{}%]+""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
KINDS = {"numeric": "number", "real": "number", "integer": "number", "string": "text"}


def unquoted(word: str) -> str:
    if word[0] not in "'\"" or not word[1:].endswith(word[0]):
        return word
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), word[1:-1])


def read_arff(text: str) -> tuple[pd.DataFrame, list[str], list[Format]]:
    """The cells by line number, and each column's name and format."""
    names, formats, rows = list[str](), list[Format](), dict[int, list[str]]()
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        words = [word for word in WORD.findall(line) if word[0] != "%"]
        if not words or words[0].lower() in ("@relation", "@data"):
            continue
        if words[0].lower() == "@attribute" and len(words) > 2:
            names.append(unquoted(words[1]))
            formats.append(declared(words[2:], number))
        elif "{" in words:
            raise TreelabError(
                f"Row {number} is sparse or has a weight, which treelab cannot read."
            )
        elif len(words) != len(names):
            raise TreelabError(f"Row {number} has {len(words)} values for {len(names)} attributes.")
        else:
            rows[number] = list(map(unquoted, words))
        check_shape(len(rows), len(names), MOST_CELLS)
    return pd.DataFrame(rows.values(), list(rows), range(len(names)), object), names, formats


def declared(words: list[str], number: int) -> Format:
    kind = words[0].lower()
    if kind == "{":
        return Format("text", categories=[unquoted(word) for word in words[1:] if word != "}"])
    if kind == "date":  # Any pattern is Java's, such as dd/MM/yyyy.
        return Format("date", dayfirst=bool(re.search("d.*M", "".join(words[1:]))))
    if kind not in KINDS:
        raise TreelabError(f"Row {number} declares a {quote(kind)} attribute, which is no column.")
    return Format(KINDS[kind], decimal=".")
