"""Running one notebook's code in a scratch folder, and reading what came of it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from treelab.classroom.course.originals import find_lessons
from treelab.classroom.marking.handins import files, is_notebook
from treelab.exercises.catalogue import BY_NAME

WATCHDOG = Path(__file__).with_name("watchdog.py")
WORKER = "treelab.classroom.marking.worker"
MOST_BYTES_COPIED = 50 * 2**20
MOST_BYTES_OF_JOURNAL = 20 * 2**20
MOST_ERRORS_LISTED = 2
STATUSES = ("not attempted", "failed", "passed")  # from worst to best
ENVIRONMENT = {
    "MPLBACKEND": "Agg",  # no windows
    "OMP_NUM_THREADS": "1",  # Notebooks run side by side.
    "OPENBLAS_NUM_THREADS": "1",
    "PIP_NO_INDEX": "1",  # A leftover `%pip install` must not fetch into the teacher's Python.
    "PYTHONUTF8": "1",  # as a kernel's output is
}


@dataclass(frozen=True)
class Limits:
    seconds: float = 120
    megabytes: float = 2000

    @property
    def seconds_per_cell(self) -> float:
        """One cell that hangs leaves time for the exercises after it."""
        return self.seconds / 3


@dataclass(frozen=True)
class Mark:
    status: str
    misconception: str | None = None


@dataclass
class Outcome:
    """Of one notebook, or of all a student's."""

    marks: dict[str, Mark] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    lessons: set[int] = field(default_factory=set)  # whose exercises the notebooks hold

    def add(self, exercise: str, mark: Mark) -> None:
        """The best attempt counts, and among equals the later."""
        before = self.marks.get(exercise, mark)
        if STATUSES.index(mark.status) >= STATUSES.index(before.status):
            self.marks[exercise] = mark


def run(cells: list[str], beside: Path | None, limits: Limits, stop: threading.Event) -> Outcome:
    """`beside` is a folder of the student's, whose other files the code may want."""
    with tempfile.TemporaryDirectory(prefix="treelab-mark-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        cwd, code, journal = scratch / "work", scratch / "cells.json", scratch / "journal"
        cwd.mkdir()
        for folder in filter(None, [find_lessons(), beside]):
            copy_data(folder, cwd)
        code.write_text(json.dumps(cells), encoding="utf-8")
        python = [sys.executable, "-P"]
        watchdog = [*python, WATCHDOG, limits.seconds, limits.megabytes]
        worker = [*python, "-m", WORKER, code, journal, limits.seconds_per_cell]
        with subprocess.Popen(
            [str(word) for word in watchdog + worker],
            cwd=cwd,
            env=os.environ | ENVIRONMENT | {"IPYTHONDIR": name, "TMPDIR": name},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,  # The watchdog must survive Ctrl-C, so as to clear up.
        ) as process:
            while process.poll() is None and not stop.wait(0.1):
                pass
            ending, _ = process.communicate()
        return read_journal(journal, ending.strip(), limits)


def copy_data(folder: Path, cwd: Path) -> None:
    """Links are left out: writing through one would reach the original."""
    room = MOST_BYTES_COPIED
    for path in files(folder):
        with suppress(OSError):
            size = path.stat().st_size
            if path.is_file() and not path.is_symlink() and not is_notebook(path) and size <= room:
                target = cwd / path.relative_to(folder)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
                room -= size


def read_journal(journal: Path, ending: str, limits: Limits) -> Outcome:
    outcome, errors, cell, finished = Outcome(), [], 0, False
    lines = []
    with suppress(OSError), journal.open("rb") as file:
        lines = file.readlines(MOST_BYTES_OF_JOURNAL)
    for line in lines:
        with suppress(ValueError):  # The last line may have been cut short.
            match json.loads(line):
                case {"exercise": str(name), "status": status, "misconception": misconception}:
                    if name in BY_NAME:
                        outcome.add(name, Mark(status, misconception))
                case {"started": int(number)}:
                    cell = number
                case {"cell": number, "problem": problem}:
                    errors.append(f"code cell {number} {problem}")
                case {"finished": True}:
                    finished = True
    outcome.problems = errors[:MOST_ERRORS_LISTED]
    if len(errors) > MOST_ERRORS_LISTED:
        outcome.problems.append(f"{len(errors)} cells failed in all")
    if not finished:
        what = {
            "time": f"stopped by the limit of {limits.seconds:g} s",
            "memory": f"stopped by the limit of {limits.megabytes:g} MB",
        }.get(ending, "Python died")
        outcome.problems.append(f"{what} {f'in code cell {cell}' if cell else 'as it started'}")
    return outcome
