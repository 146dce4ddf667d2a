import shlex
import subprocess
import sys

import printed_page as page
import pytest

import treelab as tl
from treelab.classroom.worksheets.command import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "worksheets"


def test_thirty_different_sheets_with_their_keys_apart(folder):
    main(["--count", "30", "--topics", "entropy"])
    sheets = [path.read_text("utf-8") for path in sorted(folder.glob("*.html"))]
    assert len({frozenset(map(str, page.table(sheet))) for sheet in sheets}) == 30
    assert len(list(folder.glob("keys/*.html"))) == 30
    seventh = tl.worksheet(seed=7, topics="entropy")
    assert sheets[6] == seventh.to_html()
    assert (folder / "keys/sheet-07-key.html").read_text("utf-8") == seventh.to_html(answers=True)


def test_a_different_file_is_replaced_only_by_force(folder):
    command = ["--topics", "thresholds"]
    main(command)
    main(command)  # The same again is no loss.
    key = folder / "keys/sheet-01-key.html"
    key.write_text("my notes")
    with pytest.raises(SystemExit, match=r"sheet-01-key.*--force"):
        main([*command, "--count", "2"])
    assert key.read_text() == "my notes" and not (folder / "sheet-02.html").exists()
    main([*command, "--force"])
    assert "answer key" in key.read_text("utf-8")


def test_a_teachers_file(folder):
    (folder.parent / "shop.csv").write_bytes("âge;oui;non\njeune;3;1\nâgé;0;4\n".encode("cp1252"))
    command = [sys.executable, "-m", "treelab.classroom.worksheets.command", "--table", "shop.csv"]
    subprocess.run([*command, "--class-counts", "oui", "non", "--encoding", "cp1252"], check=True)
    assert page.answers((folder / "keys/shop-key.html").read_text("utf-8"))[0] == ["0.954"]


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        (["0", "1", "2", "3+"], "--text 'my x'"),
        (["0", "1", "2", "-"], "--missing '-'"),
        (["cm", "1", "2", "3"], "--skip-rows 2"),
        (["01/02/2024", "03/04/2024"] * 2, "--no-dayfirst"),
    ],
)
def test_the_readers_advice_can_be_taken(folder, cells, advice):
    rows = (f"{cell},{'uv'[i % 2]},{'ab'[i // 2]}\n" for i, cell in enumerate(cells))
    (folder.parent / "t.csv").write_text("my x,z,y\n" + "".join(rows))
    with pytest.raises(SystemExit, match=advice):
        main(["--table", "t.csv"])
    main(["--table", "t.csv", *shlex.split(advice)])
    assert "my x" in (folder / "t.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--count 0", "1 or more"),
        ("--topics tree", "no topic"),
        ("--table absent.csv", "absent.csv"),
        ("--table taken --count 2", "One table makes one sheet"),
        ("--out taken --topics thresholds", "another folder"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(folder, arguments, message):
    (folder.parent / "taken").touch()
    with pytest.raises(SystemExit, match=message):
        main(arguments.split())
    assert not folder.exists()
