"""Coordinates for the report's and the page's small SVG drawings; the templates hold the markup."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gait_pd.items.results import Curve, Measure
from gait_pd.items.walk import Step
from gait_pd.measures.catalogue import CATALOGUE
from gait_pd.report.trends import Series

COLOURS = {"left": "#1769aa", "right": "#d1580f"}
Span = tuple[float, float]


@dataclass(frozen=True)
class RangeBar:
    """Places from 0 to 100 along a bar. The groups span their mean ± 2 SD."""

    control: Span
    parkinson: Span
    interval: Span
    value: float


def range_bar(measure: Measure) -> RangeBar | None:
    entry = CATALOGUE[measure.name]
    if not (entry.control and entry.parkinson):
        return None
    control, parkinson = ((max(0, mean - 2 * sd), mean + 2 * sd) for mean, sd in (entry.control, entry.parkinson))
    error = np.nan_to_num(measure.uncertainty)
    interval = max(0, measure.value - error), measure.value + error
    ends = np.array([control, parkinson, interval, (measure.value, measure.value)])
    places = (4 + 92 * (ends - ends.min()) / np.ptp(ends)).round(1).tolist()
    return RangeBar(tuple(places[0]), tuple(places[1]), tuple(places[2]), places[3][0])


@dataclass(frozen=True)
class CurveChart:
    """One joint's curves in a 100 by 50 box."""

    joint: str
    ticks: list[tuple[int, float]]  # degrees, and their height
    lines: list[tuple[str, str, str]]  # side, the mean's points, the points around mean ± SD


def curve_charts(curves: Sequence[Curve]) -> list[CurveChart]:
    charts = []
    for joint in ("hip", "knee"):
        shown = [c for c in curves if c.joint == joint and c.mean_deg and np.isfinite(c.mean_deg).all()]
        if not shown:
            continue
        bands = [np.array(c.mean_deg) + np.outer([0, 1, -1], np.nan_to_num(c.sd_deg)) for c in shown]
        low, high = 20 * math.floor(np.min(bands) / 20), 20 * math.floor(np.max(bands) / 20 + 1)
        lines = []
        for curve, band in zip(shown, bands, strict=True):
            x, (mean, upper, lower) = np.linspace(0, 100, band.shape[1]), np.interp(band, (low, high), (50, 0))
            lines.append((curve.side, _points(x, mean), _points([*x, *x[::-1]], [*upper, *lower[::-1]])))
        ticks = [(degrees, 50 * (high - degrees) / (high - low)) for degrees in range(low, high + 1, 20)]
        charts.append(CurveChart(joint, ticks, lines))
    return charts


@dataclass(frozen=True)
class Footprints:
    """The longest pass from above, walking rightwards, in metres."""

    length_m: float
    prints: list[tuple[str, float, float]]  # side, along, across
    true_width: bool  # False if the feet are merely drawn apart


def footprints(steps: Sequence[Step], longest_m: float = 6.0) -> Footprints | None:
    passes: list[list[Step]] = []
    for step in steps:
        if not step.excluded and step.step_length_m > 0:
            if not passes or abs(step.start_s - passes[-1][-1].heel_strike_s) > 0.05:
                passes.append([])
            passes[-1].append(step)
    if not passes:
        return None
    chosen = max(passes, key=len)
    widths = [step.step_width_m for step in chosen if math.isfinite(step.step_width_m)]
    half = float(np.mean(widths)) / 2 if widths else 0.07
    sides = ["left" if chosen[0].side == "right" else "right", *(step.side for step in chosen)]
    along = np.cumsum([0, *(step.step_length_m for step in chosen)]).round(3)
    prints = [(s, float(x), -half if s == "left" else half) for s, x in zip(sides, along, strict=True) if x < longest_m]
    return Footprints(prints[-1][1], prints, bool(widths))


def trend_points(series: Series) -> list[tuple[float, float, float]]:
    """Each visit's place by date and value in a 100 by 100 box, and its error's half-height."""
    time = np.array([visit.recorded_at.timestamp() for visit in series.visits])
    value, error, _ = np.array([visit.values[series.name] for visit in series.visits]).T
    # The box spans at least a quarter of the value, so that noise does not look like a trend.
    middle = (value.max() + value.min()) / 2
    half = max((abs(value - middle) + error).max(), middle / 8)
    x = np.interp(time, (time[0], time[-1] + 1e-6), (0, 100)) if len(time) > 1 else [50.0]
    return [
        tuple(row) for row in np.stack([x, 50 - 50 * (value - middle) / half, 50 * error / half], 1).round(1).tolist()
    ]


def _points(x: Iterable[float], y: Iterable[float]) -> str:
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x, y, strict=True))
