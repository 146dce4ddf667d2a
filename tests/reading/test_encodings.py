"""An encoding is never guessed: the text comes back as typed, or an error says how to get it."""

import pytest

import treelab as tl

CELLS = [
    ("cp1252", ["£5 off", "£6 off"]),
    ("cp1252", ["5°N", "6°S"]),  # In GBK, °N is one Chinese letter.
    ("cp1252", ["at 20°C", "José"]),
    ("cp1250", ["Łódź", "Brno"]),
    ("cp1251", ["Омск", "Тверь"]),
    ("gb18030", ["男", "女", "男"]),
    ("cp950", ["臺北", "高雄"]),
    ("cp932", ["晴れ", "雨"]),
    ("cp949", ["맑음", "비"]),
]


def text_of(cells):
    return "n,label\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("cells", [cells for _, cells in CELLS])
def test_unicode_needs_no_option(cells, encoding):
    assert tl.read_table(text_of(cells).encode(encoding))["label"].tolist() == cells


@pytest.mark.parametrize(("encoding", "cells"), CELLS)
def test_any_other_encoding_is_an_error_that_offers_it(encoding, cells):
    data = text_of(cells).encode(encoding)
    with pytest.raises(tl.TreelabError, match=f'encoding="{encoding}"'):
        tl.read_table(data)
    assert tl.read_table(data, encoding=encoding)["label"].tolist() == cells


def test_degrees_saved_by_windows():
    assert tl.read_table("t\n20°C\n".encode("cp1252"), encoding="cp1252").t.tolist() == [20]
