"""What a study reports: tables and plots, with intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from visitant.lab.samples import seeded

RESAMPLES = 1000


@dataclass(frozen=True)
class Rate:
    """A percentage and its 95% interval."""

    percent: float
    low: float
    high: float

    def __str__(self) -> str:
        digits = 2 if abs(self.percent) < 2 else 1
        return f"{self.percent:.{digits}f} ({self.low:.{digits}f} to {self.high:.{digits}f})"


Row = dict[str, str | float | Rate | None]


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    rows: list[Row]


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    lines: dict[str, list[tuple[float, float]]]


Finding = Table | Plot


def rate(values: Sequence[float], people: Sequence[object]) -> Rate | None:
    """The mean of values. One person's visits are alike, so it is people who are resampled."""
    if not len(values):
        return None
    _, person = np.unique(np.asarray(people), return_inverse=True)
    sums, counts = np.bincount(person, np.asarray(values, float)), np.bincount(person)
    drawn = seeded(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = 100 * np.quantile(sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1), [0.025, 0.975])
    return Rate(round(float(100 * sums.sum() / counts.sum()), 3), round(float(low), 3), round(float(high), 3))


def gain_in_words(gain: Rate | None) -> str:
    if gain is None or gain.low <= 0 <= gain.high:
        return "no difference shows"
    return "better" if gain.low > 0 else "worse"
