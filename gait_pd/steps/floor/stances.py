"""What one camera sees while each foot of a run of steps is planted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gait_pd.items.keypoints import OBSERVED, Clip
from gait_pd.items.walk import Step
from gait_pd.skeleton import SIDES, pair
from gait_pd.steps.floor.rig import View
from gait_pd.steps.signal import mean, median

FOOT_HEIGHTS = np.array([0.015, 0.042])  # of a planted heel and ankle, in body heights
FLAT = 0.08, 0.7  # the part of the next step during which a foot stays put
LANDED_S = -0.02, 0.05  # about its strike, while a heel is over its print
_FEET = np.array([pair(part) for part in ("heel", "ankle", "heel")]).T
_STRAY = 0.05  # body heights; a foot point this far from its median is an error


@dataclass(frozen=True, eq=False)
class Stances:
    """The n + 1 heel strikes of n consecutive steps."""

    strike_s: np.ndarray
    duration_s: np.ndarray  # of the step that follows
    side: np.ndarray  # 0 left, 1 right
    steady: np.ndarray  # a steady step begins or ends here
    cruising: np.ndarray  # one does both
    fresh: np.ndarray  # steady, and not yet counted in the walk's pooled estimates

    @classmethod
    def of(cls, steps: Sequence[Step], counted_s: float) -> "Stances":
        strike_s = np.array([steps[0].start_s, *(step.heel_strike_s for step in steps)])
        duration_s = np.diff(strike_s).clip(0.15, 1.2)
        sides = [SIDES.index(step.side) for step in steps]
        used = [not step.excluded for step in steps]
        ends, begins = np.array([False, *used]), np.array([*used, False])
        steady, cruising = ends | begins, ends & begins
        durations = np.append(duration_s, duration_s[-1])
        side, fresh = np.array([1 - sides[0], *sides]), steady & (strike_s > counted_s)
        return cls(strike_s, durations, side, steady, cruising, fresh)

    def frames(self, clip: Clip) -> tuple[np.ndarray, np.ndarray]:
        """For each stance, its rows in the clip and their phases in the next step; NaN pads the phases."""
        first = np.searchsorted(clip.time_s, self.strike_s - 0.04)
        last = np.searchsorted(clip.time_s, self.strike_s + self.duration_s)
        rows = first[:, None] + np.arange(max((last - first).max(), 1))
        inside, rows = rows < last[:, None], rows.clip(max=len(clip) - 1)
        return rows, np.where(inside, (clip.time_s[rows] - self.strike_s[:, None]) / self.duration_s[:, None], np.nan)


@dataclass(frozen=True, eq=False)
class Feet:
    """Mean rays to each planted heel and ankle and to the heel as it lands, as in `View.levelled`: (stances, 3)."""

    origin: np.ndarray  # (stances, 1)
    bearing: np.ndarray  # (stances,) the tangent of the foot's angle from the camera's axis
    way: np.ndarray
    rise: np.ndarray
    # Of the planted heel and ankle alone:
    margin: np.ndarray  # (stances,) from the image's left or right edge, as a share of its width
    frames: np.ndarray  # how many clear frames each is worth
    scatter: np.ndarray  # the variance of one frame across the line of sight, in body heights squared
    slide: np.ndarray  # rightwards, in body heights a second

    @property
    def has_heels(self) -> bool:
        return bool(np.isfinite(self.way[:, 0]).any())


def planted(view: View, stances: Stances, distance: np.ndarray, stature: float) -> Feet:
    """Average each foot while it lies flat. Its rough `distance` serves to take out the robot's own motion."""
    clip, (rows, phase) = view.clip, stances.frames(view.clip)
    where = rows[..., None], _FEET[stances.side][:, None]
    way, rise = view.levelled(view.rays(clip.points[where]))
    origins, turns, distance = view.origin[rows], view.turn[rows], distance[:, None, None]
    # Frames outside the flat phase count only if there is nothing else.
    flat = np.nan_to_num((np.minimum(phase - FLAT[0], FLAT[1] - phase) / 0.1 + 0.5).clip(1e-3, 1))
    origin, turn = mean(origins, flat, 1)[:, None], mean(turns, flat, 1)[:, None]
    way = way * turns[..., None] + (origins - origin)[..., None] * (1 / distance)
    right = np.conj(-1j * view.ahead * turn)[..., None]
    image = ((way * right).real + 1j * rise) * (distance / stature)
    middle = (median(image.real, 1) + 1j * median(image.imag, 1))[:, None]
    time_s = phase * stances.duration_s[:, None]
    landed = np.nan_to_num((np.minimum(time_s - LANDED_S[0], LANDED_S[1] - time_s) / 0.03 + 0.5).clip(0, 1))
    weights = (
        np.stack([flat, flat, landed], axis=-1) * np.where(clip.state[where] == OBSERVED, 1, 0.2) * np.isfinite(image)
    )
    weights = weights * np.where(np.abs(image - middle) < _STRAY, 1, 1e-4)
    image = image - mean(image, weights, 1)[:, None]
    time_s = time_s[..., None] + 0 * weights
    time_s = time_s - mean(time_s, weights, 1)[:, None]
    frames = weights.sum(axis=1)
    enough = np.where(frames > 2.5, 1, np.nan)
    slide = mean(image.real * time_s, weights, 1) * (enough / (mean(time_s**2, weights, 1) + 1e-9))
    scatter = mean(image.real**2, weights, 1) * enough * frames / (frames - 1).clip(min=1)
    way = mean(way, weights, 1)
    margin = 0.5 - np.abs(mean(mean(clip.points[where][..., 0], weights, 1), axis=1) / clip.image_width - 0.5)
    return Feet(
        origin,
        mean((way * right[:, 0]).real[:, :2], axis=1),
        way,
        mean(rise, weights, 1),
        margin,
        frames[:, :2],
        scatter[:, :2],
        slide[:, :2],
    )
