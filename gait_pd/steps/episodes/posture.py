"""The few signals that episodes are found in: which way the body faces, and how high it stands."""

from typing import NamedTuple

import numpy as np

from gait_pd.items.keypoints import Clip
from gait_pd.skeleton import INDEX, pair
from gait_pd.steps.signal import mean, resample

RATE_HZ = 15.0
_PARTS = ("shoulder", "hip", "knee", "ankle", "heel", "toe", "elbow", "wrist")
_ROWS = np.array([*map(pair, _PARTS), [INDEX["nose"]] * 2])
_BREADTH = 1.1  # of shoulders plus hips seen from the front, in trunk lengths
_CUT, _CLEAR = 0.2, 0.7  # trunk lengths from the image's side
_FOCAL = 0.8  # of a usual lens, in image widths
# How far ahead the nose, the toes, the knees and the wrists are in a side view, in trunk lengths, and their weights.
_AHEAD = np.array([0.25, 0.3, 0.08, 0.1])
_WEIGHTS = np.array([1.0, 2.0, 0.6, 0.4])


class Posture(NamedTuple):
    """Signals at `RATE_HZ`. Positions and lengths are in pixels, with y up."""

    facing: np.ndarray  # 1 towards the camera, -1 away from it
    rightwards: np.ndarray  # 1 facing right in the image, -1 left
    bearing_rad: np.ndarray  # of the line of sight, to the right of the optical axis
    shoulder_x: np.ndarray
    shoulder_y: np.ndarray
    hip_x: np.ndarray
    hip_y: np.ndarray
    ankle_x: np.ndarray
    ankle_y: np.ndarray
    lap: np.ndarray  # how far the knees are to one side of the hips
    trunk: np.ndarray
    shank: np.ndarray
    breadth: np.ndarray  # of shoulders plus hips
    room: np.ndarray  # from the hips to the nearer side of the image
    flicker: np.ndarray  # how far the shoulders jump up and down from frame to frame

    def at(self, samples: int | slice) -> "Posture":
        return Posture(*(signal[samples] for signal in self))

    def in_full_view(self, *samples: int) -> bool:
        """False for a body at the image's side that has come in, or will go out, within a second."""
        staying = range(round(RATE_HZ), len(self.room) - round(RATE_HZ))
        return all(sample in staying or self.room[sample] > _CLEAR * self.trunk[sample] for sample in samples)


SIGNALS = len(Posture._fields) - 1


def frame_signals(clip: Clip) -> np.ndarray:
    """(frames, SIGNALS) in the order of `Posture`, NaN where a signal's joints are missing.

    A frame is all NaN without a trunk, or with a body cut by the image's side, where pose networks make joints up.
    """
    points = clip.points[:, _ROWS].astype(float)
    joints = points[..., 0] - 1j * points[..., 1]
    shoulder, hip, knee, ankle, heel, toe, elbow, wrist, _ = joints.transpose(1, 0, 2)
    top, pelvis, knees, feet, *_, nose = mean(joints, axis=-1).T
    trunk = np.abs(top - pelvis)
    room = np.minimum(pelvis.real, clip.image_width - pelvis.real)
    trunk[~(trunk > 0) | (room < _CUT * trunk)] = np.nan
    limbs = mean(np.stack([toe - heel, knee - (hip + ankle) / 2, (shoulder + wrist) / 2 - elbow], axis=1), axis=-1)
    ahead = (np.column_stack([nose - top, limbs]).real / trunk[:, None] / _AHEAD).clip(-1.3, 1.3)
    across = shoulder[:, 0] - shoulder[:, 1] + hip[:, 0] - hip[:, 1]
    bearing = np.arctan2(pelvis.real - clip.image_width / 2, _FOCAL * max(clip.image_width, clip.image_height))
    heading = across.real / (_BREADTH * trunk), mean(ahead, _WEIGHTS, -1), bearing
    places = top.real, top.imag, pelvis.real, pelvis.imag, feet.real, feet.imag
    lengths = np.abs((knees - pelvis).real), trunk, mean(np.abs(knee - ankle), axis=-1), np.abs(across), room
    signals = np.stack([*heading, *places, *lengths], axis=1)
    signals[np.isnan(trunk)] = np.nan
    return signals


def on_grid(time_s: np.ndarray, signals: np.ndarray) -> tuple[np.ndarray, Posture]:
    """Times at `RATE_HZ` and the signals at them, without glitches shorter than a sixth of a second."""
    fine_s = np.arange(np.ceil(time_s[0] * RATE_HZ - 1e-6) * 2, time_s[-1] * RATE_HZ * 2 + 1e-6) / (2 * RATE_HZ)
    fine = resample(time_s, signals, fine_s.clip(time_s[0], time_s[-1]), max_gap_s=1.0)
    around = (np.arange(0, len(fine_s), 2)[:, None] + np.arange(-5, 6)).clip(0, len(fine_s) - 1)
    middle = np.sort(np.ascontiguousarray(fine.T).take(around, axis=1))[..., 4:7].mean(axis=-1)
    height = fine[:, Posture._fields.index("shoulder_y")][around]
    return fine_s[::2], Posture._make([*middle, np.abs(np.diff(height, 2)).mean(axis=-1)])


def held(signal: np.ndarray) -> np.ndarray:
    """The signal with its gaps bridged; zero if none of it is known."""
    known = np.flatnonzero(np.isfinite(signal))
    return np.interp(np.arange(len(signal)), known, signal[known]) if len(known) else np.zeros(len(signal))


def smoothed(signal: np.ndarray, sigma_s: float) -> np.ndarray:
    """Gaussian smoothing, with the ends held."""
    reach = round(2.5 * sigma_s * RATE_HZ)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / (sigma_s * RATE_HZ)) ** 2)
    return np.convolve(signal.take(np.arange(-reach, len(signal) + reach), mode="clip"), kernel / kernel.sum(), "valid")


def bursts(rate: np.ndarray, floor: float, total: float, pause_s: float) -> list[tuple[int, int]]:
    """First and last samples of the stretches in which a signal climbs by `total` at more than `floor` a second.

    `rate` holds the signal's slopes between samples. A stretch goes on across a pause up to `pause_s` long.
    """
    moving = np.flatnonzero(rate > floor)
    if rate[moving].sum() < total * RATE_HZ:
        return []
    breaks = np.flatnonzero(np.diff(moving) > 1 + pause_s * RATE_HZ)
    spans = zip(moving[np.r_[0, breaks + 1]], moving[np.r_[breaks, -1]] + 1, strict=True)
    return [(int(first), int(last)) for first, last in spans if np.nansum(rate[first:last]) >= total * RATE_HZ]


def passing(signal: np.ndarray, shares: tuple[float, ...]) -> np.ndarray:
    """The samples, with fractions, at which a climbing signal has made these shares of its whole climb."""
    climb = np.maximum.accumulate(signal) + np.minimum.accumulate(signal[::-1])[::-1]
    return np.interp(climb[0] + np.array(shares) * (climb[-1] - climb[0]), climb, np.arange(len(signal)))
