"""Reading BlazePose's heat maps, which place joints better than its regressed coordinates do."""

import math

import cv2
import numpy as np

from gait_pd.pose.body import ANKLES, LOWER_LEGS

_CELLS = 64
_WINDOW, _REACH = np.arange(-6, 7), 3.5  # in cells
_FEET = LOWER_LEGS[:, 1:]  # (side, joint)


def refined(rough: np.ndarray, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each point moved to the centre of its heat nearby, and the heat's peak there. Points run from 0 to 1."""
    rough, logits = _feet_apart(rough * _CELLS, logits)
    cells = np.rint(rough).astype(int)[:, :, None] + _WINDOW
    clipped = cells.clip(0, _CELLS - 1)
    near = np.exp(-0.5 * ((cells - rough[:, :, None]) / _REACH) ** 2) * (cells == clipped)
    nearness = near[:, 1, :, None] * near[:, 0, None, :]
    heat = sigmoid(logits[np.arange(len(rough))[:, None, None], clipped[:, 1, :, None], clipped[:, 0, None, :]])
    weights = heat**2 * nearness
    profiles = np.stack([weights.sum(axis=1), weights.sum(axis=2)], axis=1)
    centre = (profiles * cells).sum(axis=2) / (profiles.sum(axis=2) + 1e-12)
    peak = (heat * nearness).max(axis=(1, 2))
    trust = ((peak - 0.1) / 0.2).clip(0, 1)[:, None]
    return (rough + trust * (centre - rough)) / _CELLS, peak


def _feet_apart(rough: np.ndarray, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put a foot on each of two clear ankle peaks.

    Unsure which leg is which, the network regresses both feet into the air between them, while each
    side's heat map still shows both. Which is the left one is for the recovery stage to settle.
    """
    either = sigmoid(logits[ANKLES]).sum(axis=0)
    _, strongest, _, first = cv2.minMaxLoc(either)
    _, strength, _, second = cv2.minMaxLoc(cv2.circle(either, first, 5, (0,), cv2.FILLED))
    if strength < max(0.4 * strongest, 0.35) or math.dist(first, second) < 7:  # nearer, it is the first one's flank
        return rough, logits
    shifts = min((np.array(ends) - rough[ANKLES] for ends in ((first, second), (second, first))), key=np.linalg.norm)
    if np.abs(shifts).max() < 1.5:
        return rough, logits
    rough, logits = rough.copy(), logits.copy()
    rough[_FEET] += shifts[:, None]
    logits[_FEET] = logits[_FEET].max(axis=0)
    return rough, logits


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
