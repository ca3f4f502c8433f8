"""Telling people apart by the colours of their clothes. Nothing is kept of the face."""

import cv2
import numpy as np

from gait_pd.pose.backend import Pose
from gait_pd.pose.body import ANKLES, HIPS, KNEES, SHOULDERS

_ALONG = np.linspace(0.15, 0.85, 8)[:, None, None, None]
_ACROSS = np.array([[-0.012, 0], [0, 0], [0.012, 0]]).reshape(3, 1, 1, 1, 2)  # in crop sizes
_LAB_WEIGHTS = np.array([0.5, 1.0, 1.0])  # light changes lightness more than it changes colour


def colours(pose: Pose, width: int, height: int) -> np.ndarray:
    """The median weighted CIELAB colour of the trunk, the thighs and the shanks, as (3, 3). NaN for an unseen part."""
    joints = pose.points[[SHOULDERS, HIPS, KNEES, ANKLES]]
    seen = ((joints[..., :2] >= 0) & (joints[..., :2] < (width, height))).all(axis=2) & (joints[..., 2] > 0.3)
    ends = pose.crop.from_image(joints[..., :2])
    ends[:2] = (ends[:2] + ends[:2].mean(axis=1, keepdims=True)) / 2  # the trunk's middle, not its outline
    samples = ends[:-1] + _ALONG * (ends[1:] - ends[:-1]) + _ACROSS
    size = len(pose.picture)
    x, y = (samples * size).astype(int).clip(0, size - 1).transpose(4, 2, 0, 1, 3).reshape(2, 3, -1)
    lab = cv2.cvtColor(pose.picture[y, x], cv2.COLOR_RGB2Lab) * (100 / 255, 1, 1)
    median = np.sort(lab, axis=1)[:, lab.shape[1] // 2] * _LAB_WEIGHTS
    median[~(seen[:-1] & seen[1:]).any(axis=1)] = np.nan
    return median


def difference(one: np.ndarray, other: np.ndarray) -> float:
    """The root mean square colour difference of the parts that both show; infinite if there are none."""
    squares = ((one - other) ** 2).sum(axis=1)
    squares = squares[np.isfinite(squares)]
    return float(np.sqrt(squares.mean())) if len(squares) else np.inf


def blended(old: np.ndarray, new: np.ndarray, weight: float) -> np.ndarray:
    mixed = old + weight * (new - old)
    return np.where(np.isnan(mixed), np.fmax(old, new), mixed)
