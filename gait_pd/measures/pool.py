"""A walk's steps, pooled into its measures. benchmarks/accuracy.py checks each uncertainty against true errors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gait_pd.items.results import Measure
from gait_pd.items.walk import Episode, Scale, Step
from gait_pd.measures.catalogue import CATALOGUE
from gait_pd.measures.series import Series
from gait_pd.measures.signs import begins_a_run, column, festination, hesitations, is_left, posture
from gait_pd.measures.timed_up_and_go import timed_up_and_go
from gait_pd.steps.floor.lengths import SLIDING

# Errors that one person's steps share, because each foot lands and lifts in its own way.
_CONTACT_OFFSET_S = 0.011  # of a toe-off against a heel strike
_FOOT_OFFSET_S = 0.012  # of one foot's events against the other's
_LENGTH_OFFSET_STATURES = 0.001
_FOOT_OFFSET_STATURES = 0.009
_WIDTH_OFFSET_M = 0.003


def measure_walk(steps: Sequence[Step], episodes: Sequence[Episode], scale: Scale) -> tuple[Measure, ...]:
    """Every measure of the catalogue, in its order. Pass all the steps, those left out too."""
    usable = [step for step in steps if not step.excluded]
    time, swing, stance, support = _times(usable)
    length, relative_length = (_lengths(usable, unit, scale) for unit in ("m", "statures"))
    velocity = _per_second(length, time)
    width = Series(column(usable, "step_width_m"), time.left, column(usable, "step_width_sd_m"), _WIDTH_OFFSET_M)
    width = _unless(scale.no_width, replace(width, relative=length.relative))

    measures = [
        _cadence(_within_passes(time, usable)),
        relative_length.mean("step_length_statures"),
        _per_second(relative_length, time).mean("step_velocity_statures_ps"),
        support.mean("double_support_pct"),
        *posture(usable),
        festination(usable),
        hesitations(steps),
        *timed_up_and_go(steps, episodes),
    ]
    for stem, unit, series in (
        ("step_velocity", "mps", velocity),
        ("step_length", "m", length),
        ("step_width", "m", width),
        ("step_time", "s", time),
        ("swing_time", "s", swing),
        ("stance_time", "s", stance),
    ):
        averaged = _within_passes(series, usable) if series is time else series
        measures += [averaged.mean(f"{stem}_{unit}"), series.variability(f"{stem}_variability_{unit}")]
        measures.append(series.asymmetry(f"{stem}_asymmetry_{unit}"))
    named = {measure.name: measure for measure in measures}
    return tuple(named[name] for name in CATALOGUE)


def _times(steps: Sequence[Step]) -> tuple[Series, Series, Series, Series]:
    """Step, swing and stance time, and double support as a percentage."""
    left = is_left(steps)
    strike_sd_s, time_s = np.nan_to_num(column(steps, "heel_strike_sd_s")), column(steps, "step_time_s")
    both_sd_s = np.hypot(strike_sd_s, np.nan_to_num(column(steps, "toe_off_sd_s")))
    # Feet that are hard to time from step to step are also timed further off as a whole.
    blur_s = float(np.median(both_sd_s)) if len(steps) else 0.0
    offset_s, foot_s = float(np.hypot(_CONTACT_OFFSET_S, blur_s)), float(np.hypot(_FOOT_OFFSET_S, blur_s / 2))
    swing = Series(column(steps, "swing_time_s"), left, both_sd_s, offset_s, 1.5 * foot_s, 0, "no toe-off was found")
    percent = 100 / time_s
    return (
        Series(time_s, left, np.sqrt(2) * strike_sd_s, side_offset=2 * foot_s),
        swing,
        replace(swing, values=column(steps, "stance_time_s")),
        replace(
            swing,
            values=percent * column(steps, "double_support_s"),
            noise=percent * both_sd_s,
            offset=offset_s * float(percent.mean()) if len(steps) else 0.0,
        ),
    )


def _lengths(steps: Sequence[Step], unit: str, scale: Scale) -> Series:
    values, left = column(steps, f"step_length_{unit}"), is_left(steps)
    stature = 1.7 if unit == "m" else 1.0
    relative = float(np.nan_to_num(scale.relative_sd, nan=0.02))
    offsets = stature * _LENGTH_OFFSET_STATURES, stature * _FOOT_OFFSET_STATURES
    series = Series(values, left, column(steps, f"step_length_sd_{unit}"), *offsets, relative, scale.no_length)
    return _unless(scale.no_length, series) if unit == "m" or scale.no_length == SLIDING else series


def _unless(reason: str, series: Series) -> Series:
    """A reason found late in a walk also holds for the steps that were given values before it."""
    return replace(series, values=series.values * np.nan, withheld=reason) if reason else series


def _per_second(length: Series, time: Series) -> Series:
    speeds = length.values / time.values
    noise = np.hypot(np.nan_to_num(length.noise), speeds * time.noise) / time.values
    return replace(length, values=speeds, noise=noise, offset=2 * length.offset)


def _within_passes(time: Series, steps: Sequence[Step]) -> Series:
    """For their mean: successive step times share a strike, whose error cancels."""
    passes = begins_a_run(steps).sum()
    # A pass with an odd number of steps also keeps one foot's offset.
    noise = np.hypot(time.noise, time.side_offset / 2.5)
    return replace(time, noise=noise * np.sqrt(passes / max(len(steps), 1)))


def _cadence(time: Series) -> Measure:
    mean = time.mean("cadence_spm")
    return replace(mean, value=60 / mean.value, uncertainty=60 * mean.uncertainty / mean.value**2)
