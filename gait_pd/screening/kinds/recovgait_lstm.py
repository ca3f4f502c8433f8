"""The inputs of RecovGait's LSTM classifier: 50 frames of the COCO joints, with zeros for what is missing.

Departures from sections 3.2 and 4.2 of the paper, each of which keeps something other than gait from the network:

- The frames are taken at 30 a second and end at a heel strike, one sample for each gait cycle.
- Points are in statures from the middle of the body's path, mirrored to walk rightwards, and not in pixels.
- The head is blank unless asked for, since some cohorts mask it.
"""

from dataclasses import dataclass

import numpy as np

from gait_pd.items.keypoints import Clip
from gait_pd.parameters import Settings, parameter
from gait_pd.recovery.gaps import PARTS
from gait_pd.recovery.geometry import as_complex, as_pairs, pelvis, stature_px
from gait_pd.screening.history import History, Sample
from gait_pd.skeleton import COCO, INDEX, MIRROR
from gait_pd.steps.signal import resample

FRAMES, FRAME_S = 50, 1 / 30
SPAN_S = (FRAMES - 1) * FRAME_S
_MAX_STEP_S = 0.15  # between two sightings that may be joined


@dataclass(frozen=True)
class Options(Settings):
    head: bool = parameter(False, "Show the network the nose, eyes and ears, as the paper does.")
    epochs: int = parameter(50, "Epochs, of which the best on held-out people is kept.", limits=(1, 100_000))
    rate: float = parameter(0.0003, "Adam's learning rate.", limits=(1e-6, 0.1))


def samples(history: History, options: Options) -> list[Sample]:
    """One for each new cycle that follows enough walking in the same direction."""
    found = []
    for cycle in history.segment.cycles:
        start_s = cycle.end_s - SPAN_S
        steps = [step for step in history.steps if start_s < step.heel_strike_s <= cycle.end_s]
        if steps and steps[0].start_s <= start_s and all(step.direction == cycle.direction for step in steps):
            pose = pose_of(history.lateral, cycle.end_s, cycle.direction, options)
            if pose is not None:
                found.append(Sample("cycle", start_s, cycle.end_s, {"pose": pose}))
    return found


def pose_of(clip: Clip, end_s: float, direction: int, options: Options) -> np.ndarray | None:
    """(FRAMES, joints, 2) up to `end_s`, or None if no body is seen then."""
    near = clip.between(end_s - SPAN_S - _MAX_STEP_S, end_s + _MAX_STEP_S)
    if len(near) < 2:
        return None
    xy = as_complex(near.points)
    origin, size = pelvis(near.time_s, xy).mean(), np.median(stature_px(near.time_s, xy))
    if not np.isfinite(origin * size):
        return None
    body = (xy - origin) * (1 / size)
    if direction < 0:
        body = -body[:, MIRROR].conj()
    joints = [INDEX[name] for name in COCO if options.head or INDEX[name] not in PARTS["head"]]
    at_s = end_s - FRAME_S * np.arange(FRAMES)[::-1]
    return np.nan_to_num(resample(near.time_s, as_pairs(body[:, joints]), at_s, _MAX_STEP_S)).astype(np.float32)
