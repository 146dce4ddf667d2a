"""Finding what each student handed in."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from treelab.classroom.course.originals import find_lessons
from treelab.classroom.marking.names import Names
from treelab.classroom.marking.notebooks import lessons_in, read_code
from treelab.errors import TreelabError

CLUTTER = {"__MACOSX", "__pycache__", "site-packages"}
SENT_BY_MISTAKE = {".7z", ".docx", ".gz", ".html", ".pdf", ".py", ".rar", ".zip"}
NUMBERED = re.compile(r"(.*[^\s_-])[\s_-]+L?(\d\d?)", re.IGNORECASE)


@dataclass
class HandIn:
    student: str
    notebooks: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)  # perhaps sent in place of a notebook


def find_handins(folder: Path) -> list[HandIn]:
    """One for each student, in order of name. A student's folder counts even if it is empty."""
    if not folder.is_dir():
        raise TreelabError(f"{folder} is not a folder. Name the one that holds the notebooks.")
    names = Names(path.stem for path in find_lessons().glob("[0-9][0-9]_*.ipynb"))
    found: dict[str, HandIn] = {}
    paths = list(files(folder))
    numbered = numbers_are_lessons({p: names.student(p.relative_to(folder)) for p in paths})

    def handin(path: Path) -> HandIn:
        student = names.student(path.relative_to(folder))
        if numbered and (parts := NUMBERED.fullmatch(student)):
            student = parts[1]
        return found.setdefault(student.casefold().replace("_", " "), HandIn(student))

    for path in paths:
        if is_notebook(path):
            handin(path).notebooks.append(path)
        elif path.suffix.lower() in SENT_BY_MISTAKE:
            handin(path).others.append(path)
    if not any(one.notebooks for one in found.values()):
        raise TreelabError(f"There are no .ipynb files in {folder}. Unpack any zip files first.")
    for path in sorted(folder.iterdir()):
        if path.is_dir() and wanted(path.name) and names.without_lesson(path.name):
            handin(path / "any.ipynb")
    return [found[key] for key in sorted(found)]


def numbers_are_lessons(students: dict[Path, str]) -> bool:
    """ada_1 and ada_2 are two lessons, and s_1 and s_2 two people. Only their contents can tell."""
    agree = []
    for path, student in students.items():
        if is_notebook(path) and (parts := NUMBERED.fullmatch(student)):
            with suppress(TreelabError):
                if lessons := lessons_in(read_code(path)):
                    agree.append(int(parts[2]) in lessons)
    return bool(agree) and all(agree)


def files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(wanted, folders))
        yield from (Path(parent, name) for name in sorted(filter(wanted, names)))


def wanted(name: str) -> bool:
    return not name.startswith(".") and name not in CLUTTER


def is_notebook(path: Path) -> bool:
    """Browsers and mail programs add endings of their own."""
    return path.name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))
