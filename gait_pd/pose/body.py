"""What one frame's points say about a body. Nothing here depends on which leg is which."""

import numpy as np

from gait_pd.skeleton import INDEX, pair

SHOULDERS, HIPS, KNEES, ANKLES, EARS = map(pair, ("shoulder", "hip", "knee", "ankle", "ear"))
TRUNK = SHOULDERS + HIPS
LOWER_LEGS = np.transpose([KNEES, ANKLES, pair("heel"), pair("toe")])  # a row for each side
CHAIN = np.array([SHOULDERS, HIPS, KNEES, ANKLES])


def skeleton_length(points: np.ndarray) -> float:
    """Trunk, thigh and shank end to end, in pixels: about 0.77 statures, whatever the posture seen from the side."""
    trunk, thigh, shank = np.linalg.norm(np.diff(points[CHAIN, :2], axis=0), axis=2).max(axis=1)
    return float(max(trunk + thigh + shank, 2.3 * trunk))  # the trunk alone, if the legs are cut off or foreshortened


def spine(points: np.ndarray) -> np.ndarray:
    """The middle of the shoulders and the middle of the hips."""
    return (points[CHAIN[:2, 0], :2] + points[CHAIN[:2, 1], :2]) / 2


def is_upright(points: np.ndarray) -> bool:
    """Whether the shoulders are above the hips, and at least one thigh hangs below them."""
    (trunk,), thighs = np.diff(spine(points), axis=0), points[KNEES, :2] - points[HIPS, :2]
    return bool(trunk[1] > 0.5 * np.hypot(*trunk) and thighs[:, 1].max() > 0.45 * np.hypot(*trunk))


def ankle_gap(points: np.ndarray) -> float:
    return float(np.hypot(*(points[ANKLES[0], :2] - points[ANKLES[1], :2])))


def facing(points: np.ndarray) -> float:
    """How far the nose is to the right of the ears, in pixels."""
    return float(points[INDEX["nose"], 0] - (points[EARS[0], 0] + points[EARS[1], 0]) / 2)
