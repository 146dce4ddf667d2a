"""Reading a worksheet's HTML as a person reads the paper."""

import re
from html import unescape
from urllib.parse import unquote
from xml.etree import ElementTree


def text(html):
    return unescape(re.sub(r"<[^>]*>", "", html.replace("<br>", "\n")))


def sections(html):
    return re.findall(r"<section>.*?</section>", html, re.DOTALL)


def table(section):
    """The rows as dicts, with None for a missing value."""
    grid = re.search(r'<table class="data">.*?</table>', section, re.DOTALL)[0]
    head, *rows = (
        [text(cell) for cell in re.findall(r"<t[hd]>(.*?)</t[hd]>", line)][1:]
        for line in re.findall(r"<tr>(.*?)</tr>", grid)
    )
    return [dict(zip(head, map(value, row), strict=True)) for row in rows]


def value(cell):
    return None if cell == "?" else float(cell) if re.fullmatch(r"[\d.]+", cell) else cell


def answers(section):
    """For each part, the lines of its answer."""
    found = re.findall(r'<div class="answer">(.*?)</div>', section)
    return [[text(line) for line in re.findall(r"<p>(.*?)</p>", part)] for part in found]


def drawn_tree(section, which=0):
    """A picture as (title, class counts, {answer: subtree})."""
    source = re.findall(r'src="data:image/svg\+xml;charset=utf-8,([^"]*)"', section)[which]
    groups = ElementTree.fromstring(unquote(source)).findall(".//{*}g[@class]")
    nodes, edges = {}, []
    for group in groups:
        name = group.findtext("{*}title")
        lines = [line.text for line in group.findall(".//{*}text")]
        if group.get("class") == "node":
            counts = next(line for line in lines if " row" in line).partition(": ")[2]
            nodes[name] = lines[0], [float(n) for n in counts.split("|") if n], {}
        elif group.get("class") == "edge":
            edges.append((*name.split("->"), lines[0]))
    for parent, child, answer in sorted(edges, key=lambda edge: int(edge[1][1:])):
        nodes[parent][2][answer] = nodes[child]
    return nodes["n0"]
