"""Copying lessons to a learner's folder, where no file of theirs is ever replaced."""

import os
from itertools import count
from pathlib import Path

from treelab.classroom.course.changes import update_record
from treelab.classroom.course.originals import file_names, version
from treelab.errors import TreelabError, no_such


def copy_missing(lessons: Path, folder: Path) -> list[Path]:
    """Copy the files that the folder lacks, and return them."""
    missing = [name for name in file_names(lessons) if not os.path.lexists(folder / name)]
    for name in missing:
        copy(lessons / name, folder / name)
    update_record(lessons, folder, missing)
    return [folder / name for name in missing]


def copy_fresh(lessons: Path, folder: Path, name: str) -> Path:
    """Put the current version of a file beside the learner's, and return where it is."""
    theirs = target = folder / name
    endings = (f"_fresh{n if n > 1 else ''}" for n in count(1))
    while os.path.lexists(target):
        if target != theirs and target.is_file() and version(target) == version(lessons / name):
            break  # An earlier fresh copy has not been touched.
        target = theirs.with_stem(theirs.stem + next(endings))
    else:
        copy(lessons / name, target)
    update_record(lessons, folder, [name])
    return target


def file_called(lessons: Path, wanted: str) -> str:
    """The file that a learner means by `5`, `05_pruning`, `05_pruning.ipynb` or `survey.csv`."""
    names = file_names(lessons)
    for name in names:
        path = Path(name)
        if wanted in (name, path.name, path.stem) or (
            wanted.isdecimal() and name.startswith(f"{int(wanted):02}_")
        ):
            return name
    raise no_such("lesson", wanted, names)


def copy(source: Path, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Copy, then rename: half a lesson would be kept for ever as the learner's own work.
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        draft.write_bytes(source.read_bytes())
        draft.rename(target)
    except OSError as error:
        raise TreelabError(
            f"Cannot write in {target.parent} ({error.strerror}). Name another folder."
        ) from error
