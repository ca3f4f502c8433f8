"""Turns: stretches in which the body's heading keeps changing one way."""

from collections.abc import Iterator

import numpy as np

from gait_pd.steps.episodes.posture import RATE_HZ, Posture, bursts, held, passing, smoothed

_MIN_ANGLE_DEG, _MIN_DURATION_S = 60.0, 0.75
_RATES_DEGPS = 10.0, 250.0  # the slowest that counts as turning, and the fastest that a whole turn can be
_MAX_FLICKER = 0.1  # trunk lengths
_PAUSE_S = 0.6
_MARGIN_S = 0.14  # brings durations level with those of REMAP's raters


def heading_deg(posture: Posture) -> np.ndarray:
    """The body's heading, unwrapped, with the change of viewpoint across the image taken out."""
    heading = smoothed(held(posture.facing) + 1j * held(posture.rightwards), 0.1)
    return np.degrees(np.unwrap(np.angle(heading)) - held(posture.bearing_rad))


def find_turns(posture: Posture) -> Iterator[tuple[float, float, float]]:
    """Start and end, in seconds from the first sample, and the angle in degrees of each turn."""
    heading = heading_deg(posture)
    rate = np.diff(smoothed(heading, 0.3)) * RATE_HZ
    for way in (1, -1):
        for first, last in bursts(way * rate, _RATES_DEGPS[0], _MIN_ANGLE_DEG, _PAUSE_S):
            turning, during = way * heading[first : last + 1], posture.at(slice(first, last + 1))
            start_s, end_s = (first + passing(turning, (0.05, 0.95))) / RATE_HZ + (-_MARGIN_S, _MARGIN_S)
            angle_deg = turning[-1] - turning[0]
            whole = start_s > -_MARGIN_S / 2 and end_s < (len(heading) - 1) / RATE_HZ + _MARGIN_S / 2
            steady = held(during.flicker / during.trunk).mean() < _MAX_FLICKER
            if (
                whole
                and steady
                and posture.in_full_view(first, last)
                and end_s - start_s > max(_MIN_DURATION_S, angle_deg / _RATES_DEGPS[1])
            ):
                yield start_s, end_s, angle_deg
