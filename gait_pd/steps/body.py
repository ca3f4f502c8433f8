"""The walker on an even clock, with their size in the image and the way they face."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from gait_pd.skeleton import pair
from gait_pd.steps.signal import mean, resample, smooth

RATE_HZ = 30
PARTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "heel", "toe")
SHOULDER, ELBOW, WRIST, HIP, KNEE, ANKLE, HEEL, TOE = range(len(PARTS))
ROWS = np.array([pair(part) for part in PARTS])  # (part, side) -> joint
MAX_GAP_S = 0.21  # longer gaps are not bridged
FRONTAL_DEG = 50  # turned further from side-on, steps cannot be measured
_SLOWEST_RUN_SPM = 125
_BREADTHS_STATURES = np.array([[0.22], [0.12], [0.12]])  # of the shoulders and hips, and the length of a foot
_LEG_STATURES = 0.48  # thigh and shank together, as a share of body height


@dataclass(frozen=True, eq=False)
class Body:
    """Points are complex numbers, x + iy in pixels with y upwards."""

    time_s: np.ndarray  # (frames,) at RATE_HZ
    points: np.ndarray  # (frames, PARTS, side)
    pelvis: np.ndarray  # (frames,)
    stature_px: np.ndarray  # (frames,) roughly; good for thresholds and not for lengths
    facing: np.ndarray  # (frames,) 1 rightwards in the image, -1 leftwards

    @classmethod
    def of(cls, time_s: np.ndarray, pixels: np.ndarray, grid_s: np.ndarray) -> "Body":
        """From (frames, PARTS, side, 2) pixels. Each sample averages two instants, so that 60 fps is not wasted."""
        instants_s = (grid_s[:, None] + np.array([-0.25, 0.25]) / RATE_HZ).ravel()
        both = resample(time_s, pixels[..., 0] - 1j * pixels[..., 1].astype(float), instants_s, MAX_GAP_S)
        points = (both[::2] + both[1::2]) / 2
        hip, knee, ankle = points[:, HIP], points[:, KNEE], points[:, ANKLE]
        leg = np.fmax(abs(hip - knee) + abs(knee - ankle), abs(hip - ankle))
        stature_px = np.maximum(smooth(mean(leg, axis=1), 20) / _LEG_STATURES, 1e-6)
        pelvis = mean(hip, axis=1)
        # Toes and knees point forwards, and so does travel, as long as the camera is still.
        toes = mean((points[:, TOE] - points[:, HEEL]).real, axis=1)
        knees = mean(((knee - hip) * (ankle - hip).conj()).imag / np.maximum(abs(ankle - hip), 1e-6), axis=1)
        travel = np.gradient(smooth(pelvis.real, 3)) * RATE_HZ / stature_px
        cues = np.nan_to_num(smooth(np.c_[toes / stature_px, 2 * knees / stature_px, 0.5 * travel.clip(-0.1, 0.1)], 12))
        return cls(grid_s, points, pelvis, stature_px, np.where(cues.sum(axis=1) < 0, -1, 1))

    def row(self, time_s: float) -> int:
        """The sample nearest a time."""
        return round(min(max((float(time_s) - self.time_s.item(0)) * RATE_HZ, 0), len(self.time_s) - 1))

    def rows(self, start_s: float, end_s: float) -> slice:
        return slice(self.row(start_s), self.row(end_s) + 1)

    def since(self, start_s: float) -> "Body":
        return Body(*(getattr(self, field.name)[self.row(start_s) :] for field in fields(self)))

    @cached_property
    def feet_seen(self) -> np.ndarray:
        return np.isfinite(self.points[:, ANKLE:]).any(axis=1).all(axis=1)

    def feet_seen_at(self, time_s: float) -> bool:
        return self.time_s[0] <= time_s <= self.time_s[-1] and bool(self.feet_seen[self.row(time_s)])

    @cached_property
    def upright(self) -> np.ndarray:
        """On their feet: the thighs are not far from vertical. Without knees, the hips are well above the ankles."""
        drop = self.points[:, HIP, None].imag - self.points[:, [KNEE, ANKLE]].imag
        thigh, leg = smooth(mean(drop, axis=2), 4).T
        return (leg > 0.3 * self.stature_px) & ~(thigh < 0.37 * leg)

    @cached_property
    def turned_deg(self) -> np.ndarray:
        """Roughly how far from side-on they stand: the shoulders look broader, and the feet shorter, as they turn."""
        across = (self.points[:, [SHOULDER, HIP], 0] - self.points[:, [SHOULDER, HIP], 1]).real
        along = mean((self.points[:, TOE] - self.points[:, HEEL]).real, axis=1)
        shoulders, hips, feet = abs(smooth(np.c_[across, along], 4)).T / self.stature_px / _BREADTHS_STATURES
        sine = np.where(np.isnan(shoulders), hips, shoulders)
        cosine = np.where(np.isnan(feet), np.sqrt(1 - np.minimum(sine, 1) ** 2), feet)
        return np.degrees(np.arctan2(sine, cosine))

    @cached_property
    def lead(self) -> np.ndarray:
        """How far the left foot is ahead of the right, in body heights."""
        return mean(self.forwards(self.points[:, ANKLE:, 0] - self.points[:, ANKLE:, 1]).real, axis=1)

    @cached_property
    def running(self) -> np.ndarray:
        """A walker vaults over a straight leg, and is lowest when the feet are apart. A runner is highest then."""
        both = np.c_[abs(self.lead), mean(self.points[:, [SHOULDER, HIP]].imag.reshape(-1, 4), axis=1)]
        apart, height = (both - smooth(both, 5)).T
        height = height / self.stature_px
        passes = abs(np.diff(np.sign(self.lead), prepend=np.nan)) / 2
        together, apart, height, passes = smooth(np.c_[apart * height, apart**2, height**2, passes], 25).T
        bounces = (apart > 0.04**2) & (height > 0.008**2) & (together > 0.6 * np.sqrt(abs(apart * height)))
        return bounces & (60 * RATE_HZ * passes > _SLOWEST_RUN_SPM)

    def comes_head_on(self) -> bool:
        """Whether they grow or shrink in the image while on their feet and seen from the front or from behind."""
        rows = (self.turned_deg > FRONTAL_DEG) & self.upright & self.feet_seen
        if rows.sum() < RATE_HZ // 2:
            return False
        shank_px = smooth(np.fmax(*abs(self.points[:, KNEE] - self.points[:, ANKLE]).T), 4)[rows]
        return bool(np.fmax.reduce(shank_px) > 1.15 * np.fmin.reduce(shank_px))

    def forwards(self, vectors: np.ndarray) -> np.ndarray:
        """(frames, ...) pixel vectors in body heights, with the real part the way the walker faces."""
        return ((vectors.real.T * self.facing + 1j * vectors.imag.T) * (1 / self.stature_px)).T
