import hashlib
import json
import re
import subprocess
import sys

import printed_page as page
import pytest

import treelab as tl
from treelab.classroom.worksheets import TOPICS


def printed(sheet):
    """The tables and the given tree. A picture's geometry depends on the machine's fonts."""
    sections = page.sections(sheet.to_html())
    trees = [page.drawn_tree(section) for section in sections if "<img" in section]
    return [page.table(section) for section in sections] + trees


@pytest.mark.parametrize(
    ("seed", "digest"), [(1, "122224bdea69"), (7, "1db77c8795c8"), (2**32 - 1, "fc7ac3a85992")]
)
def test_a_seed_always_gives_the_same_sheet(seed, digest):
    """Teachers reprint keys from the seed, so a change here spoils sheets already handed out."""
    content = json.dumps(printed(tl.worksheet(seed=seed)))
    assert hashlib.sha256(content.encode()).hexdigest()[:12] == digest


def test_the_choice_of_topics_changes_no_table():
    whole = printed(tl.worksheet(seed=7))
    for topic, table in zip(TOPICS, whole, strict=False):
        assert printed(tl.worksheet(seed=7, topics=topic))[0] == table


def test_the_students_sheet_holds_no_answers():
    sheet = tl.worksheet(seed=7)
    html = sheet.to_html()
    for shown in html, sheet._repr_html_():
        assert shown.count("<img") == 1  # the tree to prune
        visible = re.sub(r'<style>.*?</style>| src="[^"]*"', "", shown, flags=re.DOTALL)
        assert not re.search(r"\d\.\d|Ask “|Where |<!--|<script|working\"", visible)
    first, to_prune = (page.table(page.sections(html)[i])[0] for i in (0, 5))
    assert not first.keys() & to_prune.keys()


def test_saving(tmp_path):
    sheet = tl.worksheet(seed=2, topics="entropy", title="Woche 3: Bäume <1>")
    for answers in False, True:
        sheet.save(tmp_path / "sheet.html", answers=answers)
        assert (tmp_path / "sheet.html").read_bytes().decode() == sheet.to_html(answers)
    assert "<h1>Woche 3: Bäume &lt;1&gt;, sheet 2: answer key</h1>" in sheet.to_html(True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": -1}, "whole number"),
        ({"seed": 1.5}, "whole number"),
        ({"seed": 2**32}, "below"),
        ({"table": 7}, "seed=7"),
        ({"topics": "entrpy"}, 'Did you mean "entropy"'),
        ({"topics": []}, "at least one"),
        ({"weights": "count"}, "Give the table"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(tl.TreelabError, match=message):
        tl.worksheet(**options)


def test_worksheets_load_on_first_use():
    code = (
        "import sys, treelab; assert 'treelab.classroom.worksheets' not in sys.modules; "
        "treelab.worksheet; assert not {'graphviz', 'pygraphviz', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
