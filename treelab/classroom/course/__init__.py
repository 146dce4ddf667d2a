"""A learner's folder of lessons: filling it, and saying what an upgrade has changed."""
