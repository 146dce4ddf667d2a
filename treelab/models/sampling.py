"""Drawing rows at random: to hold out, to deal into folds, or for a bootstrap sample."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from treelab.errors import TreelabError, check_number
from treelab.tables.arrays import Floats, Ints
from treelab.tables.columns import plain
from treelab.tables.training import Data, are_counts, named_columns, pick, usable_rows

MOST_COUNTED = 10**9  # NumPy's limit for drawing from counts
MOST_COPIES = 10**7  # of counted rows, written out to be dealt
MOST_DRAWN = 10**6  # one at a time


def hold_out(
    table: pd.DataFrame, share: float = 0.3, *, weights: Hashable = None, random_state: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training rows and the validation rows, which are a random `share` of the table.

    In a table of counts, the rows that they stand for are drawn, so both parts get counts.

    >>> import treelab as tl
    >>> [len(part) for part in hold_out(tl.datasets.load("titanic"))]
    [916, 393]
    """
    check_number("share", share)
    check_number("random_state", random_state, whole=True)
    named_columns(table)  # refuses what is not a table
    positions = pd.Series(np.arange(len(table)))
    held = positions.sample(frac=min(share, 1), random_state=random_state).to_numpy()
    parts = table.iloc[np.setdiff1d(positions, held)], table.iloc[held]
    if (counts := counts_in(table, weights)) is not None:
        random, share = np.random.default_rng(random_state), min(share, 1)
        table, counts = table.iloc[counts.nonzero()[0]], counts[counts > 0]
        if counts.sum() < MOST_COUNTED:
            drawn = random.multivariate_hypergeometric(counts, round(share * counts.sum()))
        else:
            drawn = random.binomial(counts, share)
        parts = recounted(table, weights, counts - drawn), recounted(table, weights, drawn)
    if parts[0].empty or parts[1].empty:
        raise TreelabError(
            f"Holding out {share:.0%} of so few rows leaves one part empty. "
            "Choose another share, between 0 and 1."
        )
    return parts


def resample(table: pd.DataFrame, weights: Hashable, seed: int) -> pd.DataFrame:
    """A bootstrap sample. In a table of counts, the rows that they stand for are drawn."""
    if (counts := counts_in(table, weights)) is None:
        return table.sample(frac=1, replace=True, random_state=seed)
    return recounted(table, weights, bootstrap(counts, seed))


def bootstrap(counts: Ints, seed: int) -> Ints:
    """The counts after as many rows as they add up to are drawn, with replacement."""
    n = counts.sum()
    if n > MOST_DRAWN:
        return np.random.default_rng(seed).multinomial(n, counts / n)
    drawn = np.random.RandomState(seed).choice(n, n)  # the draws of DataFrame.sample
    return np.bincount(counts.cumsum().searchsorted(drawn, "right"), minlength=len(counts))


def counts_in(table: pd.DataFrame, weights: Hashable) -> Ints | None:
    """Each row's count, if the table has weights and they are counts."""
    if weights is None:
        return None
    source, weight, _ = usable_rows(named_columns(table), plain(weights), plain(weights))
    return np.bincount(source, weight, len(table)).astype(np.int64) if are_counts(weight) else None


def recounted(table: pd.DataFrame, weights: Hashable, counts: Ints) -> pd.DataFrame:
    rows = table.copy()
    rows[pick(named_columns(table), weights).name] = counts
    return rows.iloc[counts.nonzero()[0]]


def deal(data: Data, folds: int, random_state: int | None) -> Iterator[Floats]:
    """For each fold, the weight of each row that it holds out. Each class is dealt evenly.

    A row that stands for 5 rows is dealt as 5 rows. If the weights are not counts, each row goes
    whole to one fold.
    """
    check_number("folds", folds, least=2, whole=True)
    if random_state is not None:
        check_number("random_state", random_state, whole=True)
        random_state = int(random_state)
    weight = data.weight
    copies = weight.astype(np.int64) if are_counts(weight) else np.ones(len(weight), np.int64)
    if folds > copies.sum():
        raise TreelabError(
            f"{folds} folds need at least {folds} rows with a target, and the table has "
            f"{copies.sum()}. Use fewer folds or more rows."
        )
    # Counts too large to write out are shared evenly, and only what is left over is dealt.
    each = copies // int(folds) if copies.sum() > MOST_COPIES else 0
    deck = np.arange(len(weight)).repeat(copies - each * int(folds))
    deck = np.random.default_rng(random_state).permutation(deck)
    if data.schema.classes:
        deck = deck[data.y[deck].argsort(kind="stable")]
    for fold in range(int(folds)):
        dealt = np.bincount(deck[fold :: int(folds)], minlength=len(weight))
        yield (each + dealt) * (weight / copies)
