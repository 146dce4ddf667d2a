"""A lesson's Markdown as HTML, with its formulas drawn and its links leading to pages."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from treelab.classroom.site import formulas
from treelab.classroom.site.lessons import Lesson


class Renderer(IPythonRenderer):
    def __init__(self, course: Sequence[Lesson], attachments: dict[str, Any]) -> None:
        folder = str(course[0].path.parent)
        super().__init__(escape=False, embed_images=True, path=folder, attachments=attachments)
        self.addresses = {lesson.path.name: lesson.address for lesson in course}

    def link(self, text: str, url: str, title: str | None = None) -> str:
        file, mark, section = url.partition("#")
        address = self.addresses.get(unquote(file).removeprefix("./"), file)
        return super().link(text, address + mark + section, title)

    # To embed pictures, nbconvert parses each piece of HTML, which would close a lone <details>.
    def block_html(self, html: str) -> str:
        return super().block_html(html) if "<img" in html else html + "\n"

    def inline_html(self, html: str) -> str:
        return super().inline_html(html) if "<img" in html else html

    def inline_math(self, body: str) -> str:
        return formulas.to_html(body, inline=True)

    def block_math(self, body: str) -> str:
        return formulas.to_html(body, inline=False)

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def to_html(source: str, course: Sequence[Lesson], attachments: dict[str, Any]) -> str:
    return MarkdownWithMath(renderer=Renderer(course, attachments)).render(source)
