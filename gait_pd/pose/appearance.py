"""Telling people apart by the colours of their clothes. Nothing is kept of the face."""

import cv2
import numpy as np

from gait_pd.pose.backend import Pose
from gait_pd.pose.body import CHAIN

# Samples lie along the trunk, the thighs and the shanks, and a little to each side of them (in crop sizes).
_ALONG = np.linspace(0.1, 0.9, 12).reshape(-1, 1, 1, 1)
_ACROSS = np.linspace(-1, 1, 4).reshape(-1, 1, 1, 1, 1) * np.array([0.024, 0.012, 0.006]).reshape(-1, 1, 1) * (1, 0)
_STRAY = 0.7  # above any difference that one shank shows in the demo clip, in sun and shade


def _soft_bins(values: np.ndarray, centres: np.ndarray, spread: float) -> np.ndarray:
    weights = np.exp(-0.5 * ((values[:, None] - centres) / spread) ** 2) + 1e-6  # denormal numbers are slow
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


# Each 8-bit CIELAB value's share in each bin. Lightness has wide bins, because light changes it most.
_LIGHTNESS = _soft_bins(np.arange(256), np.linspace(0, 255, 6), 34)
_CHROMA = _soft_bins(40 * np.tanh(np.arange(-128, 128) / 40), np.linspace(-36, 36, 13), 4)


def histograms(pose: Pose, width: int, height: int) -> np.ndarray:
    """Colour histograms of the trunk, the thighs and the shanks, as (part, side, bin). Zero for a part unseen."""
    joints = pose.points[CHAIN]
    seen = ((joints[..., :2] >= 0) & (joints[..., :2] < (width, height))).all(axis=2) & (joints[..., 2] > 0.3)
    ends = pose.crop.from_image(joints[..., :2])
    ends[:2] = (ends[:2] + ends[:2].mean(axis=1, keepdims=True)) / 2  # the trunk's middle, not its outline
    samples = ends[:-1] + _ALONG * (ends[1:] - ends[:-1]) + _ACROSS
    size = len(pose.picture)
    x, y = (samples * size).astype(int).clip(0, size - 1).reshape(-1, 6, 2).T
    lightness, a, b = cv2.cvtColor(pose.picture[y, x], cv2.COLOR_RGB2Lab).transpose(2, 0, 1)
    pairs = (_LIGHTNESS[lightness][..., None] * _CHROMA[a][..., None, :]).reshape(*x.shape, -1)
    counts = (_CHROMA[b].transpose(0, 2, 1) @ pairs).reshape(3, 2, -1)
    return counts * (seen[:-1] & seen[1:])[..., None]


def colours(counts: np.ndarray) -> np.ndarray:
    """The roots of each part's shares, over the sides given: a row for each part, NaN if it is unseen."""
    pooled = counts.sum(axis=1)
    total = pooled.sum(axis=1, keepdims=True)
    return np.sqrt(pooled / np.where(total > 0, total, np.nan))


def difference(one: np.ndarray, other: np.ndarray, unknown: float = 1.0) -> float:
    """The Hellinger distance over the parts that both show: 0 for the same colours, 1 for none in common."""
    squares = ((one - other) ** 2).sum(axis=1)
    squares = squares[np.isfinite(squares)]
    return float(np.sqrt(squares.mean() / 2)) if len(squares) else unknown


def stray_legs(counts: np.ndarray, own: np.ndarray) -> list[int]:
    """The sides whose shank does not have the person's `own` colours, and is likely a neighbour's."""
    return [side for side in (0, 1) if difference(colours(counts[2:, [side]]), own[2:], unknown=0) > _STRAY]


def blended(old: np.ndarray, new: np.ndarray, weight: float) -> np.ndarray:
    mixed = old + np.float32(weight) * (new - old)
    return np.where(np.isnan(mixed), np.fmax(old, new), mixed)
