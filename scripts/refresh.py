"""Run the lessons and store their outputs: `python start.py refresh [NOTEBOOK ...]`."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from treelab.classroom.launcher import drop_widget_views

LESSONS = Path(__file__).resolve().parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path: Path) -> None:
    notebook: Any = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:  # Some lessons save files.
        shutil.copytree(LESSONS / "data", Path(folder) / "data")
        client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
        client.store_widget_state = False
        client.execute(cwd=folder)
    notebook.metadata = nbformat.from_dict(METADATA)
    drop_widget_views({"type": "notebook", "content": notebook})
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for lesson in [Path(name) for name in sys.argv[1:]] or sorted(LESSONS.glob("*.ipynb")):
        print("Running", lesson.name, flush=True)
        refresh(lesson)
