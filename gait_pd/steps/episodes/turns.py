"""Turns: stretches in which the body's heading keeps changing one way."""

from collections.abc import Iterator

import numpy as np

from gait_pd.steps.episodes.posture import RATE_HZ, Posture, bursts, passing, smoothed

MIN_ANGLE_DEG = 60.0
_MIN_RATE_DEGPS = 14.0
_PAUSE_S = 0.6
_MARGIN_S, _MARGIN_SHARE = 0.25, 0.05


def heading_deg(posture: Posture) -> np.ndarray:
    """The body's heading, unwrapped, with the change of viewpoint across the image taken out."""
    heading = smoothed(np.nan_to_num(posture.facing + 1j * posture.rightwards), 0.1)
    return np.degrees(np.unwrap(np.angle(heading)) - np.nan_to_num(posture.bearing_rad))


def find_turns(posture: Posture) -> Iterator[tuple[float, float, float]]:
    """Start and end, in seconds from the first sample, and the angle in degrees of each turn."""
    heading = heading_deg(posture)
    rate = np.diff(smoothed(heading, 0.3)) * RATE_HZ
    for way in (1, -1):
        for first, last in bursts(way * rate, _MIN_RATE_DEGPS, MIN_ANGLE_DEG, _PAUSE_S):
            turning = way * heading[first : last + 1]
            start_s, end_s = (first + passing(turning, (0.08, 0.92))) / RATE_HZ
            margin_s = _MARGIN_S + _MARGIN_SHARE * (end_s - start_s)
            yield start_s - margin_s, end_s + margin_s, turning[-1] - turning[0]
