"""What cannot be read gives an error that names the cause."""

import io
import tracemalloc
import zipfile

import pytest

import treelab as tl


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"", "no rows"),
        (b"\n \n,,\n", "no rows"),
        (b"a,b", "no rows"),
        (b"a,b\n,\n", "no rows"),
        (b"a,b, a\n1,2,3\n", 'Two columns are named "a"'),
        (b"a,b\n1,2\n3,4,5\n", "Row 3 is longer"),
        (b"a,b\nx,y,z\nu,v,w\n", "Row 2 is longer"),
        (b"a,b\n" + b"1,2\n" * 100 + b"3,4,5\n", "Row 102 is longer"),
        (b"a\nx\ny, z\nw\nv\n", "Row 3 is longer"),
        (b'a,b\n1,"x\n2,y\n', "Row 2 has a quotation mark"),
        (b'a,b\n1,"x\n2,y\n3,"z\n4,w\n', "Row 2 has a quotation mark"),
        (b"5.1,3.5,setosa\n4.9,3.0,setosa\n", "header=False"),
        (b"hot,no\ncool,no\nhot,yes\n", "header=False"),
        (b"a,b;c\nx,y;z\n", "separator=';'"),
        (b"k,n\na,1\nb,2\nTotal,3\n", r"Row 4 .* totals.*skip_rows=\[4\]"),
        (b"k,n\na,1\nb,2\nc,4\n,7\n", "Row 5 .* totals"),
        (b"k,n\na,1\nb,2\nSubtotal,3\nc,4\n", "Row 4 .* totals"),
        (b"k,n\nTotal,3\na,1\nb,2\n", "Row 2 .* totals"),
        (b"k,n\na,1\nb,2\nAverage,1.5\n", "Row 4 .* totals"),
        (b"m,n\n10,1\n20,9\n30,5\n60,15\n", "Row 5 .* totals"),
        (b"%PDF-1.7\n1 0 obj\n", "a PDF"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (b"\xff\xd8\xff\xe0", "a picture"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"old \.xls"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
        (bytes(range(256)), "not look like text"),
        (b"PK\x03\x04 and no more", "damaged"),
        ("https://example.org/table.csv", "fetches nothing"),
        ("no such file.csv", "There is no file"),
        ("a,b\n1,2", "StringIO"),
        ("C:\new\table.csv", "put an r before a Windows path"),
        ("data\table.csv", "put an r before a Windows path"),
        (b"city      people\nNew York  8\nRome      3\nSan Juan  1\n", "divided by spaces"),
        (b'ticked,y\n"1,2",a\n"1,3",b\n2,a\n', r"Row 2 .* list of answers.*text=\['ticked'\]"),
        (b'ticked,y\n"1,2",0.5\n"2,10",1.5\n', "list of answers"),
        (b'n,y\n"45,000",a\n', "could be 45000 or 45"),
        (".", "cannot be opened"),
        ((), "0 files"),
        (3, "Expected a path"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(tl.TreelabError, match=message):
        tl.read_table(source)


def test_the_ways_out():
    assert tl.read_table(b"5,a\n4,b\n", header=False)["column 1"].tolist() == [5, 4]
    assert tl.read_table(b"5,a\n4,b\n", header=1)["5"].tolist() == [4]
    assert tl.read_table(b"x,y\nu,v\n4,b\n", header=2).u.tolist() == [4]
    assert tl.read_table(b"a,b;c\nx,y;z\n", separator=";").c.tolist() == ["z"]
    ticked = b'x,y\n"1,2",a\n"1,3",b\n'
    assert tl.read_table(ticked, text=["x"]).x.tolist() == ["1,2", "1,3"]
    assert tl.read_table(ticked, decimal=",").x.tolist() == [1.2, 1.3]
    totals = b"k,n\na,1\nb,2\nTotal,3\n"
    assert tl.read_table(totals, skip_rows=[4]).n.tolist() == [1, 2]
    assert tl.read_table(totals, text=["k"]).n.tolist() == [1, 2, 3]
    long = b"a,b\n" + b"1,2\n" * 300 + b"3,4,5\n6,7\n"
    assert tl.read_table(long, skip_rows=[302]).a.tolist() == [1] * 300 + [6]


@pytest.mark.parametrize(
    "options",
    [
        *[{"encoding": "utf-99"}, {"encoding": "ascii"}, {"sheet": "One"}, {"separator": ";;"}],
        *[{"header": 0}, {"header": 9}, {"header": "a"}, {"skip_rows": ["a"]}, {"decimal": ";"}],
        *[{"dayfirst": "yes"}, {"text": ["c"]}, {"like": "first.csv"}],
    ],
)
def test_wrong_options(options):
    with pytest.raises(tl.TreelabError):
        tl.read_table("a,b\n1,é\n".encode(), **options)


def refused_cheaply(source, message):
    tracemalloc.start()
    try:
        with pytest.raises(tl.TreelabError, match=message):
            tl.read_table(source)
        return tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_a_file_over_200_mb(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(200_000_001)
    assert refused_cheaply(tmp_path / "large.csv", "200 MB")


def test_a_workbook_that_unpacks_to_over_200_mb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for i in range(21):
            book.writestr(f"xl/worksheets/sheet{i}.xml", bytes(10**7))
    assert refused_cheaply(file, "Unpacked.* 200 MB")


def test_too_many_columns_or_empty_cells():
    names = ",".join(f"x{i}" for i in range(5000)).encode()
    assert refused_cheaply(names + b",y\n1\n", "5,001 columns")
    assert refused_cheaply(b"ab," * 5_000_000, "5,000,001 columns")
    assert refused_cheaply(b"Title\n" + b"ab," * 5_000_000, "5,000,001 columns")
    assert refused_cheaply(names + b"\n1" * 100_000, "cells")
    assert tl.read_table(names + b"\n" + b"1," * 4999 + b"2").shape == (1, 5000)
