"""A PNG is readable and of bounded size, or else refused."""

import pandas as pd
import pytest
from PIL import Image

import treelab as tl

DEEP = pd.DataFrame({"x": range(100), "y": list("ab") * 50})
WIDE = pd.DataFrame({"x": [f"c{i}" for i in range(200)], "y": list("ab") * 100})


@pytest.mark.parametrize("table", [DEEP, WIDE], ids=["deep", "wide"])
def test_a_huge_png_is_refused_with_advice_that_works(table, tmp_path):
    tree = tl.id3(table)
    with pytest.raises(tl.TreelabError, match=r"SVG.*max_leaves=32"):
        tree.save_picture(tmp_path / "tree.png")
    assert list(tmp_path.iterdir()) == []
    tree.save_picture(tmp_path / "tree.svg")
    tree.save_picture(tmp_path / "tree.png", max_leaves=32)
    assert {file.name for file in tmp_path.iterdir()} == {"tree.svg", "tree.png"}


@pytest.mark.parametrize("table", [DEEP[:70], WIDE[:150]], ids=["deep", "wide"])
def test_a_large_png_has_fewer_dots_to_the_inch(table, tmp_path):
    tree = tl.id3(table)
    tree.save_picture(tmp_path / "tree.png")
    with Image.open(tmp_path / "tree.png") as picture:
        width, height = picture.size
    assert width * height < 41e6
    assert width < 20_100
    points = float(tree.to_svg().split('width="')[1].split("pt")[0])
    assert points <= width < 2 * points
