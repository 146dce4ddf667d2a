"""Weka's files."""

import pandas as pd
import pytest

import treelab as tl

AWKWARD = r"""% A comment, with @data in it
@RELATION 'some visits'

@attribute 'the place' {café, 'tea room', "it's, ok", NA, Yes, yes}
@ATTRIBUTE	cost	REAL % in euros
@attribute remark string
@attribute grade {3,1,2}
@attribute day date "dd/MM/yyyy"
@data
café, 1.250, 'don\'t', 1, 01/02/2024
% between rows
'tea room',?,"50%",3,?
"it's, ok"	007	two	?	03/04/2024
NA,1e3,?,2,?
yes,1,one,2,?
Yes,1,One,2,? % at the end
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_every_kind_of_attribute(end):
    table = tl.read_table(AWKWARD.replace("\n", end).encode("utf-8-sig"))
    assert table["the place"].tolist() == ["café", "tea room", "it's, ok", "NA", "yes", "Yes"]
    assert table.cost.fillna(-1).tolist() == [1.25, -1, 7, 1000, 1, 1]
    assert table.remark.fillna("gap").tolist() == ["don't", "50%", "two", "gap", "one", "One"]
    assert table.grade.dtype == pd.CategoricalDtype(["3", "1", "2"], ordered=False)
    assert table.grade.cat.categories.tolist() == ["3", "1", "2"]
    assert table.day.dropna().tolist() == [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-04-03")]


@pytest.mark.parametrize("name", ["weather_numeric", "lenses", "votes", "watermelon2_missing"])
def test_the_declared_order_gives_the_same_tree_with_the_same_ties(name):
    table = tl.datasets.load(name)
    lines = ["@relation r"]
    for column, cells in table.items():
        kind = f"{{{repr(list(cells.cat.categories))[1:-1]}}}" if cells.dtype == "category" else ""
        lines.append(f"@attribute '{column}' {kind or 'numeric'}")
    rows = table.to_csv(header=False, index=False, na_rep="?").replace("no lenses", "'no lenses'")
    read = tl.read_table("\n".join([*lines, "@data", rows]).encode())
    pd.testing.assert_frame_equal(read, table)
    assert tl.c45(read).to_text() == tl.c45(table).to_text()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b,2", 'Row 6 of column "k" has "b", which the header does not declare'),
        ("a,two", 'Row 6 of column "n" has "two" among numbers'),
        ("a,2,3", "Row 6 has 3 values for 2 attributes"),
        ("{1 2}", "Row 6 is sparse"),
        ("@attribute bag relational", '"relational"'),
    ],
)
def test_errors_name_the_row(row, message):
    text = f"@relation r\n@attribute k {{a}}\n@attribute n numeric\n@data\na,1\n{row}\n"
    with pytest.raises(tl.TreelabError, match=message):
        tl.read_table(text.encode())


def test_a_quotation_mark_that_is_never_closed_loses_no_letter():
    assert tl.read_table(b"@relation r\n@attribute a string\n@data\n'tis\n").a[0] == "'tis"
