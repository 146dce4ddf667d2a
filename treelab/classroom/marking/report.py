"""The teacher's two tables: marks by student, and the class's misconceptions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import pandas as pd

from treelab.classroom.marking.runs import Outcome
from treelab.exercises.catalogue import BY_LESSON
from treelab.exercises.misconceptions import Misconception

POINTS = {"passed": 1, "failed": 0}
KNOWN = {one.name.lower(): one for one in Misconception}


def marks(students: Mapping[str, Outcome], lessons: Iterable[int]) -> pd.DataFrame:
    """Totals come first. An exercise is 1 if passed, 0 if failed and blank if not attempted."""
    groups = {lesson: [one.name for one in BY_LESSON[lesson]] for lesson in sorted(lessons)}
    rows = []
    for student, outcome in students.items():
        points = {name: POINTS[m.status] for name, m in outcome.marks.items() if m.status in POINTS}
        row: dict[str, object] = {
            "student": printable(student),
            "passed": sum(points.values()),
            "attempted": len(points),
            "out of": sum(map(len, groups.values())),
        }
        for lesson, names in groups.items():
            passed = sum(points.get(name, 0) for name in names)
            row[f"lesson {lesson} (of {len(names)})"] = (
                passed if lesson in outcome.lessons else None
            )
        row["problems"] = printable("; ".join(outcome.problems))
        row["misconceptions"] = "; ".join(one.title for one in misconceptions_in(outcome))
        for lesson, names in groups.items():
            row |= {f"{lesson}: {name}": points.get(name) for name in names}
        rows.append(row)
    return pd.DataFrame(rows, dtype=object)  # so that a blank does not turn 1 into 1.0


def misconceptions(students: Mapping[str, Outcome]) -> pd.DataFrame:
    """The commonest first. A student counts once, even if they repeated the mistake."""
    who, where = defaultdict(list), defaultdict(set)
    for student, outcome in students.items():
        for one, exercises in misconceptions_in(outcome).items():
            who[one].append(printable(student))
            where[one].update(exercises)
    rows = [
        (one.title, len(names), "; ".join(sorted(where[one])), one.value, "; ".join(names))
        for one, names in sorted(who.items(), key=lambda item: (-len(item[1]), item[0].name))
    ]
    return pd.DataFrame(rows, columns=["misconception", "students", "exercises", "remedy", "who"])


def misconceptions_in(outcome: Outcome) -> dict[Misconception, list[str]]:
    found = defaultdict(list)
    for exercise, mark in outcome.marks.items():
        if mark.misconception in KNOWN:
            found[KNOWN[mark.misconception]].append(exercise)
    return found


def printable(text: str) -> str:
    """A file's name or an error may hold line breaks, terminal codes, or bytes that are no text."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)
