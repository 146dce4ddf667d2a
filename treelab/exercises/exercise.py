"""The two kinds of exercise: a Question wants a value, and a Task wants a function."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from random import Random
from textwrap import dedent
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.exercises import shared_mistakes
from treelab.exercises.describing import advice, describe
from treelab.exercises.feedback import Result
from treelab.exercises.matching import matches
from treelab.exercises.misconceptions import Edit, Misconception
from treelab.exercises.running import Crash
from treelab.exercises.trials import Case, RandomCase, Trial, explains, run, size

# The size of each random case. The largest is a table that can still be worked by hand.
SIZES = [size for size in range(3, 13) for _ in range(4)]


@dataclass(kw_only=True)
class Exercise(ABC):
    name: str
    hint: str
    solution: str
    moral: str  # Said once the answer is right.

    @property
    def source(self) -> str:
        return dedent(self.solution).strip()

    def solved(self, *edits: Edit) -> Any:
        """What the solution defines last, after any edits to it."""
        source = self.source
        for old, new in edits:
            source = source.replace(old, new)
        names: dict[str, Any] = {"np": np, "pd": pd, "tl": tl, "shared_mistakes": shared_mistakes}
        exec(compile(source, f"<solution of {self.name}>", "exec"), names)
        return next(reversed(names.values()))

    @abstractmethod
    def check(self, answer: Any) -> Result: ...

    def _untouched(self) -> Result:
        message = (
            "Replace the `...` and run the cell again. If you are stuck, run "
            f'`tl.exercises.hint("{self.name}")`, and then `tl.exercises.solution("{self.name}")`.'
        )
        return Result(self.name, "not attempted", message)

    def _failed(self, message: str, evidence: str = "") -> Result:
        hint = f'For a hint, run `tl.exercises.hint("{self.name}")`.'
        return Result(self.name, "failed", f"{message} {hint}", evidence)

    def _mistaken(self, found: Misconception, evidence: str) -> Result:
        message = f"This looks like a common mistake: {found.title}. {found.value}"
        return Result(self.name, "failed", message, evidence, found.name.lower())


@dataclass(kw_only=True)
class Question(Exercise):
    """A wrong answer is not shown the right one, since there would be nothing left to do."""

    expected: Callable[[], Any]
    mistakes: Mapping[Misconception, Callable[[], Any]]

    def check(self, answer: Any) -> Result:
        if answer is ...:
            return self._untouched()
        expected = self.expected()
        if matches(answer, expected):
            return Result(self.name, "passed", self.moral)
        evidence = f"You gave {describe(answer)}"
        for misconception, mistaken in self.mistakes.items():
            if matches(answer, mistaken()):
                return self._mistaken(misconception, evidence)
        return self._failed(advice(answer, expected), evidence)


@dataclass(kw_only=True)
class Task(Exercise):
    """A function is tried on the `examples`, and on random cases that are the same every time.

    `expected` takes a case's arguments, as the learner's function does.
    """

    random_case: RandomCase
    examples: Callable[[], Sequence[Case]] = list
    expected: Callable[..., Any]
    mistakes: Mapping[Misconception, Edit]

    @cached_property
    def cases(self) -> list[tuple[Case, Any]]:
        """Each case with its expected result, the smallest first."""
        random = Random(self.name)
        cases = [*self.examples(), *(self.random_case(random, n) for n in SIZES)]
        different = {describe(case): case for case in cases}.values()
        return [(case, self.expected(*case)) for case in sorted(different, key=size)]

    def check(self, answer: Any) -> Result:
        if answer is ...:
            return self._untouched()
        if not callable(answer):
            return self._failed("Pass the function itself: its name, with no brackets after it.")
        trials = list(run(answer, self.cases))
        if all(trial.given is ... for trial in trials):
            return self._untouched()
        failures = [trial for trial in trials if not trial.right]
        if not failures:
            return Result(self.name, "passed", f"All {len(trials)} cases pass. {self.moral}")
        given = failures[0].given
        evidence = failures[0].report(list(inspect.signature(self.solved()).parameters))
        if given is None:
            return self._failed("Your function gave back nothing. Is a `return` missing?", evidence)
        if not isinstance(given, Crash) and all(
            describe(trial.given) == describe(given) for trial in trials
        ):
            return self._failed("Your function gives the same answer to every case.", evidence)
        if misconception := next(self._misconceptions(trials), None):
            return self._mistaken(misconception, evidence)
        if isinstance(given, Crash):
            return self._failed("Your code did not reach an answer.", evidence)
        n_right = len(trials) - len(failures)
        return self._failed(f"It passes {n_right} of the {len(trials)} cases tried.", evidence)

    def _misconceptions(self, trials: Sequence[Trial]) -> Iterator[Misconception]:
        """The mistakes that give the learner's results: each alone, then the first of a pair."""
        first = next(i for i, trial in enumerate(trials) if not trial.right)
        # The small cases that the learner got right rule most mistakes out, and quickly.
        possible = {
            mistake: edit
            for mistake, edit in self.mistakes.items()
            if explains(self.solved(edit), trials[:first])
        }
        rest = trials[first:]
        yield from (x for x, edit in possible.items() if explains(self.solved(edit), rest))
        # Many pairs of mistakes crash alike, so only a wrong result is evidence of a pair.
        if any(not trial.right and not isinstance(trial.given, Crash) for trial in rest):
            for one, other in combinations(possible, 2):
                if explains(self.solved(possible[one], possible[other]), rest):
                    yield one
