"""Showing a function's source, and running the textbook with a learner's copy in its place."""

import ast
import inspect
from collections.abc import Callable
from contextlib import ExitStack
from threading import RLock
from typing import Any
from unittest.mock import patch

from treelab.draw import markup
from treelab.errors import TreelabError, no_such, one_of, quote
from treelab.textbook import classifying, growing, pruning, quinlan, rows, scores

MODULES = (growing, scores, rows, quinlan, pruning, classifying)
FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: function
    for module in MODULES
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__
}
ONE_AT_A_TIME = RLock()  # so that no other thread meets a learner's copy


def source(name: str, *, imports: bool = False) -> markup.Code:
    """One of the textbook's functions. With `imports`, it can be pasted into a cell and run."""
    function = one_of("textbook function", name, FUNCTIONS)
    code = inspect.getsource(function).strip()
    if imports and (needed := sorted(names_in(function) & function.__globals__.keys() - {name})):
        code = f"from {function.__module__} import {', '.join(needed)}\n\n{code}"
    return markup.Code(code)


def names_in(function: Callable[..., Any]) -> set[str]:
    parts = ast.walk(ast.parse(inspect.getsource(function)))
    return {part.id for part in parts if isinstance(part, ast.Name)}


def run(step: str, copies: dict[str, Any], *arguments: Any) -> Any:
    """Call a function. Until it returns, each copy stands in for the one that it is named for."""
    used = [step]
    for name in used if copies else ():  # The list grows as it is read.
        used += sorted(names_in(FUNCTIONS[name]) & FUNCTIONS.keys() - set(used))
    with ONE_AT_A_TIME, ExitStack() as undo:
        for name, copy in copies.items():
            if name not in used:
                raise no_such("step of this algorithm named", name, used)
            if not callable(copy):
                raise TreelabError(f"{name} takes a function, with no brackets, not {quote(copy)}.")
            for module in MODULES:
                if vars(module).get(name) is FUNCTIONS[name]:
                    undo.enter_context(patch.object(module, name, copy))
        try:
            return copies.get(step, FUNCTIONS[step])(*arguments)
        except RecursionError:
            raise TreelabError(
                "The tree is too deep for the textbook's recursion, or a changed rule never stops. "
                "Use tl.id3, tl.c45, tl.cart, tl.regression_tree or tl.prune, which take any depth."
            ) from None
