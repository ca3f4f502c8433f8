"""Finding the points that a pose network reports but cannot have seen.

RecovGait (sections 3 and 3.3) marks a joint as occluded when its confidence is low or its limb has
collapsed. Departures: the confidence limit is a setting, by default well under the paper's 0.5,
and lower still
above the knees, because pose networks give less to far limbs that they place well; and limbs that are too
long and points that jump away and back are marked too.
"""

import numpy as np

from gait_pd.recovery.geometry import FOREARM, HIDDEN, SHANK, THIGH, UPPER_ARM, as_complex, bridged, pairs

_ROOT, _MIDDLE, _END = pairs("hip", "shoulder"), pairs("knee", "elbow"), pairs("ankle", "wrist")
_UPPER, _LOWER = np.repeat(np.array([[THIGH, UPPER_ARM], [SHANK, FOREARM]], np.float32), 2, axis=1)
_IS_LEG = np.array([True, True, False, False])
_TIPS, _LIMB_OF_TIP = pairs("heel", "toe", "small_toe", "pinky", "index", "thumb"), [0, 1] * 3 + [2, 3] * 3
_SHORT, _LONG = 0.25, 1.7  # times a bone's usual length
_REACH = 0.25  # of stature: no part of a foot or hand is further from its ankle or wrist
_JUMP, _ACCELERATION = 0.05, 15.0  # statures, and statures a second squared
_CLOSING, _JITTER = 10.0, 0.02  # full spreads a second, and statures
_LEGS = pairs("ankle", "knee", "heel", "toe", "small_toe")
_MAX_PX = 1e6


def confident(points: np.ndarray, min_confidence: float) -> np.ndarray:
    """The usable points of (frames, joints, 3). Many tools write (0, 0) for a point that they did not find."""
    xy = as_complex(points)
    distance_px = np.abs(xy)
    low = points[..., 2] < min_confidence
    doubtful = points[..., 2] <= min_confidence * 0.34
    doubtful[:, _LEGS[:4]] = low[:, _LEGS[:4]]
    doubtful[:, _LEGS[4:]] |= low[:, _LEGS[4:]] & low[:, _LEGS[:2] * 3]  # a foot goes with its ankle
    usable = (distance_px > 0) & (distance_px < _MAX_PX) & np.isfinite(points[..., 2])
    return np.where(usable & ~(doubtful & low), xy, HIDDEN)


def misshapen(xy: np.ndarray, stature_px: np.ndarray) -> np.ndarray:
    """Which points belong to a collapsed or overlong limb.

    A short thigh or forearm alone is no fault: it may point at the camera, as in sitting.
    """
    size = stature_px[:, None]
    root, middle, end = xy[:, _ROOT], xy[:, _MIDDLE], xy[:, _END]
    upper, lower = np.abs(middle - root) / (size * _UPPER), np.abs(end - middle) / (size * _LOWER)
    folded = (upper < _SHORT) & (lower < _SHORT)
    bad_middle = folded | (upper > _LONG) | ((upper < _SHORT) & (lower > _LONG))
    bad_end = folded | (~bad_middle & ((lower > _LONG) | (_IS_LEG & (lower < _SHORT))))
    bad_end |= np.abs(end - root) > _LONG * size * (_UPPER + _LOWER)
    bad = np.zeros(xy.shape, bool)
    bad[:, _MIDDLE], bad[:, _END] = bad_middle, bad_end
    bad[:, _TIPS] = (np.abs(xy[:, _TIPS] - end[:, _LIMB_OF_TIP]) > _REACH * size) != bad_end[:, _LIMB_OF_TIP]
    return bad


def spikes(time_s: np.ndarray, xy: np.ndarray, stature_px: np.ndarray) -> np.ndarray:
    """Which points leave their path for one or two frames, further than a limb can accelerate."""
    bad = np.zeros(xy.shape, bool)
    moves = np.abs(xy[1:] - xy[:-1])
    for frames in (1, 2):
        span = frames + 1
        allowed = (_JUMP + _ACCELERATION / 8 * (time_s[span:] - time_s[:-span]) ** 2) * stature_px[span:]
        out, back, direct = moves[:-frames], moves[frames:], np.abs(xy[span:] - xy[:-span])
        found = np.minimum(out, back) - direct / 2 > allowed[:, None].astype(np.float32)
        if frames == 2:
            found &= ~bad[1:-2] & ~bad[2:-1] & ~bad[:-3] & ~bad[3:]
        for offset in range(1, span):
            bad[offset : offset + len(found)] |= found
    return bad


def merged(time_s: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Frames in which two joints, `spread` statures apart, close and part again faster than they can.

    The source has drawn both limbs on one.
    """
    width = np.abs(spread)
    closed, parted = np.zeros((2, len(width)), bool)
    speed = _CLOSING * np.sort(width)[np.isfinite(width).sum() * 9 // 10]
    for lag in range(1, 5):
        change, possible = width[lag:] - width[:-lag], _JITTER + speed * (time_s[lag:] - time_s[:-lag])
        closed[lag:] |= -change > possible
        parted[:-lag] |= change > possible
    return closed & parted


def strays(time_s: np.ndarray, xy: np.ndarray, stature_px: np.ndarray) -> np.ndarray:
    """Which points of a leg have been drawn on the other leg."""
    bad = np.zeros(xy.shape, bool)
    legs = xy[:, _LEGS]
    frames = merged(time_s, (legs[:, 0] - legs[:, 1]) * (1 / stature_px))
    if frames.any():
        expected = bridged(time_s, np.where(frames[:, None], HIDDEN, legs))
        bad[:, _LEGS] = np.abs(legs - expected) > _JUMP * stature_px[:, None]
    return bad
