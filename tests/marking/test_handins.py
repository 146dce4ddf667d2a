"""Whose each file is, however the hand-ins arrive."""

import pytest
from notebooks_for_marking import RIGHT, hand_in

from treelab.classroom.marking.handins import find_handins


def students(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return {one.student: len(one.notebooks) for one in find_handins(folder)}


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("ada/05_pruning.ipynb", "ada"),
        ("ada/treelab-lessons/Untitled.ipynb", "ada"),
        ("ada_05_pruning/05_pruning.ipynb", "ada"),
        ("Ada L_4711_assignsubmission_file/05_pruning.ipynb", "Ada L_4711"),
        ("lesson 5/ada.ipynb", "ada"),
        ("05_pruning/ada/work.ipynb", "ada"),
        ("ada.ipynb", "ada"),
        ("ada (2).ipynb", "ada"),
        ("ada_l_05_pruning.ipynb", "ada_l"),
        ("ada05_pruning.ipynb", "ada"),
        ("Ada L - 05 Pruning (1).IPYNB", "Ada L"),
        ("ada.l_Lesson5_final.ipynb", "ada.l"),
        ("ada_pruning-Copy1.ipynb.json", "ada"),
        ("ada_05_pruning_fresh.ipynb", "ada"),
        ("05_pruning_ada.ipynb", "ada"),
        ("hw3-ada.ipynb", "ada"),
        ("20240117_03_id3_lenses.ipynb", "20240117"),
        ("s17_entropy.ipynb", "s17"),
        ("student_17_entropy.ipynb", "student_17"),
        ("student_17_01_entropy.ipynb", "student_17"),
        ("05_pruning-20240117.ipynb", "20240117"),
        ("student_1.ipynb", "student_1"),
        ("carter_04_cart.ipynb", "carter"),
        ("descartes.ipynb", "descartes"),
        ("小明01_entropy.ipynb", "小明"),
        ("小明_第5课.ipynb", "小明"),
        ("ada_LATE_4711_90210_05_pruning-1.ipynb", "ada_4711"),
        ("05_pruning (1).ipynb", "05_pruning (1).ipynb"),
    ],
)
def test_the_student_is_read_from_the_path(tmp_path, name, student):
    assert students(tmp_path, name) == {student: 1}


def test_one_name_spelt_two_ways_is_one_student(tmp_path):
    names = "Zoé B_01_entropy.ipynb", "zoe\u0301_b_04_cart.ipynb", "zoe b_04_cart.ipynb"
    assert students(tmp_path, *names) == {"Zoé B": 2, "zoe b": 1}


def test_a_bare_number_is_a_lesson_only_if_every_notebook_agrees(tmp_path):
    hand_in(tmp_path / "ada_01.ipynb", RIGHT)
    hand_in(tmp_path / "ada-12.ipynb", 'tl.exercises.check("baseline", ...)')
    assert students(tmp_path, "bo_5.ipynb") == {"ada": 2, "bo": 1}
    for number in 1, 2:
        hand_in(tmp_path / f"seats/seat_{number}.ipynb", RIGHT)
    assert students(tmp_path / "seats") == {"seat_1": 1, "seat_2": 1}


def test_clutter_is_passed_over_but_a_student_without_a_notebook_is_not(tmp_path):
    clutter = [
        "ada/.ipynb_checkpoints/01_entropy-checkpoint.ipynb",
        ".ipynb_checkpoints/x.ipynb",
        "__MACOSX/ada/01_entropy.ipynb",
        "ada/._01_entropy.ipynb",
        "ada/env/lib/site-packages/treelab/lessons/01_entropy.ipynb",
        "marks.csv",
    ]
    work = "ada/01_entropy.ipynb", "bo/notes.txt", "cy_01_entropy.pdf", "di.zip"
    assert students(tmp_path, *clutter, *work) == {"ada": 1, "bo": 0, "cy": 0, "di": 0}
