"""CMSA-Net's standardisation of a gait cycle (section 3.2.3 of its paper)."""

from collections.abc import Sequence

import numpy as np

from gait_pd.items.keypoints import Clip
from gait_pd.skeleton import COCO, INDEX
from gait_pd.steps.signal import resample

CYCLE_FRAMES = 50


def standardise(
    clip: Clip, start_s: float, end_s: float, joints: Sequence[str] = COCO, frames: int = CYCLE_FRAMES
) -> np.ndarray:
    """A cycle as (frames, joints, 2): x has a mean of 0, y runs from 0 to 1 downwards, and the aspect ratio is kept.

    A joint that is never seen during the cycle is NaN. The paper trims long cycles and interpolates short ones;
    here every cycle is interpolated from its stamps, so that the frame rate does not matter. The paper's last
    step, a z-score over the training set, belongs to the model.
    """
    near = clip.between(start_s - 0.2, end_s + 0.2)
    points = near.points[:, [INDEX[name] for name in joints], :2]
    if not np.isfinite(points).any():
        return np.full((frames, len(joints), 2), np.nan, np.float32)
    cycle = resample(near.time_s, points, np.linspace(start_s, end_s, frames))
    top, bottom = np.nanmin(cycle[..., 1]), np.nanmax(cycle[..., 1])
    return ((cycle - (np.nanmean(cycle[..., 0]), top)) / max(bottom - top, 1e-6)).astype(np.float32)
