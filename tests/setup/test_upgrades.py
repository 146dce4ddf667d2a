"""What a learner is told, and what becomes of their files, when the lessons change."""

import shutil
import sys

import nbformat
import pytest

from treelab.classroom import launcher
from treelab.classroom.course.changes import NOTICE, Changes, find_changes
from treelab.classroom.course.record import RECORD

ENTROPY, PRUNING, SURVEY = "01_entropy.ipynb", "05_pruning.ipynb", "data/survey.csv"
UNCHANGED = "No lesson has changed since your copies were made.\n"


@pytest.fixture
def lessons(tmp_path, monkeypatch):
    """The real lessons, in a place where a test may upgrade them."""
    lessons = shutil.copytree(launcher.find_lessons(), tmp_path / "shipped")
    monkeypatch.setattr(launcher, "find_lessons", lambda: lessons)
    return lessons


@pytest.fixture
def mine(lessons, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    launcher.copy_missing(lessons, tmp_path / "treelab-lessons")
    return tmp_path / "treelab-lessons"


@pytest.fixture
def treelab(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["treelab", *arguments])
        launcher.main()
        return capsys.readouterr().out

    return run


def edit(path, words="More."):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[0].source += words
    nbformat.write(notebook, path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_learners_edits_and_new_outputs_are_not_changes(lessons, mine, treelab):
    edit(mine / ENTROPY)
    edit(mine / PRUNING)
    notebook = nbformat.read(lessons / PRUNING, as_version=4)
    notebook.metadata["language_info"]["version"] = "3.14"
    for cell in notebook.cells:
        cell.id = f"new-{cell.id}"
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    nbformat.write(notebook, lessons / PRUNING)
    assert launcher.copy_missing(lessons, mine) == []
    assert treelab("--changed") == UNCHANGED
    assert not (mine / NOTICE).exists()


def test_an_upgrade_is_announced_until_a_fresh_copy_is_taken(lessons, mine, treelab):
    edit(mine / PRUNING, "My notes.")
    work = {path: content for path, content in contents(mine).items() if path.name != RECORD}
    edit(lessons / PRUNING)
    (lessons / SURVEY).write_text("other rows")
    shutil.copy(lessons / ENTROPY, lessons / "13_new.ipynb")

    assert launcher.copy_missing(lessons, mine) == [mine / "13_new.ipynb"]
    assert launcher.copy_missing(lessons, mine) == []
    assert find_changes(lessons, mine) == Changes([PRUNING, SURVEY], [])
    assert treelab("--changed") == (mine / NOTICE).read_text()
    assert f"treelab --fresh {PRUNING}" in treelab("--changed")

    said = treelab("--fresh", "5")
    assert (mine / "05_pruning_fresh.ipynb").read_bytes() == (lessons / PRUNING).read_bytes()
    assert "05_pruning_fresh.ipynb" in said and SURVEY in said and PRUNING not in said
    treelab("--fresh=survey.csv")
    assert (mine / "data/survey_fresh.csv").read_text() == "other rows"
    assert treelab("--changed") == UNCHANGED
    assert not (mine / NOTICE).exists()
    assert work.items() <= contents(mine).items()

    edit(lessons / PRUNING)
    assert find_changes(lessons, mine) == Changes([PRUNING], [])


def test_starting_prints_the_notice(lessons, mine, treelab, monkeypatch):
    edit(lessons / PRUNING)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "0")  # so that it is put back
    monkeypatch.setenv("TREELAB_COMMAND", "python start.py")
    monkeypatch.setattr(launcher.LabApp, "initialize_server", lambda *_, config: config)
    monkeypatch.setattr(launcher.Config, "start", lambda _: None, raising=False)
    moved = mine.rename(mine.with_name("my lessons"))
    assert f'python start.py "{moved}" --fresh {PRUNING}' in treelab("my lessons")


def test_a_fresh_copy_never_replaces_work_in_an_earlier_one(mine, treelab):
    assert treelab("--fresh", "1") == treelab("--fresh", "01_entropy")
    edit(mine / "01_entropy_fresh.ipynb", "My notes.")
    assert "01_entropy_fresh2.ipynb" in treelab("--fresh", ENTROPY)
    assert "My notes." in (mine / "01_entropy_fresh.ipynb").read_text(encoding="utf-8")


def test_inside_the_folder_no_name_is_needed(mine, treelab, monkeypatch):
    monkeypatch.chdir(mine)
    treelab("--fresh", "0", "12")
    assert sorted(path.name[:2] for path in mine.rglob("*_fresh.ipynb")) == ["00", "12"]
    assert not (mine / "treelab-lessons").exists()


def test_a_lesson_that_was_renamed_away_comes_back_current(lessons, mine):
    edit(lessons / PRUNING)
    (mine / PRUNING).rename(mine / "old.ipynb")
    assert launcher.copy_missing(lessons, mine) == [mine / PRUNING]
    assert find_changes(lessons, mine) == Changes([], [])


@pytest.mark.parametrize("record", [None, "", '{"vers', "[]", '{"versions": 3, "notice": ""}'])
def test_without_a_record_an_edit_is_not_called_a_change(lessons, mine, record):
    (mine / RECORD).unlink()
    if record is not None:
        (mine / RECORD).write_text(record)
    edit(mine / ENTROPY)
    launcher.copy_missing(lessons, mine)
    edit(mine / PRUNING, "My notes.")
    edit(lessons / PRUNING)
    assert find_changes(lessons, mine) == Changes([PRUNING], [ENTROPY])


def test_a_notice_that_the_learner_wrote_in_is_kept(lessons, mine, treelab):
    edit(lessons / PRUNING)
    launcher.copy_missing(lessons, mine)
    (mine / NOTICE).write_text("Ask about this on Monday.")
    launcher.copy_missing(lessons, mine)
    treelab("--fresh", "5")
    assert (mine / NOTICE).read_text() == "Ask about this on Monday."


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--fresh", "Say which lesson"),
        ("--fresh 5 99", 'no lesson "99"'),
        ("--fresh 05_prunning", 'Did you mean "05_pruning.ipynb"'),
        ("elsewhere --fresh 5", "no lessons in"),
        ("--changed elsewhere", "no lessons in"),
    ],
)
def test_a_mistake_changes_nothing(mine, treelab, line, message):
    before = contents(mine.parent)
    with pytest.raises(SystemExit, match=message):
        treelab(*line.split())
    assert contents(mine.parent) == before
