"""Repair of left and right limbs that a pose network has exchanged.

An exchange flips the sign of the spread, left minus right, and leaves the midpoint alone. So the
repair picks a sign for each frame: the one that makes the spread smoothest while overruling the
source least. Viterbi's algorithm finds it exactly. The source's labels are the only anchor to
anatomy, so the majority of them always stands.
"""

from dataclasses import dataclass

import numpy as np

from gait_pd.recovery.geometry import bridged, pairs

_SMOOTH_S = 0.2  # the spread is taken as a Gaussian process with this time scale,
_SWING = 0.15  # this size
_NOISE = 0.015  # and this noise, in statures
# Signs of the two earlier frames relative to the present one, the nearer first.
_NEAR, _FAR = np.array([[1, 1, -1, -1], [1, -1, 1, -1]], np.float32)[:, :, None, None]


@dataclass(frozen=True)
class _Group:
    """Joints that are exchanged together, and the cost of overruling the source on them."""

    joints: list[int]
    per_second: float
    per_change: float


_FOOT = ("ankle", "heel", "toe", "small_toe")
_GROUPS = (
    _Group(pairs("knee", *_FOOT), 6.0, 0.5),
    _Group(pairs("knee"), 10.0, 1.0),
    _Group(pairs(*_FOOT), 10.0, 1.0),
    _Group(pairs("elbow", "wrist", "pinky", "index", "thumb"), 15.0, 1.5),
    _Group(pairs("shoulder", "hip"), 10.0, 1.0),
)


def source_joints(time_s: np.ndarray, xy: np.ndarray, stature_px: np.ndarray) -> np.ndarray:
    """For each frame and joint, the joint of the source that really holds it."""
    order = np.tile(np.arange(xy.shape[1]), (len(xy), 1))
    xy = xy.copy()
    for group in _GROUPS:
        left, right = group.joints[::2], group.joints[1::2]
        spread = _spread(time_s, xy[:, left], xy[:, right]) / stature_px[:, None]
        rows = np.flatnonzero(np.isfinite(spread).any(axis=1))
        if len(rows) < 3:
            continue
        rows = rows[_swapped(time_s[rows], spread[rows], group), None]
        if len(rows):
            for array in (order, xy):
                array[rows, left + right] = array[rows, right + left]
    return order


def _spread(time_s: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Left minus right. A joint seen without its partner is measured from their midpoint in the frames around."""
    spread = left - right
    has_left, has_right = np.isfinite(left), np.isfinite(right)
    if (has_left == has_right).all():
        return spread
    both = has_left & has_right
    close = np.zeros_like(both)
    close[2:-2] = (both[:-4] | both[1:-3]) & (both[3:-1] | both[4:])
    middle = bridged(time_s, left + right)
    return np.where(close & ~both, np.where(has_left, 2 * left - middle, middle - 2 * right), spread)


def _swapped(time_s: np.ndarray, spread: np.ndarray, group: _Group) -> np.ndarray:
    costs = _roughness(time_s, spread)
    costs[2:] += group.per_change
    if not (costs[0] > costs[1:].min(axis=0)).any():
        return np.zeros(len(time_s), bool)
    return _cheapest_path(costs, group.per_second * np.minimum(np.diff(time_s, prepend=time_s[0] - 0.03), 0.1))


def _roughness(time_s: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """(4, frames): how badly the two frames before predict each frame, under each choice of their signs."""
    steps_s = np.diff(time_s, prepend=[time_s[0] - 20, time_s[0] - 10])
    lags_s = np.array([steps_s[1:], steps_s[1:] + steps_s[:-1], steps_s[:-1]], np.float32)
    near, far, between = np.exp(-0.5 * np.minimum(lags_s / _SMOOTH_S, 6) ** 2)
    own = 1 + (_NOISE / _SWING) ** 2
    determinant = own**2 - between**2
    near_weight, far_weight = (own * near - between * far) / determinant, (own * far - between * near) / determinant
    variance = _SWING**2 * (own - near_weight * near - far_weight * far)

    seen = np.isfinite(spread.T)
    padded = np.zeros((len(seen), len(time_s) + 2), np.complex64)
    padded[:, 2:] = np.where(seen, spread.T, 0)
    now, last, earlier = padded[:, 2:], padded[:, 1:-1], padded[:, :-2]
    straight = earlier != 0  # without it, the last frame is the prediction
    miss = now - _NEAR * (np.where(straight, near_weight, near) * last) - _FAR * (far_weight * earlier)
    surprise = np.log1p(np.abs(miss) ** 2 / variance) * (seen & (last != 0))
    # The joints of a limb err together, so more of them are little more evidence.
    return 2 * surprise.sum(axis=1) / np.sqrt(np.maximum(seen.sum(axis=0), 1))


def _cheapest_path(costs: np.ndarray, overruling: np.ndarray) -> np.ndarray:
    """Viterbi over the last two frames' choices, k for kept and s for swapped, the older first.

    Paths are carried as the bits of an integer: in plain Python that is several times quicker than NumPy.
    """
    kk = ks = sk = ss = 0.0
    to_kk = to_ks = to_sk = to_ss = 0
    for same, far, near, both, price in zip(*costs.tolist(), overruling.tolist(), strict=True):
        (kk, to_kk), (ks, to_ks), (sk, to_sk), (ss, to_ss) = (
            (kk + same, 2 * to_kk) if kk + same <= sk + far else (sk + far, 2 * to_sk),
            (kk + both + price, 2 * to_kk + 1) if kk + both <= sk + near else (sk + near + price, 2 * to_sk + 1),
            (ks + near, 2 * to_ks) if ks + near <= ss + both else (ss + both, 2 * to_ss),
            (ks + far + price, 2 * to_ks + 1) if ks + far <= ss + same else (ss + same + price, 2 * to_ss + 1),
        )
    _, path = min((kk, to_kk), (ks, to_ks), (sk, to_sk), (ss, to_ss))
    return np.frombuffer(f"{path:0{len(overruling)}b}".encode(), np.uint8) == ord("1")
