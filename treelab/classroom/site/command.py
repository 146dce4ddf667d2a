"""The treelab-site command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from treelab.classroom.course.originals import find_lessons
from treelab.classroom.site import folder, lessons, pages
from treelab.errors import TreelabError

DEFAULT_FOLDER = "course-site"


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="treelab-site",
        description="Build the lessons as web pages that need no Python, server or network.",
        epilog="It replaces only pages that it wrote itself, and that nobody has edited since.",
    )
    add = parser.add_argument
    add("folder", nargs="?", default=DEFAULT_FOLDER, metavar="FOLDER", help="default: %(default)s")
    add(
        "--lessons",
        metavar="FOLDER",
        help="your own notebooks, in place of treelab's; those with live sliders are run",
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = parser().parse_args(arguments)
    target = Path(options.folder).expanduser().resolve()
    try:
        source = Path(options.lessons).expanduser() if options.lessons else find_lessons()
        build(source.resolve(), target)
    except TreelabError as error:
        sys.exit(f"treelab-site: {error}")
    print(f"Open {target / lessons.INDEX} in a browser.")


def build(source: Path, target: Path) -> None:
    course = lessons.read(source)
    folder.check(target, [lessons.INDEX, *(lesson.page for lesson in course)])
    html = {lessons.INDEX: pages.index_page(course)}
    for lesson in course:
        print("Building", lesson.page, flush=True)
        html[lesson.page] = pages.lesson_page(lesson, course)
    folder.write(target, html)


if __name__ == "__main__":
    main()
