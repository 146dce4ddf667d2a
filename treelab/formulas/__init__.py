"""The formulas that the textbook's algorithms and the engine share."""
