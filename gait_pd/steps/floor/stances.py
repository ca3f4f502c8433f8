"""What one camera sees while each foot of a run of steps is planted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gait_pd.items.keypoints import OBSERVED, Clip
from gait_pd.items.walk import Step
from gait_pd.skeleton import SIDES, pair
from gait_pd.steps.floor.rig import View

# Shank, thigh and trunk as shares of body height. Their sum varies by 1.4% among the eleven people of the motion
# capture data, and does not depend on the head, on bent knees or on where a pose network puts the hip.
LEG, TRUNK = 0.468, 0.307
FOOT_HEIGHTS = np.array([0.015, 0.042])  # of a planted heel and ankle, in body heights
FLAT = 0.15, 0.75  # the part of the next step during which a foot lies flat
_BODY = np.array([pair(part) for part in ("ankle", "knee", "hip", "shoulder")])
_FEET = np.array([pair(part) for part in ("heel", "ankle")]).T
_STRAY = 0.05  # body heights; a foot point this far from its median is an error


@dataclass(frozen=True, eq=False)
class Stances:
    """The n + 1 heel strikes of n consecutive steps."""

    strike_s: np.ndarray
    duration_s: np.ndarray  # of the step that follows
    side: np.ndarray  # 0 left, 1 right
    steady: np.ndarray
    fresh: np.ndarray  # steady, and not yet counted in the walk's pooled estimates

    @classmethod
    def of(cls, steps: Sequence[Step], counted_s: float) -> "Stances":
        strike_s = np.array([steps[0].start_s, *(step.heel_strike_s for step in steps)])
        duration_s = np.diff(strike_s).clip(0.15, 1.2)
        sides = [SIDES.index(step.side) for step in steps]
        used = [not step.excluded for step in steps]
        steady = np.array([False, *used]) | np.array([*used, False])
        durations = np.append(duration_s, duration_s[-1])
        return cls(strike_s, durations, np.array([1 - sides[0], *sides]), steady, steady & (strike_s > counted_s))

    def frames(self, clip: Clip) -> tuple[np.ndarray, np.ndarray]:
        """For each stance, its rows in the clip and their phases in the next step; NaN pads the phases."""
        first = np.searchsorted(clip.time_s, self.strike_s - 0.04)
        last = np.searchsorted(clip.time_s, self.strike_s + self.duration_s)
        rows = first[:, None] + np.arange(max((last - first).max(), 1))
        inside, rows = rows < last[:, None], rows.clip(max=len(clip) - 1)
        return rows, np.where(inside, (clip.time_s[rows] - self.strike_s[:, None]) / self.duration_s[:, None], np.nan)


@dataclass(frozen=True, eq=False)
class Feet:
    """Mean rays to each planted heel and ankle, as in `View.levelled`. Arrays are (stances, 2) unless noted."""

    origin: np.ndarray  # (stances, 1)
    way: np.ndarray
    rise: np.ndarray
    frames: np.ndarray  # how many clear frames each is worth
    scatter: np.ndarray  # the variance of one frame across the line of sight, in body heights squared
    slide: np.ndarray  # body heights a second; real: rightwards, imaginary: upwards


def median(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """As `np.nanmedian`, ten times quicker on small arrays and silent on empty ones."""
    ordered = np.sort(np.moveaxis(values, axis, -1)).reshape(-1, values.shape[axis])
    count, rows = np.isfinite(ordered).sum(axis=1), np.arange(len(ordered))
    middle = (ordered[rows, (count - 1) // 2] + ordered[rows, count // 2]) / 2
    return middle.reshape(values.shape[:axis] + values.shape[axis + 1 :])


def mean(values: np.ndarray, weights: np.ndarray | float = 1.0, axis: int = 0) -> np.ndarray:
    """The weighted mean of the values that are not NaN; NaN if there are none."""
    known = np.isfinite(values)
    weights = known * weights
    total = weights.sum(axis)
    return (np.where(known, values, 0) * weights).sum(axis) * (1 / np.where(total > 0, total, np.nan))


def body_rays(view: View, stances: Stances) -> np.ndarray:
    """(stances, frames, ankle to shoulder, side, 3) optical rays during the step that follows each strike."""
    rows, phase = stances.frames(view.clip)
    rays = view.rays(view.clip.points[:, _BODY])[rows]
    rays[~(phase >= 0)] = np.nan
    return rays


def distances(view: View, body: np.ndarray) -> tuple[np.ndarray, bool]:
    """How far ahead of the camera the body is at each stance, in body heights; and whether the trunk was seen."""
    way, rise = view.levelled(body)
    bones = np.abs(np.diff((way / view.ahead).imag + 1j * rise, axis=2))
    typical = median(bones, 1)[:, None]
    bones = mean(mean(bones, np.abs(bones - typical) <= 0.2 * typical, 1), axis=2)
    whole, legs = bones.sum(axis=1), bones[:, :2].sum(axis=1)
    trunk_seen = bool(np.isfinite(whole).any())
    size = whole / (LEG + TRUNK) if trunk_seen else legs / LEG
    known = np.flatnonzero(size > 1e-3)
    if not len(known):
        return np.full(len(size), np.nan), False
    return np.interp(np.arange(len(size)), known, 1 / size[known]), trunk_seen


def planted(view: View, stances: Stances, distance: np.ndarray, stature: float) -> Feet:
    """Average each foot while it lies flat. Its rough `distance` serves to take out the robot's own motion."""
    clip, (rows, phase) = view.clip, stances.frames(view.clip)
    where = rows[..., None], _FEET[stances.side][:, None]
    way, rise = view.levelled(view.rays(clip.points[where]))
    origins, turns, distance = view.origin[rows], view.turn[rows], distance[:, None, None]
    # Frames outside the flat phase count only if there is nothing else.
    flat = np.nan_to_num((np.minimum(phase - FLAT[0], FLAT[1] - phase) / 0.1 + 0.5).clip(1e-3, 1))
    origin, turn = mean(origins, flat, 1)[:, None], mean(turns, flat, 1)[:, None]
    way = way * turns[..., None] + (origins - origin)[..., None] / distance
    right = np.conj(-1j * view.ahead * turn)[..., None]
    image = ((way * right).real + 1j * rise) * (distance / stature)
    middle = (median(image.real, 1) + 1j * median(image.imag, 1))[:, None]
    weights = flat[..., None] * np.where(clip.state[where] == OBSERVED, 1, 0.2) * np.isfinite(image)
    weights = weights * np.where(np.abs(image - middle) < _STRAY, 1, 1e-4)
    image = image - mean(image, weights, 1)[:, None]
    time_s = (phase * stances.duration_s[:, None])[..., None] + 0 * weights
    time_s = time_s - mean(time_s, weights, 1)[:, None]
    frames = weights.sum(axis=1)
    enough = np.where(frames > 2.5, 1, np.nan)
    slide = mean(image * time_s, weights, 1) * (enough / (mean(time_s**2, weights, 1) + 1e-9))
    scatter = mean(image.real**2, weights, 1) * enough * frames / (frames - 1).clip(min=1)
    return Feet(origin, mean(way, weights, 1), mean(rise, weights, 1), frames, scatter, slide)
