"""Repair of left and right limbs that a pose network has exchanged.

An exchange flips the sign of the spread, left minus right, and leaves the midpoint alone. So the
repair picks a sign for each frame: the one that makes the spread smoothest while overruling the
source least. Viterbi's algorithm finds it exactly. The source's labels are the only anchor to
anatomy, so the majority of them always stands.
"""

from dataclasses import dataclass

import numpy as np

from gait_pd.recovery.geometry import pairs
from gait_pd.recovery.occlusion import merged

_SMOOTH_S = 0.2  # the spread is taken as a Gaussian process with this time scale,
_SWING = 0.15  # this size
_NOISE = 0.015  # and this noise, in statures
_APART = 0.07  # statures between feet that are clearly one behind the other
_BRIEF_S = 0.29
# Signs of the two earlier frames relative to the present one, the nearer first.
_NEAR, _FAR = np.array([[1, 1, -1, -1], [1, -1, 1, -1]], np.float32)[:, :, None, None]


@dataclass(frozen=True)
class _Group:
    """Joints that are exchanged together, the leading pair first, and the cost of overruling the source on them."""

    joints: list[int]
    per_second: float
    per_change: float
    per_bounce: float = 0.0


_FOOT = ("ankle", "heel", "toe", "small_toe")
_GROUPS = (
    _Group(pairs(*_FOOT, "knee"), 10.0, 0.5, 6.0),
    _Group(pairs("knee"), 10.0, 1.0),
    _Group(pairs(*_FOOT), 10.0, 1.0),
    _Group(pairs("shoulder", "elbow", "wrist", "pinky", "index", "thumb"), 15.0, 1.5),
    _Group(pairs("hip"), 10.0, 1.0),
)


def source_joints(time_s: np.ndarray, xy: np.ndarray, stature_px: np.ndarray) -> np.ndarray:
    """For each frame and joint, the joint of the source that really holds it."""
    order = np.tile(np.arange(xy.shape[1]), (len(xy), 1))
    xy = xy.copy()
    for group in _GROUPS:
        left, right = group.joints[::2], group.joints[1::2]
        rows = np.flatnonzero(_swapped(time_s, xy[:, left], xy[:, right], stature_px, group))[:, None]
        if len(rows):
            for array in (order, xy):
                array[rows, left + right] = array[rows, right + left]
    return order


def _swapped(
    time_s: np.ndarray, left: np.ndarray, right: np.ndarray, stature_px: np.ndarray, group: _Group
) -> np.ndarray:
    """Chain the frames in which the limbs are clearly two, then fit the others in between."""
    spread = (left - right) * (1 / stature_px[:, None])
    swapped = np.zeros(len(time_s), bool)
    chain = np.flatnonzero(np.isfinite(spread[:, 0]) & ~merged(time_s, spread[:, 0]))
    if len(chain) < 3:
        return swapped
    passed = np.zeros(len(time_s), bool)
    if group.per_bounce:
        for first, last in _passings(time_s[chain], np.abs(spread[chain, 0].real)):
            passed[chain[last]] = True
            chain[first + 1 : last] = -1
        chain = chain[chain >= 0]
    costs = _roughness(time_s[chain], spread[chain])
    costs[2:] += group.per_change
    links = np.flatnonzero(passed[chain])
    crossed = spread[chain[links], 0].real * spread[chain[links - 1], 0].real < 0
    costs[:, links] += group.per_bounce * (crossed != (_NEAR[:, 0] > 0))
    if (costs[0] > costs[1:].min(axis=0)).any():
        durations_s = np.minimum(np.diff(time_s[chain], prepend=time_s[chain[0]] - 0.03), 0.1)
        swapped[chain] = _cheapest_path(costs, group.per_second * durations_s)

    others = np.delete(np.arange(len(time_s)), chain)
    others = others[(others > chain[0]) & (others < chain[-1])]
    following = np.searchsorted(chain, others)
    before, after = chain[following - 1], chain[following]
    brief = time_s[after] - time_s[before] < _BRIEF_S
    if brief.any():
        others, before, after = others[brief], before[brief], after[brief]
        limbs = np.array([left, right])
        limbs = np.where(swapped[:, None], limbs[::-1], limbs)
        share = (time_s[others] - time_s[before]) / (time_s[after] - time_s[before])
        expected = limbs[:, before] + share[:, None] * (limbs[:, after] - limbs[:, before])
        gain = np.abs(limbs[:, others] - expected) - np.abs(limbs[:, others] - expected[::-1])
        swapped[others] = np.nansum(gain, axis=(0, 2)) > 4 * _NOISE * stature_px[others]
    return swapped


def _passings(time_s: np.ndarray, width: np.ndarray) -> list[tuple[int, int]]:
    """The frames before and after each time that the feet meet at speed, and so must have passed each other.

    A foot that is only brought up to the other, as in a step-to gait, lingers beside it.
    """
    apart = np.flatnonzero(width > _APART)
    found = []
    for index in np.flatnonzero(np.diff(apart) > 1):
        first, last = apart[index], apart[index + 1]
        outer = np.interp([time_s[first] - 0.1, time_s[last] + 0.1], time_s, width)
        met = time_s[last] - time_s[first] < _BRIEF_S and width[first:last].min() < _APART / 2
        if met and (outer > width[[first, last]] + _APART / 4).all():
            found.append((first, last))
    return found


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
