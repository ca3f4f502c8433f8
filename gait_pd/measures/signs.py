"""The signs that a clinician looks for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gait_pd.items.results import Measure
from gait_pd.items.walk import HESITATION, MISSED, Step
from gait_pd.measures.series import Z95, Series

_STEPS_FOR_TREND = 6


def column(steps: Sequence[Step], name: str) -> np.ndarray:
    return np.array([getattr(step, name) for step in steps], float)


def is_left(steps: Sequence[Step]) -> np.ndarray:
    return np.array([step.side == "left" for step in steps], bool)


def begins_a_run(steps: Sequence[Step]) -> np.ndarray:
    """Which steps do not start where the one before ended."""
    return column(steps, "start_s") != np.roll(column(steps, "heel_strike_s"), 1)


def posture(steps: Sequence[Step]) -> list[Measure]:
    """The arms' swing, asymmetry and carriage, trunk lean and knee range, from the usable steps."""
    left, rightwards = is_left(steps), column(steps, "direction") > 0

    def series(values: np.ndarray, noise_deg: float, offset_deg: float, relative: float, parts: str) -> Series:
        withheld = f"the {parts} were not seen well for a whole stride"
        return Series(values, left, np.full(len(steps), noise_deg), offset_deg, 0, relative, withheld)

    # A pose network guesses the arm behind the trunk, so only the nearer one is measured.
    near_arm = np.where(rightwards, column(steps, "arm_swing_right_deg"), column(steps, "arm_swing_left_deg"))
    arms = replace(series(near_arm, 2.0, 1.0, 0.04, "arms"), left=~rightwards, side_offset=1.5)
    # A camera's roll adds to the lean one way, and takes from it the other.
    roll_deg = 1.5 * abs(2 * rightwards.mean() - 1) if len(steps) else 0
    return [
        arms.mean("arm_swing_deg"),
        _arm_asymmetry(arms),
        series(column(steps, "arm_carry_deg"), 1.0, np.hypot(1.5, roll_deg), 0, "arms").mean("arm_carry_deg"),
        series(column(steps, "trunk_lean_deg"), 1.0, np.hypot(2.0, roll_deg), 0, "shoulders").mean("trunk_lean_deg"),
        series(column(steps, "knee_range_deg"), 3.0, 2.5, 0, "knees").mean("knee_range_deg"),
    ]


def _arm_asymmetry(arms: Series) -> Measure:
    """The difference between the arms, as a share of the larger swing."""
    difference = arms.asymmetry("arm_swing_asymmetry_pct")
    if difference.reason:
        return replace(difference, reason="needs passes in both directions, so that each arm is seen on the near side")
    larger = max(np.nanmean(arms.values[arms.left]), np.nanmean(arms.values[~arms.left]), 1.0)
    share = 100 / float(larger)
    return Measure(difference.name, share * difference.value, min(share * difference.uncertainty, 100.0))


def festination(steps: Sequence[Step]) -> Measure:
    """The rate at which usable steps both shorten and quicken along a pass: the lesser of the two, or 0."""
    steps = [step for step in steps if np.isfinite(step.step_length_statures)]
    runs = np.cumsum(begins_a_run(steps))
    # Each foot in each run is compared with itself, so that neither a limp nor a slower pass looks like a trend.
    groups = np.unique(2 * runs + is_left(steps), return_inverse=True)[1]
    sizes = np.bincount(groups)
    if len(steps) < _STEPS_FOR_TREND or (freedom := len(steps) - len(sizes) - 1) < 3:
        return Measure("festination_pct", reason=f"needs {_STEPS_FOR_TREND} steady steps in a row, with their lengths")

    def centred(values: np.ndarray) -> np.ndarray:
        return values - (np.bincount(groups, values) / sizes)[groups]

    order, trends = centred(np.arange(len(steps), dtype=float)), []
    for values in (column(steps, "step_length_statures"), column(steps, "step_time_s")):
        shares = 100 * centred(values) / max(values.mean(), 0.01)
        slope = order @ shares / (order @ order)
        trends.append((-slope, np.sqrt(np.sum((shares - slope * order) ** 2) / freedom / (order @ order))))
    rate, error = min(trends)
    return Measure("festination_pct", max(float(rate), 0.0), Z95 * float(error))


def hesitations(steps: Sequence[Step]) -> Measure:
    """How often walking stalled and went on, from all steps. Each missed footfall might have been one more."""
    reasons = [step.excluded for step in steps]
    if "" not in reasons and HESITATION not in reasons:
        return Measure("hesitations_count", reason="needs steady walking")
    return Measure("hesitations_count", float(reasons.count(HESITATION)), float(reasons.count(MISSED)))
