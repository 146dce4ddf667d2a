"""One axis of a chart: its range, and where its ticks go."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treelab.draw import words
from treelab.tables.arrays import Floats
from treelab.tables.columns import Column

ROUND_STEPS = (1, 2, 5, 10)


@dataclass(frozen=True)
class Ticks:
    values: Floats
    labels: list[str]
    factor: str = ""  # such as "1e6", if the labels leave it out


@dataclass(frozen=True)
class Axis:
    label: object
    low: float
    high: float
    names: Sequence[object] = ()  # what to write at 0, 1, 2 and so on
    whole: bool = False
    log: bool = False
    dates: Column | None = None

    @classmethod
    def around(cls, label: object, values: ArrayLike, *, whole: bool = False) -> "Axis":
        """An axis with a little room on both sides of the values."""
        if isinstance(label, Column) and label.ordered:
            return cls(label.name, -0.5, len(label.categories) - 0.5, names=label.categories)
        known = np.asarray(values, float)
        known = known[np.isfinite(known)]
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        margin = (high - low) * 0.05 or abs(high) * 0.05 or 0.5
        dates = label if isinstance(label, Column) and label.kind != "number" else None
        name = label.name if isinstance(label, Column) else label
        return cls(name, low - margin, high + margin, whole=whole, dates=dates)

    def along(self, values: ArrayLike) -> Floats:
        """How far along the axis values lie, from 0 to 1."""
        within, low, high = np.minimum(np.maximum(values, self.low), self.high), self.low, self.high
        if self.log:
            within, low, high = np.log(within), np.log(low), np.log(high)
        return (within - low) / (high - low or 1)

    def ticks(self) -> Ticks:
        if self.names:
            step = 1 + len(self.names) // 13
            names = [words.shortened(name, 14) for name in self.names[::step]]
            return Ticks(np.arange(0.0, len(self.names), step), names)
        if self.log:
            values = self.within(np.logspace(0, 11, 12))
            return Ticks(values, [f"{value:g}" for value in values])
        if self.dates:
            values = self.within(round_numbers(self.low, self.high, 3, steps=None))
            return Ticks(values, [words.cell(self.dates, round(value))[:16] for value in values])
        return self.numbered(self.within(round_numbers(self.low, self.high, 5, whole=self.whole)))

    def within(self, values: Floats) -> Floats:
        slack = (self.high - self.low) * 1e-10
        return values[(self.low - slack <= values) & (values <= self.high + slack)]

    def numbered(self, values: Floats) -> Ticks:
        from matplotlib.ticker import ScalarFormatter

        writer: Any = ScalarFormatter(useOffset=False, useMathText=False, useLocale=False)
        writer.set_powerlimits((-5, 6))
        writer.create_dummy_axis()
        writer.axis.set_view_interval(self.low, self.high)
        return Ticks(values, writer.format_ticks(values), writer.get_offset())


def round_numbers(
    low: float,
    high: float,
    most_gaps: int,
    *,
    whole: bool = False,
    steps: Sequence[float] | None = ROUND_STEPS,
) -> Floats:
    """Evenly spaced round numbers that cover a range."""
    from matplotlib.ticker import MaxNLocator  # It loads slowly, and most widgets have no chart.

    return np.asarray(MaxNLocator(most_gaps, integer=whole, steps=steps).tick_values(low, high))
