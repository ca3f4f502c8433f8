"""Gait cycles, and CMSA-Net's way of cutting and standardising them (sections 3.2.2 and 3.2.3 of its paper)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gait_pd.items.keypoints import Clip
from gait_pd.items.walk import Cycle
from gait_pd.skeleton import COCO, INDEX, SIDES
from gait_pd.steps.angles import Angles
from gait_pd.steps.body import ANKLE, RATE_HZ, Body
from gait_pd.steps.signal import resample

CYCLE_FRAMES = 50


def cycle_of(angles: Angles, side: str, start_s: float, end_s: float, direction: int) -> Cycle:
    curves = angles.over(angles.hip[:, SIDES.index(side)], start_s, end_s), angles.knee_over(side, start_s, end_s)
    return Cycle(0, side, start_s, end_s, direction, *(curve.astype(np.float32) for curve in curves))


def cmsa_net_landings(body: Body, side: int) -> np.ndarray:
    """When a foot lands, by the paper: the minima of its height after a Savitzky-Golay filter.

    The paper gives no window, separation or prominence. Ours are in seconds and body heights, so that they
    hold at any frame rate and distance.
    """
    from scipy.signal import find_peaks, savgol_filter  # slow to import, and not needed by default

    height = body.points[:, ANKLE, side].imag
    if np.isfinite(height).sum() < RATE_HZ // 2:
        return np.empty(0)
    height = savgol_filter(resample(body.time_s, height, body.time_s), 11, 3) / np.nanmedian(body.stature_px)
    return body.time_s[find_peaks(-height, distance=0.6 * RATE_HZ, prominence=0.01)[0]]


def cmsa_net_cycles(body: Body, angles: Angles) -> list[Cycle]:
    """The paper's "single steps": from a right landing, through one whole right swing and then one left swing.

    That is a stride and a half. The angle curves are those of the right stride within it.
    """
    left_s, cycles = cmsa_net_landings(body, 0), []
    for start_s, middle_s in pairwise(cmsa_net_landings(body, 1).tolist()):
        ends_s = left_s[(left_s > middle_s) & (left_s < 2 * middle_s - start_s)]
        if len(ends_s) and middle_s - start_s < 3:
            stride = cycle_of(angles, "right", start_s, middle_s, int(body.facing[body.row(middle_s)]))
            cycles.append(replace(stride, end_s=float(ends_s[0])))
    return cycles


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
