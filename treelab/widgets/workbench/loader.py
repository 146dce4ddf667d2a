"""The step in which the learner brings a table."""

from collections.abc import Callable
from typing import Any

import ipywidgets
import pandas as pd

from treelab import datasets
from treelab.draw import markup, words
from treelab.tables.reading import notes_of, sheet_names
from treelab.tables.sources import ENCODINGS
from treelab.widgets.controls import button, dropdown, offer, text_box
from treelab.widgets.explorer import View
from treelab.widgets.panel import listing
from treelab.widgets.workbench.sources import Bundled, File, Source, parse_options
from treelab.widgets.workbench.transfer import Upload

WELCOME = "Upload a CSV or Excel file, type its path, paste cells, or pick a bundled table."


def encoding_menu(description: str) -> ipywidgets.Dropdown:
    others = ((use, name) for name, use in ENCODINGS.items())
    return dropdown(description, [("Unicode, UTF-8", ""), *others], "")


def reading_options(encoding: ipywidgets.Dropdown, typed: ipywidgets.Text) -> dict[str, Any]:
    return ({"encoding": encoding.value} if encoding.value else {}) | parse_options(typed.value)


class Loader:
    """Calls `changed()` when there is something new to read."""

    def __init__(self, source: Source | None, options: str, changed: Callable[[], object]) -> None:
        self.source, self.changed = source, changed
        self.loaded: tuple[object, pd.DataFrame] | None = None
        self.listed: Source | None = None  # the source whose sheets are in the menu
        self.quiet = False

        self.upload = Upload("Upload", lambda name, content: self.use(File(name, content=content)))
        path = source.name if isinstance(source, File) else ""
        self.path = text_box("Path", path, "survey.csv, then Enter", 300)
        names = [("", ""), *((name, name) for name in datasets.names())]
        self.bundled = dropdown("Bundled", names, "")
        self.cells = ipywidgets.Textarea(description="Paste", rows=1, layout={"width": "300px"})
        self.sheet = dropdown("Sheet", [], None)
        self.encoding = encoding_menu("Encoding")
        self.options = text_box("Reading options", options, "only if a message asks", 420)
        self.controls = [
            *(self.upload, self.path, self.bundled),
            *(self.cells, button("Read the cells", self.read_cells), self.options),
            *(self.sheet, self.encoding),
            button("Read again", lambda: self.use(self.source, again=True)),
        ]
        self.sheet.layout.display = self.encoding.layout.display = "none"
        self.path.observe(self.read_path, "value")
        self.bundled.observe(self.read_bundled, "value")
        for control in self.sheet, self.encoding, self.options:
            control.observe(lambda _: self.quiet or changed(), "value")

    def read_path(self, _change: object) -> None:
        # Windows puts quotes around a copied path.
        if path := self.path.value.strip().strip('"'):
            self.use(File(path))

    def read_bundled(self, _change: object) -> None:
        if self.bundled.value:
            self.use(Bundled(self.bundled.value))

    def read_cells(self) -> None:
        content = self.cells.value.encode("utf-8", "replace")
        self.use(File("pasted.txt", content=content, known={"encoding": "utf-8"}))

    def use(self, source: Source | None, *, again: bool = False) -> None:
        self.source, self.loaded = source, None
        if not again:  # One file's options would misread the next.
            self.quiet, self.options.value, self.encoding.value = True, "", ""
            self.quiet = False
            if not isinstance(source, Bundled):
                self.bundled.value = ""
            if not isinstance(source, File) or source.content is not None:
                self.path.value = ""
        self.changed()

    @property
    def settings(self) -> dict[str, Any]:
        sheet = {} if self.sheet.value is None else {"sheet": self.sheet.value}
        return sheet | reading_options(self.encoding, self.options)

    @property
    def table(self) -> pd.DataFrame | None:
        if self.source is None:
            return None
        if self.listed is not self.source:
            self.list_sheets(self.source)
        if self.loaded is None or self.loaded[0] != self.settings:
            self.loaded = self.settings, self.source.read(self.settings)
        return self.loaded[1]

    def list_sheets(self, source: Source) -> None:
        sheets = []
        try:
            sheets = sheet_names(source.readable) if isinstance(source, File) else []
            self.listed = source
        finally:
            self.quiet = True
            offer(self.sheet, [(words.name(name), name) for name in sheets], None)
            self.quiet = False
            self.sheet.layout.display = None if len(sheets) > 1 else "none"
            saved_text = isinstance(source, File) and not sheets and not source.known
            self.encoding.layout.display = None if saved_text else "none"

    def view(self) -> View:
        if (table := self.table) is None or self.source is None:
            return View(WELCOME, markup.note(WELCOME))
        size = f"{words.plural(len(table), 'row')} and {words.plural(len(table.columns), 'column')}"
        lines = [f"{words.name(self.source.name)}: {size}."]
        lines += [note.text for note in notes_of(table) if note.column is None]
        return View("\n".join(lines), "".join(map(markup.note, lines)) + listing(table))
