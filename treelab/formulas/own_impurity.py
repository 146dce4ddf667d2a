"""A learner's own impurity function, made safe for the engine to call."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treelab.errors import TreelabError, quote
from treelab.tables.arrays import Floats


class OwnImpurity:
    """Wraps a function of one list of counts, so that it scores many groups in one call.

    A tree loaded from a file knows only the function's name, since files hold no code.
    """

    def __init__(self, function: Callable[[Any], Any] | None, name: str | None = None) -> None:
        self.function = function
        name = name or getattr(function, "__name__", "<lambda>")
        self.__name__ = "impurity" if name == "<lambda>" else str(name)

    def __call__(self, counts: ArrayLike) -> Floats:
        n = np.asarray(counts, float)
        groups = n.reshape(-1, n.shape[-1])
        filled = groups.any(axis=1)  # An empty group has impurity 0, and is never passed on.
        result = np.zeros(len(groups))
        with np.errstate(all="ignore"):
            result[filled] = self._many(groups[filled])
        return result.reshape(n.shape[:-1])

    def _many(self, groups: Floats) -> Floats:
        # A function written for one group may run on many and quietly add along the wrong axis.
        # Trust its answer for many only if it gives the same for a sample taken one by one.
        if self.function is not None and len(groups) > max(64, groups.shape[1]):
            step = len(groups) // 16
            expected = [self._one(group) for group in groups[::step]]
            with suppress(Exception):
                result = np.asarray(self.function(groups.copy()), float)
                sound = result.shape == (len(groups),) and np.isfinite(result).all()
                if sound and np.allclose(result[::step], expected, rtol=1e-12, atol=0):
                    return result
        distinct, which = np.unique(groups, axis=0, return_inverse=True)
        return np.array([self._one(group) for group in distinct])[which.ravel()]

    def _one(self, counts: Floats) -> float:
        if self.function is None:
            raise TreelabError(
                f"This tree was grown with your function {self.__name__}, and a saved tree holds "
                "no code. Grow it again to see its arithmetic."
            )
        try:
            result = self.function(counts.copy())
        except Exception as error:
            raise self._fault(counts, f"raised {type(error).__name__}: {error}.") from error
        if not isinstance(result, int | float | np.number):
            raise self._fault(counts, f"returned {quote(result)}. It must return one number.")
        if not np.isfinite(result):
            raise self._fault(counts, f"returned {result}. Does it take the logarithm of 0?")
        return float(result)

    def _fault(self, counts: Floats, what: str) -> TreelabError:
        listed = ", ".join(f"{count:g}" for count in counts)
        return TreelabError(f"For the counts [{listed}], your function {self.__name__} {what}")
