"""The workbench itself: six steps over one table, one plan and one tree."""

import os
from collections.abc import Callable, Hashable
from functools import partial
from html import escape
from typing import Any

import ipywidgets
import pandas as pd

from treelab.draw import markup, words
from treelab.errors import TreelabError, no_such
from treelab.formulas.criteria import Criterion
from treelab.models.cross_validation import ALGORITHMS
from treelab.tables.export import to_csv
from treelab.tables.reading import briefly, notes_of
from treelab.tables.training import named_columns
from treelab.tree import Tree
from treelab.widgets.case_explorer import CaseExplorer
from treelab.widgets.controls import button, dropdown, offer, text_box
from treelab.widgets.explorer import Explorer, View
from treelab.widgets.panel import listing
from treelab.widgets.workbench import exports
from treelab.widgets.workbench.checks import checks
from treelab.widgets.workbench.columns import LEAVE_OUT, Columns
from treelab.widgets.workbench.loader import WELCOME, Loader, encoding_menu, reading_options
from treelab.widgets.workbench.plan import Plan
from treelab.widgets.workbench.sources import File, Source, arguments
from treelab.widgets.workbench.transfer import Download, Upload
from treelab.widgets.workbench.tree_step import TreeStep

STEPS = ("1 Table", "2 Columns", "3 Tree", "4 Try a case", "5 Check", "6 Take away")
NAMES = [("CART", "cart"), ("C4.5", "c45"), ("ID3", "id3"), ("regression", "regression_tree")]
SHARES = [("none", 0), *((f"{share:.0%}", share) for share in (0.1, 0.2, 0.3, 0.5))]
ZOOMS = ("fit", "50", "100", "150", "200")


class Workbench(Explorer):
    """Bring a table, choose its columns, grow and prune a tree, check it and take it away.

    `table` may be a DataFrame, or a path to read with `tl.read_table` and these `options`.
    """

    def __init__(
        self,
        table: pd.DataFrame | str | os.PathLike[str] | None = None,
        target: Hashable = None,
        *,
        criterion: Criterion | None = None,
        **options: Any,
    ) -> None:
        source: Source | None = None
        if isinstance(table, str | os.PathLike):
            source = File(os.fspath(table))
        elif table is not None:
            named_columns(table)
            source = Source("Your table", table.copy())
        super().__init__()
        self.wanted_target, self.first_criterion = target, criterion
        self.loader = Loader(source, arguments(**options), self.refresh)
        self._columns: Columns | None = None
        self.grown: TreeStep | None = None
        self.grown_for: Plan | None = None
        self.case: tuple[Tree, CaseExplorer] | None = None
        self.second: File | None = None

        self.step = ipywidgets.ToggleButtons(options=STEPS, style={"button_width": "auto"})
        self.target, self.weights = dropdown("Target", [], None), dropdown("Counts", [], None)
        self.algorithm = dropdown("Algorithm", NAMES, "cart")
        self.share = dropdown("Hold out", SHARES, 0.3)
        self.zoom = dropdown("Zoom", [(z if z == "fit" else f"{z}%", z) for z in ZOOMS], "fit")
        self.download = Download()
        self.second_encoding = encoding_menu("Its encoding")
        self.second_options = text_box("Its reading options", "", "only if a message asks", 340)
        self.tools = {
            STEPS[0]: self.loader.controls,
            STEPS[1]: [self.target, self.weights],
            STEPS[2]: [
                *(self.algorithm, self.share, self.zoom),
                button("Prune by cross-validation", self.cross_validate),
            ],
            STEPS[5]: [
                *(button(label, partial(self.give, name)) for label, name in exports.FILES.items()),
                *(Upload("Predict for another file", self.predict_for), self.second_encoding),
                self.second_options,
                button("Predictions", self.give_predictions),
            ],
        }
        self.toolbar = self.bar([])
        self.inner = ipywidgets.VBox(layout=self.plain)
        self.target.observe(self.suggest_algorithm, "value")
        self.zoom.observe(self.zoomed, "value")
        self.panel.on_msg(lambda _panel, edit, _buffers: self.use_column(**edit))
        second = self.second_encoding, self.second_options
        for control in self.target, self.weights, self.algorithm, self.share, *second:
            control.observe(self.refresh, "value")
        self.start([self.step], self.inner, self.download)
        self.children = [self.children[0], self.toolbar, *self.children[1:]]

    # What the learner has chosen

    @property
    def columns(self) -> Columns:
        """A new table starts every choice afresh."""
        if (table := self.loader.table) is None:
            raise TreelabError(f"There is no table yet. Go to step 1. {WELCOME}")
        if self._columns is None or self._columns.table is not table:
            columns, wanted = Columns(table), self.wanted_target
            self.wanted_target = None
            if wanted is not None and wanted not in columns.names:
                raise no_such("column", wanted, columns.names)
            self._columns = columns
            self.forget_tree()
            names = [(words.name(name), i) for i, name in enumerate(columns.names)]
            chosen = columns.likely_target if wanted is None else columns.names.index(wanted)
            with self.holding():
                offer(self.target, names, chosen)
                offer(self.weights, [("each row is one", -1), *names], -1)
                self.suggest_algorithm()
        return self._columns

    def use_column(self, edit: str, value: str) -> None:
        with self.reporting():
            self.columns.uses[int(edit)] = value
            if int(edit) == self.target.value:
                self.suggest_algorithm()

    def suggest_algorithm(self, _change: object = None) -> None:
        if self._columns is not None and self.target.value is not None:
            measured = self._columns.measured(self.target.value)
            if measured != (self.algorithm.value == "regression_tree"):
                self.algorithm.value = "regression_tree" if measured else "cart"

    @property
    def plan(self) -> Plan:
        columns = self.columns
        target, weights = self.target.value, self.weights.value
        return Plan(
            target=columns.names[target],
            weights=columns.names[weights] if weights >= 0 else None,
            left_out=columns.changed_to(LEAVE_OUT, but=(target, weights)),
            numbers=columns.changed_to("number"),
            categorical=columns.changed_to("category", but=(weights,)),
            algorithm=self.algorithm.value,
            share=self.share.value,
        )

    # What follows from it

    @property
    def explorer(self) -> TreeStep:
        plan = self.plan
        if self.grown is None or self.grown_for != plan:
            training, validation = plan.rows(self.columns.table)
            options: dict[str, Any] = plan.options | {
                "algorithm": ALGORITHMS[plan.algorithm],
                "criterion": self.first_criterion if plan.algorithm in ("cart", "id3") else None,
                "validation": validation,
            }
            self.grown_for = None  # in case growth is interrupted
            if self.grown is None:
                self.grown = TreeStep(training, plan.target, **options)
                self.grown.panel.observe(self.pruned_late, "position")
            else:
                with self.holding():
                    self.grown.start_over(training, plan.target, **options)
            self.grown.on_screen, self.grown_for = self.on_screen, plan
        return self.grown

    @property
    def tree(self) -> Tree:
        """The tree that is on screen."""
        return self.explorer.tree

    @property
    def code(self) -> str:
        """Python that gives the tree that is on screen."""
        explorer, loader = self.explorer, self.loader
        assert loader.source is not None
        loading = loader.source.code(loader.settings)
        return self.plan.code(loading, explorer.chosen.get("criterion"), explorer.pruning)

    def pruned_late(self, _change: object) -> None:
        """A slider's last message can arrive after the click that left its step."""
        if self.step.value != STEPS[2]:
            self.refresh()

    def forget_tree(self) -> None:
        self.inner.children = []
        for held in self.grown, self.case and self.case[1]:
            if held:
                held.close()
        self.grown = self.case = None

    def cross_validate(self) -> None:
        with self.reporting():
            explorer = self.explorer
            folds = min(10, max(2, round(explorer.data.weight.sum())))
            result = explorer.grower.cross_validate(folds, **explorer.chosen)
            explorer.go_to(result.one_se_alpha)
            rule = repr(result).splitlines()[-1]
            self.panel.html = markup.note(f"{folds} folds of the training rows; {rule}.")

    def zoomed(self, change: dict[str, str]) -> None:
        self.remove_class(f"treelab-zoom-{change['old']}").add_class(
            f"treelab-zoom-{change['new']}"
        )

    def give(self, name: str) -> None:
        with self.reporting():
            self.download.give(name, exports.contents(name, self.tree, self.code))

    def predict_for(self, name: str, content: bytes) -> None:
        self.second = File(name, content=content)
        with self.holding():  # One file's options would misread the next.
            self.second_encoding.value, self.second_options.value = "", ""
        self.refresh()

    @property
    def predictions(self) -> pd.DataFrame:
        return self.predict_second()[0]

    def predict_second(self) -> tuple[pd.DataFrame, list[str]]:
        """The second file, read as the first was, with its predictions; and what to say of it."""
        if self.second is None:
            raise TreelabError("Choose a file to predict for first.")
        options = reading_options(self.second_encoding, self.second_options)
        rows = self.second.read(options | {"like": self.columns.table})
        predicted, said = exports.with_predictions(self.tree, self.plan.convert(rows))
        return predicted, briefly(notes_of(rows)) + said

    def give_predictions(self) -> None:
        with self.reporting():
            self.download.give("predictions.csv", to_csv(self.predictions))

    # The six steps

    def draw(self) -> View:
        self.toolbar.children = self.tools.get(self.step.value, [])
        if self.step.value != STEPS[2] or self.grown not in self.inner.children:
            self.inner.children = []
        steps: list[Callable[[], View]] = [
            *(self.show_table, self.show_columns, self.show_tree),
            *(self.show_case, self.show_checks, self.show_exports),
        ]
        return steps[self.step.index]()

    def show_table(self) -> View:
        view = self.loader.view()
        return (
            view
            if self.loader.source is None
            else View(f"{view.text}\n{self.columns.text()}", view.html)
        )

    def show_columns(self) -> View:
        columns = self.columns
        roles = {self.target.value: "target", self.weights.value: "counts"}
        hint = "The target holds measurements, so regression is suggested. "
        hint = hint * columns.measured(self.target.value)
        advice = markup.note(f"{hint}Leave out any column that would not be known in advance.")
        return View(columns.text(), advice + columns.html(roles))

    def show_tree(self) -> View:
        self.inner.children = [self.explorer]
        return View(repr(self.explorer), "")

    def show_case(self) -> View:
        tree = self.tree
        if self.case is None or self.case[0] is not tree:
            if self.case:
                self.case[1].close()
            self.case = tree, CaseExplorer(self.explorer.training, tree=tree)
        self.inner.children = [self.case[1]]
        return View(repr(self.case[1]), "")

    def show_checks(self) -> View:
        explorer = self.explorer
        if explorer.validation is None:
            view = checks(self.tree, explorer.training, "training rows")
        else:
            view = checks(self.tree, explorer.validation, "validation rows")
        return View(view.text, markup.note(explorer.summary) + view.html)

    def show_exports(self) -> View:
        code = self.code
        html = markup.note("This Python gives the same tree:") + f"<pre>{escape(code)}</pre>"
        if isinstance(self.loader.source, File) and self.loader.source.content is not None:
            html += markup.note(
                "For it to read, a copy of your table is now in the folder uploads."
            )
        if self.second:
            predicted, said = self.predict_second()
            html += "".join(map(markup.note, said)) + listing(predicted.iloc[:, ::-1])
        return View(code, html)
