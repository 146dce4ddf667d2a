"""Whose a handed-in file is, judged from its name and the folder it is in."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePath

GAP = r"[\s_.-]*"
COPY = r"(?:[\s_-]*(?:\(\d+\)|copy\d*|fresh\d*|checkpoint|final|v\d+)|-\d)*"
MOODLE = re.compile(r"_assignsubmission_\w*$")
CANVAS = re.compile(r"([^_]+)_(?:late_)?(\d{3,})_\d{4,}_", re.IGNORECASE)


class Names:
    """
    >>> names = Names(["05_pruning"])
    >>> names.student(PurePath("Ada L - 05_pruning (1).ipynb"))
    'Ada L'
    >>> names.student(PurePath("lesson 5/ada.ipynb"))
    'ada'
    """

    def __init__(self, lessons: Iterable[str]) -> None:
        # Only a title's own number goes with it: in student_17_entropy, 17 is part of the name.
        titles = "|".join(
            rf"(?:0?{int(number)}{GAP})?{GAP.join(map(re.escape, words))}"
            for number, *words in (stem.split("_") for stem in lessons)
        )
        word = rf"(?:lesson|homework|hw|week|assignment){GAP}"
        lesson = rf"(?:(?:{word})?(?:{titles})|{word}\d\d?|第\d\d?[课課])"
        # Not \b, which would take an underscore or a Chinese name for more of the same word.
        edge = r"(?:(?<![a-z\d])|(?<=[a-z])(?=0))"
        self.lesson = re.compile(rf"{edge}{lesson}{COPY}(?![a-z\d])", re.IGNORECASE)

    def student(self, path: PurePath) -> str:
        """`path` starts inside the folder that is being marked."""
        *folders, file = (unicodedata.normalize("NFC", part) for part in path.parts)
        for folder in folders:
            if name := self.without_lesson(MOODLE.sub("", folder)):
                return name
        stem = re.sub(r"(\.ipynb.*|\.\w+)$", "", file, flags=re.IGNORECASE)
        if found := CANVAS.match(stem):
            return f"{found[1]}_{found[2]}"
        name = self.without_lesson(stem)
        return re.sub(r"(?<=\S) ?\(\d+\)$", "", name) if name else path.as_posix()

    def without_lesson(self, text: str) -> str:
        parts = (part.strip(" _-.") for part in self.lesson.split(text))
        return " ".join(filter(None, parts))
