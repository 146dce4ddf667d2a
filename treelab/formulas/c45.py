"""C4.5's own formulas: the errors that it expects of a leaf, and its limit on thresholds."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from treelab.errors import TreelabError, quote
from treelab.tables.arrays import Floats


def estimated_errors(n: float, errors: float, confidence: float) -> float:
    """n times an upper confidence limit on the error rate of a leaf."""
    if n == 0:
        return 0.0
    if errors < 1:  # The limit is exact for no errors. From there to one, draw a straight line.
        none = n * (1 - confidence ** (1 / n))
        return none + errors * (normal_limit(n, 1, confidence) - none)
    return normal_limit(n, errors, confidence)


def normal_limit(n: float, errors: float, confidence: float) -> float:
    """n times Wilson's upper limit, with half an error added for continuity."""
    if errors + 0.5 >= n:
        return max(n, errors)
    z, rate = z_score(confidence), (errors + 0.5) / n
    spread = math.sqrt(rate * (1 - rate) / n + (z / n) ** 2 / 4)
    return n * (rate + z**2 / (2 * n) + z * spread) / (1 + z**2 / n)


@lru_cache
def z_score(confidence: float) -> float:
    """The point that a standard normal variable passes with this probability."""
    return -NormalDist().inv_cdf(confidence)


def check_confidence(confidence: object) -> None:
    if not (isinstance(confidence, float | np.floating) and 0 < confidence <= 0.5):
        raise TreelabError(
            f"confidence must be above 0 and at most 0.5, not {quote(confidence)}. "
            "The usual value is 0.25, and a smaller one prunes more."
        )


def least_side(known: Floats, n_classes: int) -> Floats:
    """The rows that C4.5 wants on each side of a cut: a tenth of an average class, up to 25."""
    return np.minimum(0.1 * known / n_classes, 25)
