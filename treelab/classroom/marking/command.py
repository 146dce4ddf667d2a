"""The treelab-mark command."""

import argparse
import os
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from treelab.classroom.marking import report
from treelab.classroom.marking.handins import find_handins
from treelab.classroom.marking.marker import Marker
from treelab.classroom.marking.runs import Limits, Outcome
from treelab.errors import TreelabError, check_number, no_such
from treelab.exercises.catalogue import BY_LESSON
from treelab.models.storage import write_whole
from treelab.tables.export import to_csv

DESCRIPTION = """\
Run handed-in notebooks, and write each student's marks and the class's misconceptions as CSV.
FOLDER holds a folder for each student, or files named like ada_05_pruning.ipynb.

THIS RUNS YOUR STUDENTS' CODE, with your access to files and to the network. It is no sandbox.
Run it in a throwaway virtual machine or container that is offline and holds nothing but a copy
of the hand-ins. Do not run it in your own account, or on the class's server.
"""


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="treelab-mark",
        description=DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER")
    add("--lessons", nargs="+", type=int, metavar="N", help="default: all that were handed in")
    add("--out", default="marks.csv", metavar="FILE", help="default: %(default)s")
    add("--force", action="store_true", help="replace the CSV files if they exist")
    add = parser.add_argument_group("limits").add_argument
    each = "for each notebook (default: %(default)s)"
    add("--time-limit", type=float, default=Limits.seconds, metavar="SECONDS", help=each)
    add("--memory-limit", type=float, default=Limits.megabytes, metavar="MB", help=each)
    jobs = min(4, os.cpu_count() or 1)
    add("--jobs", type=int, default=jobs, metavar="N", help=f"notebooks at once (default: {jobs})")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = parser().parse_args(arguments)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clear up, as for Ctrl-C.
    try:
        mark(options)
    except (TreelabError, OSError) as error:
        sys.exit(f"treelab-mark: {error}")
    except KeyboardInterrupt:
        sys.exit("\ntreelab-mark: Stopped before the marks were written.")
    finally:
        signal.signal(signal.SIGTERM, before)


def mark(options: argparse.Namespace) -> None:
    for name in "time_limit", "memory_limit", "jobs":
        check_number(f"--{name.replace('_', '-')}", getattr(options, name), least=1, whole=True)
    for lesson in set(options.lessons or ()) - set(BY_LESSON):
        raise no_such("lesson with exercises numbered", lesson, BY_LESSON)
    folder = Path(options.folder).expanduser()
    handins = find_handins(folder)
    marks_file, misconceptions_file = outputs(Path(options.out).expanduser(), options.force)

    limits = Limits(options.time_limit, options.memory_limit)
    marker = Marker(folder, options.lessons or BY_LESSON, limits)
    say(f"Students: {len(handins)}. Notebooks: {sum(len(one.notebooks) for one in handins)}.")
    students: dict[str, Outcome] = {}
    with closing(marker.mark(handins, options.jobs)) as marked:
        for student, outcome in marked:
            students[student] = outcome
            passed = sum(mark.status == "passed" for mark in outcome.marks.values())
            say("; ".join([f"{student}: {passed} passed", *outcome.problems]))

    lessons = set(options.lessons or (n for outcome in students.values() for n in outcome.lessons))
    misconceptions = report.misconceptions(students)
    write_whole(marks_file, to_csv(report.marks(students, lessons)))
    write_whole(misconceptions_file, to_csv(misconceptions))
    if commonest := [f"{m.misconception} ({m.students})" for m in misconceptions[:3].itertuples()]:
        say(f"Commonest misconceptions: {', '.join(commonest)}.")
    say(f"Wrote {marks_file} and {misconceptions_file}.")


def outputs(marks: Path, force: bool) -> tuple[Path, Path]:
    """The two files to write. Refuse now, not when the whole class has been run."""
    if marks.suffix.lower() != ".csv":
        raise TreelabError(f"--out must name a .csv file, not {marks}.")
    paths = marks, marks.with_stem(f"{marks.stem}-misconceptions")
    for path in paths:
        if path.is_dir() or (path.exists() and not force):
            raise TreelabError(f"{path} exists. Name another with --out, or use --force.")
    try:
        marks.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=marks.parent).close()
    except OSError as error:
        raise TreelabError(
            f"Cannot write in {marks.parent} ({error.strerror}). Name another place with --out."
        ) from error
    return paths


def say(line: str) -> None:
    """A name that the terminal cannot show must not cost the class its marks."""
    encoding = sys.stdout.encoding or "utf-8"
    print(report.printable(line).encode(encoding, "replace").decode(encoding), flush=True)


if __name__ == "__main__":
    main()
