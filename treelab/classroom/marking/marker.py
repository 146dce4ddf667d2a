"""Marking a class: which notebooks to run, and each student's best result at each exercise."""

import threading
from collections import Counter
from collections.abc import Collection, Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from treelab.classroom.marking import runs
from treelab.classroom.marking.handins import HandIn
from treelab.classroom.marking.notebooks import lessons_in, read_code
from treelab.classroom.marking.runs import Limits, Outcome
from treelab.errors import TreelabError
from treelab.exercises.catalogue import LESSON_OF


@dataclass
class Marker:
    folder: Path
    lessons: Collection[int]
    limits: Limits
    stop: threading.Event = field(default_factory=threading.Event)

    def mark(self, handins: list[HandIn], jobs: int) -> Generator[tuple[str, Outcome], None, None]:
        """Each student's outcome, in order. Leaving early stops whatever is running."""
        with ThreadPoolExecutor(jobs) as pool:
            try:
                queued = [[pool.submit(self.notebook, p) for p in one.notebooks] for one in handins]
                for handin, futures in zip(handins, queued, strict=True):
                    yield handin.student, self.total(handin, [one.result() for one in futures])
            finally:
                self.stop.set()
                pool.shutdown(cancel_futures=True)

    def notebook(self, path: Path) -> Outcome:
        try:
            cells = read_code(path)
        except TreelabError as error:
            return Outcome(problems=[str(error)])
        lessons = lessons_in(cells) & set(self.lessons)
        if not lessons:
            return Outcome()
        beside = None if path.parent == self.folder else path.parent
        outcome = runs.run(cells, beside, self.limits, self.stop)
        marks = {name: m for name, m in outcome.marks.items() if LESSON_OF[name] in self.lessons}
        return Outcome(marks, outcome.problems, lessons | {LESSON_OF[name] for name in marks})

    def total(self, handin: HandIn, notebooks: list[Outcome]) -> Outcome:
        total = Outcome()
        for path, outcome in zip(handin.notebooks, notebooks, strict=True):
            for exercise, mark in outcome.marks.items():
                total.add(exercise, mark)
            total.lessons |= outcome.lessons
            if outcome.problems:
                total.problems.append(f"{path.name}: {', '.join(outcome.problems)}")
        copies = Counter(lesson for outcome in notebooks for lesson in outcome.lessons)
        for lesson, n in sorted(copies.items()):
            if n > 1:
                total.problems.append(f"lesson {lesson} is in {n} notebooks, and the best counts")
        if not total.lessons and not total.problems:
            total.problems.append("no notebook holds the exercises")
        # A PDF beside its notebook is no problem, but one in place of a notebook is.
        marked = {path.stem for path in handin.notebooks}
        for path in handin.others:
            module = path.suffix == ".py" and handin.notebooks
            if path.stem not in marked and not module:
                total.problems.append(f"{path.name}: not a notebook")
        return total
