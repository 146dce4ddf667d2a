"""The settings of generated tables. Changing any of them changes which sheet a seed gives."""

from typing import NamedTuple


class Story(NamedTuple):
    """Each column's values run from the least to the most likely to give "yes"."""

    caption: str
    target: str
    columns: dict[str, tuple[str, ...]]


class Trend(NamedTuple):
    """A target that tends to rise with one column of numbers."""

    caption: str
    target: str
    column: str
    values: range


STORIES = (
    Story(
        "Did a commuter cycle to work? Each row is one morning.",
        "cycled",
        {
            "sky": ("rain", "cloud", "sun"),
            "wind": ("strong", "light", "calm"),
            "load": ("heavy", "small"),
        },
    ),
    Story(
        "Did a seed sprout? Each row is one pot.",
        "sprouted",
        {
            "soil": ("clay", "sand", "loam"),
            "watered": ("rarely", "weekly", "daily"),
            "place": ("shed", "window"),
        },
    ),
    Story(
        "Was a flat let within a week? Each row is one flat.",
        "let",
        {
            "rent": ("high", "fair", "low"),
            "station": ("far", "midway", "near"),
            "rooms": ("dark", "bright"),
        },
    ),
    Story(
        "Did a parcel arrive late? Each row is one parcel.",
        "late",
        {
            "route": ("local", "national", "abroad"),
            "service": ("express", "standard", "economy"),
            "season": ("quiet", "busy"),
        },
    ),
    Story(
        "Did a concert sell out? Each row is one concert.",
        "sold out",
        {
            "band": ("new", "known", "famous"),
            "hall": ("large", "medium", "small"),
            "night": ("weekday", "weekend"),
        },
    ),
    Story(
        "Did a diner come back? Each row is one first visit.",
        "returned",
        {
            "food": ("poor", "good", "superb"),
            "wait": ("long", "medium", "short"),
            "room": ("noisy", "quiet"),
        },
    ),
)

CLASS_TRENDS = (
    Trend("Did a student pass, after so many hours of study?", "passed", "hours", range(2, 26)),
    Trend("Did a car so many years old need a repair?", "repaired", "years", range(1, 19)),
    Trend("Was a pear ripe, so many days after picking?", "ripe", "days", range(1, 17)),
    Trend(
        "Did a caller hang up, with a queue of so many minutes?", "hung up", "queue", range(1, 21)
    ),
)

NUMBER_TRENDS = (
    Trend(
        "Ice creams sold in an hour, by temperature in °C.", "sold", "temperature", range(12, 33)
    ),
    Trend("The height of a seedling in cm, by its age in days.", "height", "age", range(8, 41)),
    Trend("The minutes that a delivery took, by distance in km.", "minutes", "km", range(2, 17)),
)
