"""What topics need of a table."""

import numpy as np

from treelab.classroom.worksheets.contest import Contest
from treelab.classroom.worksheets.exercise import Material, Unsuited
from treelab.errors import quote
from treelab.structure.questions import Shape


def classes(material: Material) -> None:
    schema = material.data.schema
    if not schema.classes:
        raise Unsuited(
            f"it needs classes, and {quote(schema.target.name)} holds measurements. "
            'Choose "regression", or name the target as categorical.'
        )


def no_gaps(material: Material) -> None:
    if np.isnan(material.data.x).any():
        other = 'choose "missing"' if material.data.schema.classes else "leave those rows out"
        raise Unsuited(f"some values are missing. Fill them in, or {other}.")


def root_contest(material: Material, shape: Shape, criterion: str = "entropy") -> Contest:
    """The contest among the columns of one kind, of which there must be some."""
    classes(material)
    no_gaps(material)
    if not len(contest := Contest(material.root(criterion), shape)):
        kind = "categories" if shape == Shape.EACH else "numbers"
        raise Unsuited(f"no column of {kind} splits the rows. Add one, or choose another topic.")
    return contest
