"""Connecting a widget to the browser, and disconnecting it, together with all its parts."""

from collections.abc import Iterator

from ipywidgets import Box, Widget


def parts_of(whole: Widget) -> list[Widget]:
    """The widgets that make this one up, shown or not. Each comes after those within it."""

    def within(thing: object) -> Iterator[Widget]:
        if isinstance(thing, Widget):
            names = filter(thing.trait_has_value, ("children", "layout", "style"))
            yield from within([getattr(thing, name) for name in names])
            if isinstance(thing, Box):  # Ours keep their controls as attributes.
                yield from within([part for name, part in vars(thing).items() if name[0] != "_"])
            yield thing
        elif isinstance(thing, list | tuple | dict):
            for item in thing.values() if isinstance(thing, dict) else thing:
                yield from within(item)

    return list(dict.fromkeys(within(whole)))


def connect(whole: Widget) -> None:
    for part in parts_of(whole):
        Widget.open(part)


def disconnect(whole: Widget) -> None:
    """ipywidgets holds a connected widget for ever. A disconnected one still works in Python."""
    for part in parts_of(whole):
        Widget.close(part)
        # If reopened, it would otherwise reuse its old id, and display nothing.
        part._model_id = None
        vars(part).pop("_repr_mimebundle_", None)
