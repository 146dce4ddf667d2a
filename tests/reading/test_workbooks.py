"""What only an .xlsx file can hold."""

import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import pytest

import treelab as tl
from treelab.tables.reading import sheet_names


def book_of(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file


def test_several_filled_sheets_need_a_choice():
    file = saved(book_of(May=[["x"], [1]], June=[["x"], [2]]))
    assert sheet_names(file) == ["May", "June"]
    with pytest.raises(tl.TreelabError, match=r'"May", "June".*sheet='):
        tl.read_table(file)
    with pytest.raises(tl.TreelabError, match='Did you mean "June"'):
        tl.read_table(file, sheet="Jun")
    assert tl.read_table(file, sheet="June").x.tolist() == [2]


def test_cells_are_read_as_the_sheet_shows_them():
    day = datetime.datetime(2024, 1, 2)
    names = ["share", "code", "day", "flag", "size"]
    book = book_of(s=[["Title"], names, [0.07, 7, day, True, 1.234], [1, 12, day, False, "2,5"]])
    for row in "34":
        book["s"][f"A{row}"].number_format, book["s"][f"B{row}"].number_format = "0%", "000"
    table = tl.read_table(saved(book))
    assert table.iloc[0].tolist() == [7, "007", pd.Timestamp(day), "TRUE", 1.234]
    assert table.iloc[1].tolist() == [100, "012", pd.Timestamp(day), "FALSE", 2.5]


def test_a_formula_gives_its_saved_result_or_an_error():
    file = saved(book_of(s=[["x", "y"], [1, "=A2+1"]]))
    with pytest.raises(tl.TreelabError, match="B2 holds a formula"):
        tl.read_table(file)
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(worked := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</f>", b"</f><v>2</v>"))
    assert tl.read_table(worked).y.tolist() == [2]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    book = book_of(s=[["Title"], ["group", "x"], ["a", 1], [None, 2], ["b", 4], [None, 5]])
    book["s"].merge_cells("A1:B1")
    book["s"].merge_cells("A3:A4")
    assert tl.read_table(saved(book)).group.fillna("gap").tolist() == ["a", "a", "b", "gap"]


def test_errors_give_the_row_that_the_sheet_shows():
    rows = [[], ["x", "y"], [1, "a"], [], [2, "b"], ["three", "c"]]
    with pytest.raises(tl.TreelabError, match='Row 6 of column "x"'):
        tl.read_table(saved(book_of(s=rows)))


@pytest.mark.parametrize(("cell", "message"), [("XFD1048576", "16,384 columns"), ("ZZ9", "Row 9")])
def test_a_stray_cell_far_away(cell, message):
    book = book_of(s=[["x", "y"], [1, "a"], [2, "b"]])
    book["s"][cell] = "stray"
    with pytest.raises(tl.TreelabError, match=message):
        tl.read_table(saved(book))


def test_a_sheet_that_is_nearly_all_empty_cells():
    book = book_of(s=[[1]] * 5000)
    book["s"].cell(1, 4000, "far")
    with pytest.raises(tl.TreelabError, match="counting the empty ones"):
        tl.read_table(saved(book))


@pytest.mark.parametrize("style", ["0.0_%", "0.0*%", '0.0"%"', "0.0\\%"])
def test_a_percent_sign_that_is_only_padding_or_text_scales_nothing(style):
    book = book_of(s=[["x"], [1.5]])
    book["s"]["A2"].number_format = style
    assert tl.read_table(saved(book)).x.tolist() == [1.5]


def test_a_share_beside_percentages_is_an_error():
    book = book_of(s=[["x"], [0.12], [0.3]])
    book["s"]["A2"].number_format = "0%"
    with pytest.raises(tl.TreelabError, match=r"Row 3 .* one unit"):
        tl.read_table(saved(book))


def test_a_very_hidden_sheet_is_passed_over():
    book = book_of(mine=[["x"], [1]], addin=[["settings"], [2]])
    book["addin"].sheet_state = "veryHidden"
    assert tl.read_table(saved(book)).x.tolist() == [1]


def test_excels_escapes_leave_no_debris():
    book = book_of(s=[["x_x000D_"], ["one_x000D_\ntwo"], ["three_x000D_"]])
    assert tl.read_table(saved(book)).x.tolist() == ["one\ntwo", "three"]


def test_a_strict_workbook_is_named_as_such():
    plain, strict = (
        b"schemas.openxmlformats.org/officeDocument/2006",
        b"purl.oclc.org/ooxml/officeDocument",
    )
    file = saved(book_of(s=[["x"], [1]]))
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(plain, strict))
    with pytest.raises(tl.TreelabError, match="Strict Open XML"):
        tl.read_table(changed)
