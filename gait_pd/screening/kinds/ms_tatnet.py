"""MS-TATNet's input: the skeleton through one turn or sit-to-stand.

The paper feeds image coordinates from clips that raters cut. Here the episode finder cuts them, as it must live,
and each frame is centred on the hips and scaled by the trunk, because place and size in the image tell REMAP's
people apart without saying anything of how they move. Only joints that every pose back end gives are used.
"""

from dataclasses import dataclass

import numpy as np

from gait_pd.items.keypoints import Clip
from gait_pd.items.walk import Episode
from gait_pd.parameters import Settings, parameter
from gait_pd.screening.history import History, Sample
from gait_pd.skeleton import pair
from gait_pd.steps.episodes.finder import SIT_TO_STAND, TURN
from gait_pd.steps.signal import resample

UNITS = (TURN, SIT_TO_STAND)
PARTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
FRAMES, RATE_HZ = 64, 15.0
_MARGIN_S = 0.2


@dataclass(frozen=True)
class Options(Settings):
    epochs: int = parameter(10, "Passes over the training episodes.", limits=(1, 1000))
    members: int = parameter(1, "Networks that are averaged.", limits=(1, 10))


def samples(history: History, options: Options) -> list[Sample]:
    return [one for episode in history.segment.episodes for one in episode_samples(history.lateral, episode)]


def episode_samples(clip: Clip, episode: Episode) -> list[Sample]:
    """The episode's sample, if it is of a kind that the model takes and the trunk is seen.

    `points` is (FRAMES, parts, sides, 2) at `RATE_HZ`, NaN after the episode and for a joint that is never seen.
    An episode too long for that is played faster.
    """
    start_s, end_s = episode.start_s - _MARGIN_S, episode.end_s + _MARGIN_S
    near = clip.between(start_s, end_s)
    if episode.kind not in UNITS or len(near) < 2:
        return []
    at_s = np.linspace(start_s, end_s, min(FRAMES, round((end_s - start_s) * RATE_HZ) + 1))
    joints = near.points[:, np.array([pair(part) for part in PARTS]), :2]
    moving = np.mean([resample(near.time_s, joints, at_s + lag / RATE_HZ) for lag in (-0.5, 0, 0.5)], axis=0)
    shoulders, hips = (moving[:, PARTS.index(part)].mean(axis=1) for part in ("shoulder", "hip"))
    trunk = np.percentile(np.linalg.norm(shoulders - hips, axis=-1), 75)
    if not trunk > 0:
        return []
    points = np.full((FRAMES, *moving.shape[1:]), np.nan, np.float32)
    points[: len(at_s)] = ((moving - hips[:, None, None]) / trunk).clip(-4, 4)
    inputs = {"points": points, "is_turn": np.array(episode.kind == TURN, np.float32)}
    return [Sample(episode.kind, episode.start_s, episode.end_s, inputs)]
