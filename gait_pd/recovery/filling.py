"""Estimating hidden points, by the method that the settings name."""

from functools import cached_property
from pathlib import Path

import numpy as np

from gait_pd.errors import InputError
from gait_pd.recovery import recovgait
from gait_pd.recovery.gaps import LEGS, SHORT_S, Gaps
from gait_pd.recovery.geometry import HIDDEN, bridged, carried, pairs, pelvis
from gait_pd.recovery.inpainting import BODY, OTHER_SIDE, inpaint
from gait_pd.runtime import Network
from gait_pd.skeleton import INDEX, JOINTS

SHIPPED = Path(__file__).parents[1] / "models" / "recovery"
FILLER, GATED = "gap_filler.onnx", "gated_initialiser.onnx"
_NETWORKS = {"network": FILLER, "recovgait": GATED, "gated": GATED}
_SMOOTH_S, _NOISE = 0.3, 0.002  # the time scale of a leg's motion, and the noise's share of its variance
_PASSING, _STEPPING = 0.02, 0.14  # statures across the image by which a foot passes the other, or else gains on it
_AROUND_S = 1.505
_MATTERS = np.isin(BODY, LEGS + pairs("hip"))


def _carriers(name: str) -> list[int]:
    """The two joints whose midpoint a joint outside `BODY` moves with."""
    side, _, part = name.partition("_")
    limb = {"small_toe": "toe", "pinky": "wrist", "index": "wrist", "thumb": "wrist"}.get(part)
    return [INDEX[f"{side}_{limb}"]] * 2 if limb else pairs("hip" if name in ("mid_hip", "spine") else "shoulder")


_MINOR = np.delete(np.arange(len(JOINTS)), BODY)
_CARRIERS = np.array([_carriers(JOINTS[joint]) for joint in _MINOR])


class Filler:
    """Fills gaps by one method. The shipped network is loaded when first needed, and a user's at once, to check it."""

    def __init__(self, method: str, model: str) -> None:
        self._method, self._folder = method, Path(model).expanduser() if model else SHIPPED
        if model and method in _NETWORKS:
            _ = self._network

    @cached_property
    def _network(self) -> Network:
        path = self._folder / _NETWORKS[self._method]
        try:
            return Network(path)
        except Exception as error:  # the runtime's errors share no narrower base
            raise InputError(f"cannot load the recovery model {path}: {str(error).splitlines()[0]}") from None

    def __call__(self, gaps: Gaps, xy: np.ndarray, stature_px: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Estimates that hold at the `wanted` points; NaN where the method has none."""
        if self._method == "none" or not wanted.any():
            return xy
        if self._method in ("network", "interpolation"):
            return self._from_both_sides(gaps, xy, stature_px, wanted)
        gated = self._network if self._method in _NETWORKS else None
        size = float(np.median(stature_px))
        return recovgait.recover(gaps.time_s, xy, wanted & (size > 0), size, gated, self._method != "gated")

    def _from_both_sides(self, gaps: Gaps, xy: np.ndarray, stature_px: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        time_s, filled = gaps.time_s, xy.copy()
        short = gaps.within(SHORT_S) & ~gaps.open
        rows, joints = np.nonzero(short)
        filled[rows, joints] = _straight(gaps, xy, rows, joints)
        rows, columns = np.nonzero((short & wanted)[:, LEGS])
        if len(rows):
            joints = np.take(LEGS, columns)
            filled[rows, joints] = _curved(gaps, xy, rows, joints)

        long = wanted & ~short
        if (needed := long[:, BODY]).any():
            body = np.full(needed.shape, HIDDEN)
            matters = (needed & (_MATTERS | needed[:, OTHER_SIDE])).any()
            first_s, last_s = time_s[needed.any(axis=1)][[0, -1]]
            near = (time_s > first_s - _AROUND_S) & (time_s < last_s + _AROUND_S)
            if self._method == "network" and matters and not _feet_keep_their_places(filled[near], stature_px[near]):
                body = inpaint(self._network, time_s, filled, stature_px)
            if not np.isfinite(body).all():
                body = _interpolated(time_s, filled)
            filled[:, BODY] = np.where(needed, body, filled[:, BODY])
        if (minor := long[:, _MINOR].any(axis=0)).any():
            carrier = bridged(time_s, filled[:, _CARRIERS[minor]].mean(axis=2))
            filled[:, _MINOR[minor]] = carried(time_s, filled[:, _MINOR[minor]], np.nan_to_num(carrier))
        return filled


def _feet_keep_their_places(xy: np.ndarray, stature_px: np.ndarray) -> bool:
    """True in sitting, standing and frontal views, where the network, which knows side views of walking, is no help."""
    spread = np.diff(xy[:, pairs("ankle")].real)[:, 0] / stature_px
    spread = np.sort(spread[np.isfinite(spread)])
    if len(spread) < 10:
        return False
    low, high = spread[len(spread) // 10], spread[-1 - len(spread) // 10]
    return min(-low, high) < _PASSING and high - low < _STEPPING


def _interpolated(time_s: np.ndarray, xy: np.ndarray) -> np.ndarray:
    """Straight lines for `BODY`, from the pelvis, or in the image for a joint that is far steadier there."""
    body, origin = xy[:, BODY], np.nan_to_num(pelvis(time_s, xy))
    both = np.array([body, body - origin])
    mean = np.nansum(both, axis=1, keepdims=True) / np.maximum(np.isfinite(body).sum(axis=0), 1)
    in_image, from_pelvis = np.nansum(np.abs(both - mean), axis=1)
    origin = origin * (from_pelvis < 2 * in_image)
    return origin + bridged(time_s, body - origin)


def _straight(gaps: Gaps, xy: np.ndarray, rows: np.ndarray, joints: np.ndarray) -> np.ndarray:
    time_s, before, after = gaps.time_s, gaps.before[rows, joints], gaps.after[rows, joints]
    share = (time_s[rows] - time_s[before]) / (time_s[after] - time_s[before])
    return xy[before, joints] + share * (xy[after, joints] - xy[before, joints])


def _curved(gaps: Gaps, xy: np.ndarray, rows: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """A Gaussian process through three sightings on each side. Unlike a spline, it does not magnify their noise."""
    earlier, later, count = [rows], [rows], len(xy)
    for _ in range(3):
        before = gaps.before[np.maximum(earlier[-1] - 1, 0), joints]
        after = gaps.after[np.minimum(later[-1] + 1, count - 1), joints]
        earlier.append(np.where(before < 0, earlier[-1], before))
        later.append(np.where(after == count, later[-1], after))
    frames = np.transpose(earlier[1:] + later[1:])
    offsets_s, values = gaps.time_s[frames] - gaps.time_s[rows, None], xy[frames, joints[:, None]]
    mean = values.mean(axis=1, keepdims=True)
    covariance = _likeness(offsets_s[:, :, None] - offsets_s[:, None]) + _NOISE * np.eye(6)
    weights = np.linalg.solve(covariance, _likeness(offsets_s)[..., None])[..., 0]
    return mean[:, 0] + (weights * (values - mean)).sum(axis=1)


def _likeness(lag_s: np.ndarray) -> np.ndarray:
    """The Matérn 5/2 kernel."""
    distance = np.abs(lag_s) * (np.sqrt(5) / _SMOOTH_S)
    return (1 + distance + distance**2 / 3) * np.exp(-distance)
