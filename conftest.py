"""When to run tests side by side, and clearing away the files that lessons save."""

from pathlib import Path

SAVED_BY_LESSONS = ("lenses_tree.json", "toy_tree.png")


def pytest_xdist_auto_num_workers(config):
    """A file's tests all run in one process, so one file needs no workers."""
    return 0 if len(config.args) == 1 and not Path(config.args[0]).is_dir() else None


def pytest_sessionfinish(session):
    if not hasattr(session.config, "workerinput"):  # Another worker may still be using them.
        for name in SAVED_BY_LESSONS:
            (Path(__file__).parent / "notebooks" / name).unlink(missing_ok=True)
