"""Right answers with `Counter`, to the exercises that count, named as the exercises are."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import pairwise
from math import log

import treelab as tl


def entropy(counts):
    return sum(-n / sum(counts) * log(n / sum(counts), 2) for n in counts if n)


def gini(counts):
    return 1 - sum(Fraction(n, sum(counts)) ** 2 for n in counts)


def gain_of(answers, classes, impurity=entropy):
    children = defaultdict(Counter)
    for answer, label in zip(answers, classes, strict=True):
        children[answer][label] += 1
    after = sum(child.total() * impurity(child.values()) for child in children.values())
    return impurity(Counter(classes).values()) - after / len(classes)


def winner(scores):
    return Counter(scores).most_common(1)[0][0]


def gain(table, target, column):
    return gain_of(table[column], table[target])


def best_column(table, target):
    return winner({x: gain(table, target, x) for x in sorted(set(table) - {target})})


def best_threshold(table, target, column):
    cuts = [sum(pair) / 2 for pair in pairwise(sorted(Counter(table[column]), reverse=True))]
    return winner({cut: gain_of(table[column] <= cut, table[target]) for cut in cuts})


def id3(rows, target):
    return stop_early(rows, target, -1)


def best_value(table, target, column):
    values = Counter(table[column])
    return winner({x: gain_of(table[column] == x, table[target], gini) for x in values})


def stop_early(rows, target, min_gain):
    votes = Counter(rows[target])
    if len(votes) == 1 or len(rows.columns) == 1:
        return winner(votes)
    column = best_column(rows, target)
    if gain(rows, target, column) < min_gain:
        return winner(votes)
    branches = defaultdict(dict)
    for answer in Counter(rows[column]):
        child = rows[rows[column] == answer].drop(column, axis=1)
        branches[answer] = stop_early(child, target, min_gain)
    return {"ask": column, "branches": branches}


def gain_with_gaps(table, target, column):
    known = table.dropna(subset=column)
    return gain(known, target, column) * len(known) / len(table)


def share_rows(values, weights, answer):
    totals = Counter()
    for value, weight in zip(values, weights, strict=True):
        totals[value] += weight
    parts = Counter({answer: 1, None: totals[answer] / (totals.total() - totals[None])})
    return tuple(parts[value] * weight for value, weight in zip(values, weights, strict=True))


def cross_validate(table, target, fold):
    right = Counter()
    for k in Counter(fold):
        tree = tl.cart(table[fold != k], target)
        right.update(tree.predict(table[fold == k]) == table[fold == k][target])
    return right[False] / right.total()


def baseline(training, validation, target):
    return Counter(validation[target])[winner(Counter(training[target]))] / len(validation)
