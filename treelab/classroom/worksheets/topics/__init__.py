"""The topics. Each sets an exercise on a table, or says why it cannot by raising Unsuited."""

TOPICS = ("entropy", "id3", "gain_ratio", "gini", "thresholds", "pruning", "missing", "regression")
