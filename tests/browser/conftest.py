"""A real JupyterLab, started as a learner starts it, and Chromium to drive it."""

import os

import pytest
from lab import CHROMIUM, Lesson, running_chromium, running_lab


@pytest.fixture(scope="session")
def chromium():
    if CHROMIUM is None:
        reason = "Chromium is not on PATH, so the browser tests cannot run."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with running_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("jupyter")) as running:
        yield running


@pytest.fixture(scope="session")
def spare_tabs():
    """JupyterLab takes seconds to load, so a test that passes leaves its tab to the next.

    Tabs are kept by whether their notebooks were run. A widget's styles and scripts stay on the
    page, and must not help a notebook that has not been run.
    """
    return {}


@pytest.fixture
def open_lesson(chromium, server, spare_tabs, request):
    """Opens a notebook with a new kernel. Any error from it or the page fails the test."""
    opened, n_failed = {}, request.session.testsfailed

    def open_one(name, *, run=True):
        assert run not in opened
        if run in spare_tabs:
            opened[run] = spare_tabs.pop(run)
            opened[run].open(name)
        else:
            opened[run] = Lesson(chromium, *server[:2], name)
        if run:
            opened[run].run()
        return opened[run]

    yield open_one
    for lesson in opened.values():
        lesson.close()
    errors = [error for lesson in opened.values() for error in lesson.errors]
    if errors or request.session.testsfailed > n_failed:
        for lesson in opened.values():
            lesson.page.close()
    else:
        spare_tabs.update(opened)
    assert not errors, "\n".join(errors)
