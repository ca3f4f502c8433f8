"""Sit-to-stands: hips and shoulders rise over feet that stay put. Played backwards, a stand-to-sit is one too."""

from collections.abc import Iterator

import numpy as np

from gait_pd.steps.episodes.posture import RATE_HZ, Posture, bursts, passing, smoothed

_MIN_LIFT = 0.09
_MIN_RATE = 0.03


def find_rises(posture: Posture) -> Iterator[tuple[float, float]]:
    """Start and end of each sit-to-stand, in seconds from the first sample."""
    size = np.maximum(posture.hip_y - posture.ankle_y, 0) + posture.trunk
    body = smoothed((posture.hip_y + posture.shoulder_y) / 2, 0.15)
    lift = np.minimum(np.diff(body), np.diff(body - smoothed(posture.ankle_y, 0.15))) / size[1:]
    for first, last in bursts(lift * RATE_HZ, _MIN_RATE, _MIN_LIFT, 0.4):
        if _is_rise(posture, first, last):
            low, high = first + passing(body[first : last + 1], (0.05, 0.95))
            yield low / RATE_HZ - 0.5, high / RATE_HZ + 0.1


def _is_rise(posture: Posture, first: int, last: int) -> bool:
    before, after = (Posture(*(signal[at] for signal in posture)) for at in (first, last))
    height, leg = after.shoulder_y - after.ankle_y, after.hip_y - after.ankle_y
    hips = min(after.hip_y - before.hip_y, leg - (before.hip_y - before.ankle_y))
    return bool(hips > 0.16 * leg and after.shoulder_y - before.shoulder_y > 0.15 * height)
