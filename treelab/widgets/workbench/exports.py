"""The files that a learner can take away."""

import warnings

import pandas as pd

from treelab.draw import layout
from treelab.models import storage
from treelab.tree import Tree

FILES = {
    "Picture (SVG)": "tree.svg",
    "Picture (PNG)": "tree.png",
    "Rules": "rules.txt",
    "Saved tree": "tree.json",
    "Python": "grow_tree.py",
}


def contents(name: str, tree: Tree, code: str) -> bytes:
    if name in ("tree.svg", "tree.png"):
        return layout.render(tree.to_dot(), name.rpartition(".")[2])
    if name == "tree.json":
        text = storage.to_json(tree.model)
    else:
        text = "\n".join(tree.rules()) + "\n" if name == "rules.txt" else code
    return text.encode("utf-8", "backslashreplace")


def with_predictions(tree: Tree, rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The rows with each one's prediction and, for classes, its probability; and any warnings."""
    if not isinstance(rows.index, pd.RangeIndex):  # The file had labels for its rows.
        rows = rows.rename_axis("row")
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as said:
        added = {f"predicted {tree.model.schema.target.name}": tree.predict(rows)}
        if tree.classes:
            added["probability"] = tree.predict_proba(rows).max(axis=1).round(4)
    return pd.concat([rows, pd.DataFrame(added)], axis=1), [str(w.message) for w in said[:1]]
