"""Exercises as HTML. The student's sheet is the key with the answers never written in."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import ascii_lowercase
from typing import Any

import pandas as pd

from treelab.classroom.worksheets.exercise import Exercise, Part, Printed
from treelab.draw import markup, words
from treelab.draw.outline import outline
from treelab.tables.columns import plain
from treelab.tree import Tree

# No paper size is named, so the printer's own applies.
PAPER = "@page { margin: 15mm } body { margin: 0 }"


def document(title: str, content: str) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title><style>{PAPER}</style>'
        f"</head><body>\n{content}\n</body></html>\n"
    )


def body(title: str, advice: str, exercises: Sequence[Exercise], answers: bool) -> str:
    style = files(__package__).joinpath("sheet.css").read_text(encoding="utf-8")
    name = "" if answers else '<p class="name"><span>Name</span><span>Date</span></p>'
    html = [f"<h1>{escape(title)}</h1>{name}<p>{escape(advice)}</p>"]
    tables = list(dict.fromkeys(exercise.table for exercise in exercises))
    for i, exercise in enumerate(exercises):
        # A student has the table on every page. The key, to save paper, prints it once.
        number = tables.index(exercise.table) + 1
        repeated = any(earlier.table is exercise.table for earlier in exercises[:i])
        rows = "" if answers and repeated else table(exercise.table)
        given = figure(exercise.given, compact=True) if exercise.given else ""
        parts = (part(ascii_lowercase[k], p, answers) for k, p in enumerate(exercise.parts))
        html.append(
            f'<section><div class="setting"><h2>{i + 1}. {escape(exercise.title)}</h2>'
            f'<div class="given"><div class="rules"><p><b>Table {number}.</b> '
            f"{escape(exercise.table.caption)}</p><p>{escape(exercise.rules)}</p></div>{rows}</div>"
            f"{given}</div>{''.join(parts)}</section>"
        )
    kind, content = "key" if answers else "questions", "\n".join(html)
    return markup.still(f'<style>{style}</style><div class="treelab-sheet {kind}">{content}</div>')


def part(letter: str, part: Part, answers: bool) -> str:
    task = f'<p class="task"><b>({letter})</b> {escape(part.task)}</p>'
    if not answers:
        return (
            f'<div class="part">{task}<div class="room" style="height:{part.room}mm"></div></div>'
        )
    lines = "".join(f"<p>{escape(line)}</p>" for line in part.answer.split("\n"))
    return f'<div class="part">{task}<div class="answer">{lines}</div></div>{part.working}'


def table(printed: Printed) -> str:
    head = "".join(f"<th>{markup.label(name)}</th>" for name in ["row", *printed.frame.columns])
    rows = "".join(
        f"<tr><th>{i}</th>{''.join(f'<td>{cell(value)}</td>' for value in row)}</tr>"
        for i, row in enumerate(printed.frame.itertuples(index=False, name=None), 1)
    )
    return f'<table class="data"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'


def cell(value: Any) -> str:
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return "?" if pd.isna(value) else markup.label(plain(value))


def figure(tree: Tree, *, compact: bool = False) -> str:
    from treelab.draw import dot, layout

    source = dot.to_dot(tree.model, outline(tree.model.nodes), compact=compact)
    return f"<figure>{layout.to_svg(source, words.headline(tree.model))}</figure>"
