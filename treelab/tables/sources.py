"""From a path, a file or an upload to its contents, within the limits of size."""

import codecs
import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treelab.errors import TreelabError, nearest, quote

MOST_BYTES = 200_000_000
MOST_COLUMNS = 5_000

MARKS = [(codecs.BOM_UTF32, "utf-32"), (b"\xff\xfe", "utf-16"), (b"\xfe\xff", "utf-16")]
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "gb18030": "simplified Chinese, GBK",
    "cp950": "traditional Chinese, Big5",
    "cp932": "Japanese, Shift-JIS",
    "cp949": "Korean",
}
SAVE_AS = "Save the table as CSV UTF-8 or as .xlsx, and read that."
NOT_TABLES = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": "a picture",
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!": "a compressed archive",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|svg|table)\b": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"|\{\\rtf': "JSON or rich text",
}


def contents(source: Any) -> bytes | str:
    """Everything in the source. It is text only if the source was opened as text."""
    source = from_upload(source)
    if isinstance(source, str | os.PathLike):
        return from_path(source)
    if isinstance(source, bytes | bytearray | memoryview):
        check_size(len(source))
        return bytes(source)
    if not hasattr(source, "read") or getattr(source, "closed", False):
        raise TreelabError(f"Expected a path, an open file or an upload, not {quote(source)}.")
    try:
        return from_file(source)
    except (OSError, UnicodeError) as error:
        raise TreelabError(f"The open file cannot be read: {error}. Pass its path.") from None


def from_upload(source: Any) -> Any:
    """The content of a FileUpload, of its value, or of one entry. Other sources pass through."""
    source = getattr(source, "value", source)
    if isinstance(source, tuple | list):
        if len(source) != 1:
            raise TreelabError(f"The upload holds {len(source)} files. Choose one.")
        source = source[0]
    return source.get("content", source) if isinstance(source, Mapping) else source


def from_path(name: str | os.PathLike[str]) -> bytes | str:
    if re.match(r"\w\w+://", str(name)):
        raise TreelabError("treelab fetches nothing. Download the file, and pass its path.")
    if re.search(r"[\0-\x1f]", str(name)):
        raise TreelabError(
            r"This path holds a line break, a tab or the like. Python reads \n and \t that way, so "
            r'put an r before a Windows path: r"C:\new\table.csv". If the text is the table '
            "itself, pass io.StringIO(text)."
        )
    path = Path(name)
    try:
        with path.expanduser().open("rb") as file:
            return from_file(file)
    except FileNotFoundError:
        meant = nearest(path.name, (other.name for other in path.parent.glob("*")))
        advice = f"Did you mean {quote(meant)}?" if meant else "Check the name and the folder."
        raise TreelabError(
            f'There is no file {quote(path.name)} in "{path.parent.absolute()}". {advice}'
        ) from None
    except (OSError, RuntimeError) as error:
        raise TreelabError(f"{quote(str(path))} cannot be opened as a file: {error}.") from None


def from_file(file: Any) -> bytes | str:
    if isinstance(file, io.IOBase) and file.seekable():
        check_size(file.seek(0, os.SEEK_END))
        file.seek(0)  # so that a second try, with another option, reads the same table
        return file.read()
    check_size(len(data := file.read(MOST_BYTES + 1)))
    return data


def check_size(n_bytes: int, what: str = "The file") -> None:
    if n_bytes > MOST_BYTES:
        raise TreelabError(
            f"{what} is over the limit of {MOST_BYTES // 10**6} MB. Save fewer rows or columns."
        )


def check_shape(n_rows: int, n_columns: int, most_cells: int) -> None:
    if n_columns > MOST_COLUMNS:
        raise TreelabError(
            f"The table has {n_columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Delete some, and any stray cells far to the right."
        )
    if n_rows * n_columns > most_cells:
        raise TreelabError(
            f"The table spans more than {most_cells:,} cells, counting the empty ones, which is "
            "the limit. Copy just the rows and columns that you need to a new file."
        )


def as_utf8(data: bytes | str, encoding: str | None) -> bytes:
    """The text of a file that is not a workbook, in the encoding that pandas reads fastest."""
    if isinstance(data, str):
        data, encoding = data.encode(errors="replace"), "utf-8"
    for signature, what in NOT_TABLES.items():
        if re.match(signature, data[:200]):
            raise TreelabError(f"This file is {what}, which treelab cannot read. {SAVE_AS}")
    encoding = encoding or next((name for mark, name in MARKS if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except (UnicodeError, LookupError, TypeError):
        choices = ", ".join(f'encoding="{name}" ({use})' for name, use in ENCODINGS.items())
        raise TreelabError(
            f"This file does not look like text in the encoding {quote(encoding)}. Save it as "
            f"CSV UTF-8, or name the encoding that it has: {choices}."
        ) from None
    if "\0" in text:
        raise TreelabError(f"This file does not look like text: it holds zero bytes. {SAVE_AS}")
    return data if encoding == "utf-8" and len(text) == len(data) else text.encode()
