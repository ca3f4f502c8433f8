"""Heel strikes and toe-offs, timed between frames by a small temporal convolutional network.

The network sees one leg, with the other as context, for a second on either side. At each sample it gives,
for each kind of event, how near one is, the time to it, and the deviation of that time.
"""

from dataclasses import dataclass
from math import hypot

import numpy as np

from gait_pd.runtime import Network
from gait_pd.steps.body import ANKLE, HEEL, KNEE, RATE_HZ, SHOULDER, TOE, Body
from gait_pd.steps.signal import mean, smooth

STRIKE, TOE_OFF = 0, 1
CHANNELS = 23
REACH_S = 0.9  # how far the network looks ahead and behind
NEARNESS_WIDTH = 1.5  # samples; nearness is a Gaussian bump of this width and height 1
_APART = 8  # samples within which one foot cannot have two events of a kind
# Most of the deviation that the network states is shared by a person's steps, and it understates the noise of real
# video, which shows better in how far neighbouring samples disagree. These shares fit the errors on unseen people.
_STATED_SHARE, _SPREAD_SHARE = 0.5, 2.5


@dataclass(frozen=True, order=True)
class Event:
    time_s: float
    kind: int
    side: int
    sd_s: float  # of the noise that differs from step to step
    probability: float


def features(body: Body) -> np.ndarray:
    """The network's input, (side, channels, frames). Both legs are described alike, so mirroring only swaps them."""
    pelvis = smooth(body.pelvis, 1)
    knee, ankle, heel, toe = (body.points[:, part] for part in (KNEE, ANKLE, HEEL, TOE))
    places = np.stack([knee - pelvis[:, None], ankle - pelvis[:, None], heel - ankle, toe - ankle], axis=-1)
    places = (body.forwards(places) - np.array([-0.24j, -0.47j, -0.03 - 0.03j, 0.08 - 0.03j])) * (10, 10, 25, 25)
    moving = np.stack([knee, ankle, heel, toe, np.c_[pelvis, pelvis]], axis=-1)
    speeds = body.forwards(np.gradient(moving, axis=0)) * RATE_HZ
    trunk = body.forwards(mean(body.points[:, SHOULDER], axis=1) - pelvis).real
    channels = [
        places.real.clip(-6, 6),
        places.imag.clip(-6, 6),
        np.arcsinh(3 * speeds.real),  # near linear for shuffling, and compressed for striding
        np.arcsinh(4 * speeds.imag),
        ~np.isfinite(speeds[..., :4]),
        5 * np.c_[trunk, trunk][..., None],
    ]
    return np.nan_to_num(np.concatenate(channels, axis=-1, dtype=np.float32)).transpose(1, 2, 0)


def find_events(network: Network, body: Body) -> list[Event]:
    """Every likely event, in time order."""
    output = network(legs=features(body)[None])["events"][0]  # (side, kind, 3, frames)
    nearness = np.exp(-np.logaddexp(0, -output[:, :, 0]))
    seen = np.isfinite(body.points[:, ANKLE:]).any(axis=1)
    least_sd_s = _jitter_limit(body)
    events = []
    for side, kind in np.ndindex(2, 2):
        near, (_, offset, log_sd) = nearness[side, kind], output[side, kind]
        left = near * seen[:, side]
        while left[peak := int(left.argmax())] > 0.12:
            left[max(peak - _APART, 0) : peak + _APART + 1] = 0
            if not (0 < peak < len(near) - 1 and seen[[peak - 1, peak + 1], side].all()):
                continue  # it may have happened out of view
            rows = np.arange(max(peak - 2, 0), min(peak + 3, len(near)))
            weights = near[rows] / near[rows].sum()
            votes_s = body.time_s[rows] + offset[rows] / RATE_HZ
            sd_s = hypot(_STATED_SHARE * np.exp(weights @ log_sd[rows]) / RATE_HZ, _SPREAD_SHARE * votes_s.std())
            mass = near[max(peak - 5, 0) : peak + 6].sum() / (NEARNESS_WIDTH * np.sqrt(2 * np.pi))
            events.append(Event(float(weights @ votes_s), kind, side, max(sd_s, least_sd_s), float(mass)))
    return sorted(events)


def _jitter_limit(body: Body) -> float:
    """No event is timed much better than a swinging foot takes to cross the keypoints' jitter."""
    feet = body.points[:, ANKLE:].real
    # The fourth difference holds the jitter, whose deviation is a third of its median size, and little of the motion.
    rough_px, moves_px = abs(np.diff(feet, 4, axis=0)), abs(feet[3:] - feet[:-3])
    rough_px, moves_px = np.sort(rough_px[rough_px >= 0]), np.sort(moves_px[moves_px >= 0])
    if not len(rough_px) or not (speed_px := moves_px[len(moves_px) * 19 // 20] * RATE_HZ / 3):
        return 0.0
    return min(float(0.4 * rough_px[len(rough_px) // 2] / speed_px), 0.015)
