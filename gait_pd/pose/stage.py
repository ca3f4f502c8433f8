"""The pose stage: a frame in, the followed person's keypoints out."""

import itertools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gait_pd.errors import InputError
from gait_pd.items.frame import Frame, Silhouette
from gait_pd.items.keypoints import NOBODY, Keypoints, observed_state
from gait_pd.pose.backend import Backend, Pose
from gait_pd.pose.blazepose import BlazePose
from gait_pd.pose.crop import Crop, warp
from gait_pd.pose.lock import Lock
from gait_pd.pose.settings import PoseSettings
from gait_pd.pose.yolo import Yolo
from gait_pd.skeleton import JOINTS

BACKENDS: dict[str, Callable[[PoseSettings], Backend]] = {"blazepose": BlazePose, "yolo": Yolo}


class PoseStage:
    """Gives one `Keypoints` for every frame, at once, after the frame's `Silhouette` if there is one.

    `silhouette` may be changed at any time. `backend` stands in for the one that the settings name.
    """

    def __init__(self, settings: PoseSettings, backend: Backend | None = None) -> None:
        if settings.silhouette and settings.backend == "yolo":
            raise InputError("silhouette is true, but the yolo back end gives none; choose blazepose")
        self.silhouette = settings.silhouette
        self._backend = backend or BACKENDS[settings.backend](settings)
        self.device = self._backend.device
        self._ids = itertools.count()  # carried over from stream to stream, so that no id is given twice
        self._size, self._origin_ns, self._last_ns = (0, 0), 0, 0

    def push(self, frame: Frame) -> list[Keypoints | Silhouette]:
        size = frame.width, frame.height
        if size != self._size or frame.stamp_ns < self._last_ns:
            self._lock = Lock(self._backend, self._ids)
            self._size, self._origin_ns, self._last_ns = size, frame.stamp_ns, frame.stamp_ns - 1
        self._last_ns = max(frame.stamp_ns, self._last_ns + 1)
        track = self._lock(frame, (self._last_ns - self._origin_ns) / 1e9, self.silhouette)
        points = np.zeros((len(JOINTS), 3), np.float32) if track is None else track.pose.points.astype(np.float32)
        inside = ((points[:, :2] > 0) & (points[:, :2] < size)).all(axis=1)
        points[~inside] = np.nan, np.nan, 0
        track_id = NOBODY if track is None else track.id
        keypoints = Keypoints(frame.stamp_ns, frame.view, track_id, *size, points, observed_state(points))
        if track is None or track.pose.mask is None:
            return [keypoints]
        return [Silhouette(frame.stamp_ns, frame.view, _upright(track.pose, track.pose.mask)), keypoints]

    def flush(self) -> list[Keypoints | Silhouette]:
        self._size = 0, 0  # so that the next frame starts a new lock
        return []


def check(settings: PoseSettings) -> str:
    """Fetch the weights if need be and run the networks once. Says which back end ran on which device."""
    backend = BACKENDS[settings.backend](settings)
    frame, crop = Frame(0, "", 64, 64, "rgb8", np.zeros((64, 64, 3), np.uint8)), Crop(32, 32, 64)
    backend.detect(frame, crop)
    backend.estimate(frame, crop, settings.silhouette)
    return f"{settings.backend} on {backend.device}"


def _upright(pose: Pose, mask: np.ndarray) -> np.ndarray:
    """The mask, without the turn and the mirroring of its crop."""
    level = replace(pose.crop, angle_rad=0.0, mirrored=False)
    origin, across, down = pose.crop.from_image(level.to_image(np.array([[0, 0], [1, 0], [0, 1]]))) * len(mask)
    turned = warp(mask, np.column_stack([across - origin, down - origin, origin]), len(mask))
    return (turned > 0).view(np.uint8) * np.uint8(255)
