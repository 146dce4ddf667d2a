"""Lesson 1: surprise, entropy and Gini impurity."""

import math
from random import Random

import treelab as tl
from treelab.exercises import samples
from treelab.exercises.exercise import Question, Task
from treelab.exercises.misconceptions import Misconception as M
from treelab.exercises.trials import Case

BAG = [2, 1, 1]
GINI_BAG = [6, 3, 1]


def bags() -> list[Case]:
    return [([1, 1],), ([3, 1],), ([4, 0],), ([9, 5],), ([5, 0, 2],), ([7],)]


def random_bag(random: Random, size: int) -> Case:
    return (samples.random_counts(random, random.randint(2, 1 + size // 2), most=size),)


EXERCISES = [
    Question(
        name="surprise",
        hint="How many times must you halve 1 to reach 1/32?",
        solution="answer = np.log2(32)  # five halvings",
        moral="It is as surprising as five heads in a row.",
        expected=lambda: math.log2(32),
        mistakes={
            M.NATURAL_LOGARITHM: lambda: math.log(32),
            M.BASE_TEN_LOGARITHM: lambda: math.log10(32),
            M.LOST_MINUS_SIGN: lambda: math.log2(1 / 32),
        },
    ),
    Question(
        name="entropy_by_hand",
        hint="The shares are ½, ¼ and ¼. Multiply each by its surprise, and add.",
        solution="answer = 1 / 2 * 1 + 1 / 4 * 2 + 1 / 4 * 2  # share × surprise, for each class",
        moral="It is also how many yes-or-no questions you need, on average, to learn what was "
        "drawn: one settles the first class, and a second settles the rest.",
        expected=lambda: tl.entropy(BAG),
        mistakes={
            M.NATURAL_LOGARITHM: lambda: tl.entropy(BAG) * math.log(2),
            M.BASE_TEN_LOGARITHM: lambda: tl.entropy(BAG) * math.log10(2),
            M.LOST_MINUS_SIGN: lambda: -tl.entropy(BAG),
            M.CLASSES_NOT_WEIGHTED: lambda: sum(math.log2(sum(BAG) / n) for n in BAG),
            M.COUNTS_FOR_SHARES: lambda: sum(n * math.log2(sum(BAG) / n) for n in BAG),
        },
    ),
    Task(
        name="entropy",
        hint="Start a total at 0. For each count, work out its share `p`, and add "
        "`p * np.log2(1 / p)`. What should happen when a count is 0?",
        solution="""
            def my_entropy(counts):
                total = 0
                for count in counts:
                    if count > 0:
                        p = count / sum(counts)
                        total += p * np.log2(1 / p)
                return total
            """,
        moral="That includes bags in which a class has no tickets.",
        random_case=random_bag,
        examples=bags,
        expected=tl.entropy,
        mistakes={
            M.NATURAL_LOGARITHM: ("np.log2", "np.log"),
            M.BASE_TEN_LOGARITHM: ("np.log2", "np.log10"),
            M.LOST_MINUS_SIGN: ("total +=", "total -="),
            M.CLASSES_NOT_WEIGHTED: ("p * ", ""),
            M.COUNTS_FOR_SHARES: ("count / sum(counts)", "count"),
            M.ONLY_TWO_CLASSES: ("in counts:", "in counts[:2]:"),
            M.LOGARITHM_OF_ZERO: ("count > 0", "True"),
            M.ENTROPY_CAPPED_AT_ONE: ("return total", "return min(total, 1)"),
            M.ANOTHER_IMPURITY: ("np.log2(1 / p)", "(1 - p)"),
        },
    ),
    Question(
        name="most_entropy",
        hint="Entropy is highest when the classes are equally common. How surprising is each?",
        solution="answer = np.log2(8)  # every draw has probability 1/8",
        moral="With k classes, entropy can reach log₂ k.",
        expected=lambda: tl.entropy([1] * 8),
        mistakes={
            M.ENTROPY_CAPPED_AT_ONE: lambda: tl.entropy([1, 1]),
            M.NATURAL_LOGARITHM: lambda: math.log(8),
            M.BASE_TEN_LOGARITHM: lambda: math.log10(8),
            M.LOST_MINUS_SIGN: lambda: math.log2(1 / 8),
            M.CLASSES_NOT_WEIGHTED: lambda: 8 * math.log2(8),
            M.ANOTHER_IMPURITY: lambda: tl.gini([1] * 8),
        },
    ),
    Question(
        name="gini_by_hand",
        hint="The shares are 0.6, 0.3 and 0.1. Square each one.",
        solution="answer = 1 - (0.6**2 + 0.3**2 + 0.1**2)",
        moral="Two draws from this bag differ a little more often than not.",
        expected=lambda: tl.gini(GINI_BAG),
        mistakes={
            M.PURITY_FOR_IMPURITY: lambda: 1 - tl.gini(GINI_BAG),
            M.COUNTS_FOR_SHARES: lambda: 1 - sum(n**2 for n in GINI_BAG),
            M.ONLY_TWO_CLASSES: lambda: 1 - sum((n / sum(GINI_BAG)) ** 2 for n in GINI_BAG[:2]),
            M.ANOTHER_IMPURITY: lambda: tl.entropy(GINI_BAG),
        },
    ),
    Task(
        name="gini",
        hint="Turn the counts into shares, as for entropy. In Python, p squared is `p**2`.",
        solution="""
            def my_gini(counts):
                p = np.array(counts) / sum(counts)
                return 1 - (p**2).sum()
            """,
        moral="With no logarithm, an empty class needs no special care.",
        random_case=random_bag,
        examples=bags,
        expected=tl.gini,
        mistakes={
            M.PURITY_FOR_IMPURITY: ("1 - ", ""),
            M.COUNTS_FOR_SHARES: (" / sum(counts)", ""),
            M.ONLY_TWO_CLASSES: ("p**2", "p[:2]**2"),
            M.ANOTHER_IMPURITY: ("(p**2).sum()", "p.max()"),
        },
    ),
]
