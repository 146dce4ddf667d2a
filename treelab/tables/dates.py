"""Dates as people write them: 2024-03-31, 31/03/2024, 3/31/24, 31 March 2024, 2024年3月31日."""

import re
from collections.abc import Iterable

import pandas as pd

from treelab.errors import BadCell, quote
from treelab.tables.numbers import Written

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
ZONE = r" ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)"
TIME = rf"(?P<time>(?:T|,? +)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?P<zone>{ZONE})?)?"
WRITTEN = re.compile(
    r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"
    r"|(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)"  # 1.2.10 is a version
    r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)"
    rf"|(?:{DAY}[- ]{MONTH}[- ,] ?|{MONTH} {DAY},? )(?:\d{{4}}|\d\d)){TIME}",
    re.IGNORECASE,
)


def written_dates(spellings: Iterable[str]) -> Written:
    return {date[0]: date for date in map(WRITTEN.fullmatch, spellings) if date}


def day_comes_first(written: Written) -> bool | None:
    """Settled by a number above 12, which cannot be a month. None if no date needs to know."""
    pairs = {text: (int(d["a"]), int(d["b"])) for text, d in written.items() if d["year"]}
    day_first = next((text for text, (a, _) in pairs.items() if a > 12), None)
    month_first = next((text for text, (_, b) in pairs.items() if b > 12), None)
    if day_first and month_first:
        clash = f", which has the month first, though {quote(day_first)} has the day first"
        raise BadCell(month_first, clash, "Write them all one way.")
    if day_first or month_first:
        return bool(day_first)
    if swaps := next((text for text, (a, b) in pairs.items() if a != b), None):
        advice = "Pass dayfirst=True if the day comes first, or dayfirst=False if the month does."
        raise BadCell(swaps, ", in which day and month could swap", advice)
    return None


def year_first(date: re.Match[str], dayfirst: bool | None) -> str:
    """A spelling that pandas can read in only one way."""
    if not (year := date["year"]):
        return re.sub("[年月]", "-", date[0]).replace("日", "")
    day, month = date.group("a", "b") if dayfirst else date.group("b", "a")
    if int(month) > 12:
        raise BadCell(date[0], f", which has no month {month}", "Check dayfirst=.")
    century = "" if len(year) == 4 else "19" if year >= "30" else "20"  # as Excel does
    return f"{century}{year}-{month}-{day}{date['time'] or ''}"


def read_dates(written: Written, dayfirst: bool | None) -> tuple[pd.Series, list[str]]:
    """The moment of each spelling, and what was decided."""
    changes = []
    if years := {len(date["year"]) for date in written.values() if date["year"]}:
        changes.append(f"Dates were read with the {'day' if dayfirst else 'month'} first.")
    if 2 in years:
        changes.append("Two-digit years were read as 1930 to 2029.")
    zones = {bool(date["zone"]): text for text, date in written.items()}
    if len(zones) == 2:
        clash = f", which has no time zone, though {quote(zones[True])} has one"
        raise BadCell(zones[False], clash, "Write them all one way.")
    if utc := True in zones:
        changes.append("Times were converted to UTC.")
    texts = pd.Series({t: year_first(date, dayfirst) for t, date in written.items()}, dtype=object)
    moments = pd.to_datetime(texts, format="ISO8601", utc=utc, errors="coerce")
    if moments.hasnans:  # month names, or AM and PM
        moments = pd.to_datetime(texts, format="mixed", utc=utc, errors="coerce")
        moments[texts.str.match(r"\d{4}\D(?:1[3-9]|[2-9]\d)")] = None  # never swapped to fit
    if moments.hasnans:
        raise BadCell(str(moments.isna().idxmax()), ", which is not in the calendar", "Correct it.")
    return moments, changes
