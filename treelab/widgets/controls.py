"""ipywidgets' controls, sized to their labels."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import ipywidgets

from treelab.draw import words
from treelab.errors import TreelabError, one_of
from treelab.formulas.criteria import CRITERIA, Criterion, impurity_of


def dropdown(
    description: str, options: Sequence[tuple[str, Any]], value: Any
) -> ipywidgets.Dropdown:
    layout = {"width": "auto", "max_width": "340px"}
    return ipywidgets.Dropdown(
        description=description, options=labelled(options), value=value, layout=layout
    )


def slider(
    description: str, value: int, least: int, most: int, **more: Any
) -> ipywidgets.IntSlider:
    layout = {"width": f"{min(230 + 6 * len(description), 380)}px"}
    return ipywidgets.IntSlider(
        value, min=least, max=most, description=description, layout=layout, **more
    )


def button(description: str, action: Callable[[], object]) -> ipywidgets.Button:
    made = ipywidgets.Button(description=description, layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


def criterion_menu(
    criterion: Criterion, names: Sequence[str] = tuple(CRITERIA)
) -> ipywidgets.Dropdown:
    """The built-in criteria and, if `criterion` is a learner's function, that too."""
    options: list[tuple[str, Criterion]] = [(name.replace("_", " "), name) for name in names]
    if not callable(criterion):
        one_of("criterion", criterion, dict.fromkeys(names))
    elif (impurity := impurity_of(criterion)).is_built_in:
        criterion = impurity.name
    else:
        options.insert(0, (f"yours: {words.name(impurity.name)}", criterion))
    return dropdown("Criterion", options, criterion)


def text_box(description: str, value: str, placeholder: str, width: int) -> ipywidgets.Text:
    """It reports its text on Enter, or when the learner leaves it."""
    look = {"description": description, "placeholder": placeholder}
    return ipywidgets.Text(value, continuous_update=False, layout={"width": f"{width}px"}, **look)


def checkbox(description: str, value: bool) -> ipywidgets.Checkbox:
    layout = {"width": "auto"}
    return ipywidgets.Checkbox(value, description=description, indent=False, layout=layout)


def stepping() -> tuple[ipywidgets.IntSlider, ipywidgets.Button, ipywidgets.Button]:
    """A slider over steps, and the buttons that move it. It keeps itself within its ends."""
    step = slider("Step", 1, 1, 1)

    def move(by: int) -> None:
        step.value += by

    return step, button("Back", lambda: move(-1)), button("Next", lambda: move(1))


def plane(across: ipywidgets.Dropdown, up: ipywidgets.Dropdown) -> tuple[Hashable, Hashable]:
    """The two columns that a pair of menus has chosen."""
    if across.value == up.value:
        raise TreelabError("Choose two different columns for Across and Up.")
    return across.value, up.value


def offer(menu: ipywidgets.Dropdown, options: Sequence[tuple[str, Any]], value: Any) -> None:
    """Give a menu other options."""
    menu.options = labelled(options)
    menu.value = value
    menu.disabled = not options


def labelled(options: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """Repeated labels are numbered, to tell them apart."""
    result: dict[str, Any] = {}
    for i, (label, option) in enumerate(options):
        result[f"{label} ({i + 1})" if label in result else label] = option
    return result
