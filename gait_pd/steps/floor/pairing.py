"""Put the frontal view on the lateral clock.

Two views of one instant obey the epipolar constraint, so the offset between the clocks is the lag at which
they obey it best. Unlike a correlation of limb motion, this also fails one stride early or late, because the
walker is then somewhere else. The constraint comes from the camera files or, without them, is fitted at each lag
by Taubin's method. All the evidence is held as one table of moments a lag.
"""

from bisect import bisect_left
from math import nan

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gait_pd.items.camera import Camera
from gait_pd.items.keypoints import FRONTAL, LATERAL, NOBODY, OBSERVED, Clip, Keypoints
from gait_pd.skeleton import pair
from gait_pd.steps.floor.optics import rays, rotation
from gait_pd.steps.floor.rig import HISTORY_NS, Rig
from gait_pd.steps.signal import resample

RATE_HZ = 30
LAGS = 33  # to each side: a little over a second
REACH_NS = 1_300_000_000  # how far past a lateral frame the frontal ones are read
MAX_FRAMES = 20_000
MAX_MISFIT = 0.035  # root mean square, in heights from ankle to shoulder, between views of one person
ENOUGH_S = 20.0  # of evidence, after which a found offset is only checked
_JOINTS = [index for part in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle") for index in pair(part)]
_POINTS_HZ = RATE_HZ * len(_JOINTS)
GONE = "the frontal view did not see the walker"
MISMATCHED = "the frontal view does not show the same person at the same time"
UNCLEAR = "the offset between the two cameras' clocks could not be told from the motion"


class Pairing:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._frames: list[Keypoints] = []
        self._stamps_ns: list[int] = []
        self._moments = np.zeros((2 * LAGS + 1, 3, 3, 3, 3))
        self._constraint: np.ndarray | None = None
        self._observed_s = -np.inf
        self._shift_s = self._best = 0.0  # the offset in use, and its misfit
        self._doubt = 0  # blocks for which the pairing must hold before it is used
        self.offset_s = nan  # the frontal clock minus the lateral one, once the motion has shown it
        self.calibrated = False  # whether the camera files explain the two views
        self.problem = GONE  # why the views are not paired

    def __bool__(self) -> bool:
        return bool(self._frames)

    def push(self, frame: Keypoints) -> None:
        frames, stamps = self._frames, self._stamps_ns
        if stamps and frame.stamp_ns <= stamps[-1]:
            if frame.stamp_ns > stamps[-1] - REACH_NS:
                return
            del frames[:], stamps[:]
        frames.append(frame)
        stamps.append(frame.stamp_ns)
        if len(frames) > MAX_FRAMES or stamps[-1] - stamps[0] > 1.2 * HISTORY_NS:
            old = max(bisect_left(stamps, stamps[-1] - HISTORY_NS), len(frames) - MAX_FRAMES // 2)
            del frames[:old], stamps[:old]

    def clip(self, start_s: float, end_s: float, origin_ns: int) -> Clip:
        """The frontal frames after `start_s` and up to `end_s` on the lateral clock; none while unpaired."""
        return Clip() if self.problem else self._between(start_s, end_s, origin_ns + round(self._shift_s * 1e9))

    def observe(self, lateral: Clip, origin_ns: int) -> None:
        """Weigh the part of `lateral` that is new."""
        lateral = lateral.between(self._observed_s + 1e-6, np.inf)
        if not self._frames or len(lateral) < 2 or not lateral.state.any():
            return
        start_s, self._observed_s = lateral.time_s[[0, -1]]
        settled = np.isfinite(self.offset_s) and _count(self._moments)[LAGS] > ENOUGH_S * _POINTS_HZ
        if settled and self._weigh(lateral, start_s, origin_ns + round(self._shift_s * 1e9), 0):
            return
        self._weigh(lateral, start_s, origin_ns, LAGS)

    def _weigh(self, lateral: Clip, start_s: float, origin_ns: int, lags: int) -> bool:
        """Check the pairing against a block and, given `lags` to try, revise it. Returns whether it held."""
        grid_s = start_s + np.arange(-lags, int((self._observed_s - start_s) * RATE_HZ + 1e-6) + 1 + lags) / RATE_HZ
        frontal = self._between(grid_s[0] - 0.1, grid_s[-1] + 0.1, origin_ns)
        if not frontal.state.any():
            return True
        cameras = self._rig.camera(LATERAL, lateral), self._rig.camera(FRONTAL, frontal)
        side, side_size = _sampled(lateral, cameras[0], grid_s[lags : len(grid_s) - lags])
        front, front_size = _sampled(frontal, cameras[1], grid_s)
        windows = sliding_window_view(front, len(side), axis=0)[:: len(_JOINTS)].swapaxes(1, 2)
        block = (side.T @ windows).reshape(-1, 3, 3, 3, 3)
        limit = (MAX_MISFIT * (side_size + front_size) / 2) ** 2
        if _count(block).max() < len(_JOINTS):
            return True
        held = self._constraint is not None and self._holds(block, self._constraint, limit)
        if not lags:
            return held
        broke = not held and self._constraint is not None
        self._doubt = min(self._doubt + 2, 4) if broke else max(self._doubt - held, 0)
        self._moments = self._moments + block if held or self._constraint is None else block
        self._solve(_essential(*cameras), limit)
        # Any two walks look alike for a moment, so a doubtful pairing must prove itself on further blocks.
        unproven = not (held or self.calibrated) and abs(self._shift_s) > 1 / RATE_HZ
        if self._doubt or (unproven and not self.problem):
            self.offset_s, self.problem = nan, MISMATCHED if self._doubt else UNCLEAR
        return held

    def _holds(self, block: np.ndarray, constraint: np.ndarray, limit: float) -> bool:
        """Whether a block fits at the known offset, and about as well as at any lag nearby."""
        misfit = _misfit(block, constraint)
        if len(block) == 1:
            return misfit[0] < min(limit, 3 * self._best)
        lag, count = LAGS + round(self._shift_s * RATE_HZ), _count(block)
        if count[lag] < len(_JOINTS):
            return True
        nearby = (np.abs(np.arange(len(block)) - lag) <= LAGS // 3) & (count > count[lag] / 2)
        return misfit[lag] < min(limit, (misfit[nearby].min() + 0.01 * limit) * (1.3 + 5 / np.sqrt(count[lag])))

    def _solve(self, essential: np.ndarray | None, limit: float) -> None:
        moments, count = self._moments, _count(self._moments)
        self._constraint, self.offset_s, self.calibrated, self.problem = None, nan, False, UNCLEAR
        tried = count >= count.max() / 4
        by_files = by_fit = np.full(len(moments), np.inf)
        if essential is not None and count.max() >= 0.5 * _POINTS_HZ:
            by_files = np.where(tried, _misfit(moments, essential), np.inf)
        fitted = _fitted(moments) if count.max() >= 1.5 * _POINTS_HZ else None
        if fitted is not None:
            by_fit = np.where(tried, _misfit(moments, fitted), np.inf)
        # Camera files that are a little off would pull the offset, so they only rule lags out.
        if essential is not None and by_files.min() < min(limit, 2 * by_fit.min() + 0.01 * limit):
            misfit, constraints = by_files, np.broadcast_to(essential, (len(moments), 3, 3))
        elif fitted is not None and by_fit.min() < limit:
            misfit = np.where(by_files < max(limit, 2 * by_files.min()), by_fit, np.inf)
            misfit, constraints = misfit if misfit.min() < 1.3 * by_fit.min() else by_fit, fitted
        else:
            if fitted is not None:
                self._moments, self.problem = np.zeros_like(moments), MISMATCHED
            return
        best = int(misfit.argmin())
        rivals = np.flatnonzero(misfit <= (misfit[best] + 1e-4 * limit) * (1.05 + 5 / np.sqrt(count[best])))
        if np.abs(rivals - best).max() <= 4 and 0 < best < 2 * LAGS and np.isfinite(misfit[best - 1 : best + 2]).all():
            before, at, after = misfit[best - 1 : best + 2]
            self.offset_s = (best - LAGS + 0.5 * (before - after) / (before - 2 * at + after + 1e-30)) / RATE_HZ
            self._shift_s = self.offset_s
        elif LAGS in rivals:  # the motion has nothing against the stamps
            best, self._shift_s = LAGS, 0.0
        else:
            return
        self._constraint, self._best, self.problem = constraints[best], misfit[best], ""
        self.calibrated = bool(by_files[best] < limit)

    def _between(self, start_s: float, end_s: float, origin_ns: int) -> Clip:
        first, last = (bisect_left(self._stamps_ns, origin_ns + round(at_s * 1e9) + 1) for at_s in (start_s, end_s))
        frames = self._frames[first:last]
        return Clip.of(frames, origin_ns) if any(frame.track_id != NOBODY for frame in frames) else Clip()


def _sampled(clip: Clip, lens: Camera | None, grid_s: np.ndarray) -> tuple[np.ndarray, float]:
    """The outer product of each joint's ray with itself at each time, zero if unseen; and the body's size."""
    pixels = np.where(clip.state[:, _JOINTS, None] == OBSERVED, clip.points[:, _JOINTS, :2], np.nan)
    ray = rays(resample(clip.time_s, pixels, grid_s, 0.12), (clip.image_width, clip.image_height), lens)
    sizes = np.abs(ray[:, -2:, 1] - ray[:, :2, 1])
    sizes, ray = sizes[np.isfinite(sizes)], np.where(np.isfinite(ray[..., 2:]), ray, 0).reshape(-1, 3)
    return (ray[:, :, None] * ray[:, None]).reshape(-1, 9), float(sizes.mean()) if len(sizes) else 0.3


def _essential(lateral: Camera | None, frontal: Camera | None) -> np.ndarray | None:
    if lateral is None or frontal is None or lateral.rotation_xyzw is None or frontal.rotation_xyzw is None:
        return None
    baseline = np.cross(np.eye(3), np.subtract(frontal.translation, lateral.translation))  # type: ignore[arg-type]
    return rotation(lateral.rotation_xyzw).T @ baseline @ rotation(frontal.rotation_xyzw)


def _count(moments: np.ndarray) -> np.ndarray:
    return moments[:, 2, 2, 2, 2]


def _forms(moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two quadratic forms in the constraint's nine entries: its squared residual, and its squared gradient."""
    plane = np.diag([1.0, 1.0, 0.0])
    gradient = plane[:, :, None, None] * moments[:, 2:, 2:] + moments[..., 2:, 2:] * plane
    return moments.swapaxes(2, 3).reshape(-1, 9, 9), gradient.swapaxes(2, 3).reshape(-1, 9, 9)


def _misfit(moments: np.ndarray, constraints: np.ndarray) -> np.ndarray:
    """The mean squared distance of the points from their epipolar lines, at each lag."""
    entries = constraints.reshape(-1, 9, 1)
    residual, gradient = ((entries.swapaxes(1, 2) @ form @ entries).ravel() for form in _forms(moments))
    return residual / (gradient + 1e-30)


def _fitted(moments: np.ndarray) -> np.ndarray:
    residual, gradient = _forms(moments)
    whiten = np.linalg.inv(np.linalg.cholesky(residual + 1e-12 * _count(moments).max() * np.eye(9)))
    _, vectors = np.linalg.eigh(whiten @ gradient @ whiten.swapaxes(1, 2))
    return (whiten.swapaxes(1, 2) @ vectors[..., -1:]).reshape(-1, 3, 3)
