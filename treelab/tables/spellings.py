"""When two spellings are one category. The reader and prediction both ask here."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

# Capitals mean something in grades (a, A), genotypes (AaBb, aabb) and units (mW, MW).
CASE_MATTERS = re.compile(r"^(?i:.|((\w)\2+\W?)+)$|(?<![A-Za-z])[mp][A-Z][a-z]?\b")
IDLE_ZEROS = re.compile(r"(-?\d+)\.0+|([-\d]{10})[ T]00:00:00")


def plainly_typed(text: str) -> str:
    """With one form of each letter, and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def standard(label: object) -> str:
    """What is left without the differences that change no meaning.

    >>> [standard(label) for label in ("Not  YET ", True, "2.0", "mW")]
    ['not yet', 'true', '2', 'mW']
    """
    text = plainly_typed(str(label))
    if zeros := IDLE_ZEROS.fullmatch(text):
        return zeros[1] or zeros[2]
    return text if CASE_MATTERS.search(text) else text.casefold()


def grouped(labels: Iterable[object]) -> dict[str, list[int]]:
    """The positions of the labels that share each standard spelling."""
    groups = defaultdict(list)
    for position, label in enumerate(labels):
        groups[standard(label)].append(position)
    return groups


def all_differ(spellings: list[str]) -> bool:
    """A quick test for a long list of names: False if any two might share a standard spelling."""
    text = plainly_typed("\0".join(spellings)).casefold()
    return ".0" not in text and ":00" not in text and len(set(text.split("\0"))) == len(spellings)
