"""One person's joints, a frame at a time or stacked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gait_pd.skeleton import JOINTS

VIEWS = LATERAL, FRONTAL = "lateral", "frontal"
MISSING, OBSERVED, RECOVERED = 0, 1, 2
NOBODY = -1


@dataclass(slots=True, eq=False)
class Keypoints:
    """The followed person in one image. Every image gives one, with or without a person."""

    stamp_ns: int
    view: str
    track_id: int  # NOBODY when no one is in view; another id is another person
    image_width: int
    image_height: int
    points: np.ndarray  # (JOINTS, 3) float32: pixel x, pixel y, confidence; x and y are NaN where missing
    state: np.ndarray  # (JOINTS,) uint8: MISSING, OBSERVED or RECOVERED


@dataclass(frozen=True, eq=False)
class Clip:
    """Consecutive frames of one view, stacked."""

    image_width: int = 0
    image_height: int = 0
    time_s: np.ndarray = field(default_factory=lambda: np.empty(0))  # (frames,) float64
    points: np.ndarray = field(default_factory=lambda: np.empty((0, len(JOINTS), 3), np.float32))
    state: np.ndarray = field(default_factory=lambda: np.empty((0, len(JOINTS)), np.uint8))

    def __len__(self) -> int:
        return len(self.time_s)

    @classmethod
    def of(cls, frames: Sequence[Keypoints], origin_ns: int) -> "Clip":
        if not frames:
            return cls()
        time_s = np.array([frame.stamp_ns - origin_ns for frame in frames]) / 1e9
        points, state = np.array([frame.points for frame in frames]), np.array([frame.state for frame in frames])
        return cls(frames[0].image_width, frames[0].image_height, time_s, points, state)

    def between(self, start_s: float, end_s: float) -> "Clip":
        """The frames from `start_s` to `end_s`, both included."""
        rows = slice(np.searchsorted(self.time_s, start_s), np.searchsorted(self.time_s, end_s, "right"))
        return Clip(self.image_width, self.image_height, self.time_s[rows], self.points[rows], self.state[rows])

    def followed_by(self, later: "Clip") -> "Clip":
        if not len(later):
            return self
        arrays = (np.concatenate([getattr(self, name), getattr(later, name)]) for name in ("time_s", "points", "state"))
        return Clip(later.image_width, later.image_height, *arrays)


def observed_state(points: np.ndarray) -> np.ndarray:
    """The state of points straight from a pose network, for (..., 3) points."""
    return np.isfinite(points[..., :2]).all(axis=-1).astype(np.uint8)
