"""Sit-to-stands: hips and shoulders rise over feet that stay put. Played backwards, a stand-to-sit is one too.

Lengths are in sizes, a size being the height of the shoulders above the ankles when standing.
"""

from collections.abc import Iterator

import numpy as np

from gait_pd.steps.episodes.posture import RATE_HZ, Posture, bursts, held, passing, smoothed

_SIZE_TRUNKS = 2.6
_MIN_LIFT, _MIN_LIFT_RATE, _MIN_LEAN_RATE = 0.08, 0.03, 0.08
_PAUSE_S = 0.4
_MOST_LIFT = 0.22
_LULL_SHARE, _DRIFT_SHARE = 0.4, 0.12  # of the fastest lift
_LEAN_S = 0.7, 1.8  # before the lift: the usual lean, which a frontal view hides, and the longest
_STRAIGHTEN_S = 0.35  # after the lift; with the lean, this brings durations level with those of REMAP's raters
_SETTLE_S = 0.15


def find_rises(posture: Posture) -> Iterator[tuple[float, float]]:
    """Start and end of each sit-to-stand, in seconds from the first sample: from leaning forwards to upright."""
    for lift_s, lifted_s, size in _lifts(posture):
        shoulders = smoothed(posture.shoulder_x + 1j * posture.shoulder_y, 0.15)
        before = shoulders[: max(round((lift_s - _LEAN_S[0] / 2) * RATE_HZ), 0) + 1]
        still = np.abs(np.diff(before)) * RATE_HZ < _MIN_LEAN_RATE * size
        lean_s = (np.flatnonzero(still).max(initial=-1) + 1) / RATE_HZ
        yield lift_s - np.clip(lift_s - lean_s, *_LEAN_S), lifted_s + _STRAIGHTEN_S


def find_sits(posture: Posture) -> Iterator[tuple[float, float]]:
    """Start and end of each stand-to-sit: from upright to the hips' coming to rest, where a stopwatch is stopped."""
    last_s = (len(posture.trunk) - 1) / RATE_HZ
    for lift_s, lifted_s, _ in _lifts(posture.at(slice(None, None, -1))):
        yield last_s - lifted_s - _SETTLE_S, last_s - lift_s + _SETTLE_S


def _lifts(posture: Posture) -> Iterator[tuple[float, float, float]]:
    """When the body starts and stops rising from a seat, and its size in pixels."""
    body = smoothed((posture.hip_y + posture.shoulder_y) / 2, 0.15)
    climb = np.diff(body)
    lift = np.fmin(climb, climb - np.diff(smoothed(posture.ankle_y, 0.15))) / (_SIZE_TRUNKS * posture.trunk[1:])
    for first, last in bursts(lift * RATE_HZ, _MIN_LIFT_RATE, _MIN_LIFT, _PAUSE_S):
        # Walking off can go on raising the body in the image, so a lull after most of a rise ends it.
        rising = held(lift[first:last])
        lull = (rising.cumsum() > _MOST_LIFT) & (rising < _LULL_SHARE * np.maximum.accumulate(rising))
        if lull.any():
            last = min(last, first + int(lull.argmax()) + 3)
        high = posture.at(last)
        size = np.fmax(_SIZE_TRUNKS * high.trunk, high.shoulder_y - high.ankle_y)
        if _stands_up(posture.at(first), high, size) and _from_a_seat(posture, first, last, size):
            brisk = (rising[: last - first] - _DRIFT_SHARE * rising[: last - first].max()).clip(min=0)
            lift_s, lifted_s = (first + passing(np.r_[0, brisk.cumsum()], (0.02, 0.97))) / RATE_HZ
            yield lift_s, lifted_s, size


def _stands_up(low: Posture, high: Posture, size: float) -> bool:
    """Whether the body unfolds, rather than straightens from a stoop or comes nearer or goes farther."""
    shoulders, hips, feet = high.shoulder_y - low.shoulder_y, high.hip_y - low.hip_y, high.ankle_y - low.ankle_y
    if np.isnan(feet):
        return bool(shoulders > 0.2 * size and hips > 0.08 * size and high.trunk > 0.95 * low.trunk)
    with np.errstate(divide="ignore", invalid="ignore"):
        zoom = np.fmin(high.breadth / low.breadth, high.shank / low.shank)
    zoomed = zoom > 1.35 or high.hip_y - high.ankle_y < 1.1 * zoom * (low.hip_y - low.ankle_y)
    return bool(shoulders > 0.12 * size and hips > 0.02 * size and hips - feet > 0.08 * size and not zoomed)


def _from_a_seat(posture: Posture, first: int, last: int, size: float) -> bool:
    """Tells a seat from a pose network's collapsed skeleton. A sign that cannot be seen does not object."""
    earlier, before, low, high = (posture.at(max(sample, 0)) for sample in (first - 18, first - 6, first, last))
    thighs_hang = low.lap < 0.35 * size * (0.7 - abs(low.facing))
    travel = np.minimum(abs(earlier.hip_x - low.hip_x), abs(earlier.ankle_x - low.ankle_x))
    walking = max(travel, abs(before.ankle_x - low.ankle_x)) > 0.15 * size
    feet_leap = abs(high.ankle_x - low.ankle_x) > 0.6 * size
    flickers = posture.flicker[max(first - 8, 0) : last + 8].mean() > 0.08 * (high.shoulder_y - low.shoulder_y)
    return posture.in_full_view(first, last) and not (thighs_hang or walking or feet_leap or flickers)
