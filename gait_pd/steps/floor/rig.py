"""The cameras and the robot that carries them."""

from bisect import bisect_left
from dataclasses import dataclass
from math import isfinite

import numpy as np

from gait_pd.items.camera import Camera, Odometry, with_mounting
from gait_pd.items.keypoints import Clip
from gait_pd.steps.floor.optics import rays, rotation
from gait_pd.steps.signal import resample

HISTORY_NS = 70_000_000_000
MAX_ODOMETRY = 20_000
ODOMETRY_PERIOD_NS = 10_000_000  # faster odometry is thinned


@dataclass(frozen=True, eq=False)
class View:
    """A clip with what is known of its camera. Places on the floor are complex numbers, x + iy."""

    clip: Clip
    lens: Camera | None
    rotation: np.ndarray  # of the optical frame in the base's
    translation: np.ndarray
    base: np.ndarray  # (frames,) where the base stands
    turn: np.ndarray  # (frames,) its heading, as a unit number

    def rays(self, pixels: np.ndarray) -> np.ndarray:
        return rays(pixels, (self.clip.image_width, self.clip.image_height), self.lens)

    @property
    def ahead(self) -> complex:
        """The level direction in which the camera looks, in the base's frame."""
        ahead = complex(*self.rotation[:2, 2])
        return ahead / abs(ahead) if ahead else 1j

    def levelled(self, optical: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each ray's way across the floor and its rise, for a unit of distance `ahead`."""
        ray = optical @ self.rotation.T
        way = ray[..., 0] + 1j * ray[..., 1]
        depth = (way / self.ahead).real
        scale = 1 / np.where(depth > 0.05, depth, np.nan)
        return way * scale, ray[..., 2] * scale

    @property
    def origin(self) -> np.ndarray:
        """(frames,) the place below the camera."""
        return self.base + self.turn * complex(*self.translation[:2])


class Rig:
    def __init__(self) -> None:
        self._lenses: dict[str, Camera] = {}
        self._files: dict[str, Camera] = {}
        self._cameras: dict[str, Camera | None] = {}
        self._stamps_ns: list[int] = []
        self._poses: list[tuple[float, float, float]] = []

    def add_camera(self, camera: Camera) -> None:
        """A lens alone replaces the lens of its view and keeps the mounting, whichever comes first."""
        (self._lenses if camera.translation is None else self._files)[camera.view] = camera
        self._cameras[camera.view] = with_mounting(self._lenses.get(camera.view), self._files.get(camera.view))

    def add_odometry(self, odometry: Odometry) -> None:
        stamps, pose = self._stamps_ns, (odometry.x_m, odometry.y_m, odometry.yaw_rad)
        if stamps and odometry.stamp_ns < stamps[-1] - 1_000_000_000:
            self.forget_odometry()
        if all(map(isfinite, pose)) and (not stamps or odometry.stamp_ns >= stamps[-1] + ODOMETRY_PERIOD_NS):
            stamps.append(odometry.stamp_ns)
            self._poses.append(pose)
        if len(stamps) > MAX_ODOMETRY:
            del stamps[: MAX_ODOMETRY // 2], self._poses[: MAX_ODOMETRY // 2]

    def forget_odometry(self) -> None:
        self._stamps_ns.clear()
        self._poses.clear()

    def camera(self, view: str, clip: Clip) -> Camera | None:
        """The view's camera, if it was calibrated for images of this size."""
        return None if self.misfit(view, clip) else self._cameras.get(view)

    def misfit(self, view: str, clip: Clip) -> str:
        """Why the view's calibration does not apply. Another size may be a crop, so it is never rescaled."""
        camera = self._cameras.get(view)
        size = clip.image_width, clip.image_height
        if camera is None or not len(clip) or (camera.image_width, camera.image_height) == size:
            return ""
        return (
            f"the {view} camera was calibrated at {camera.image_width}x{camera.image_height}"
            f" but its images are {clip.image_width}x{clip.image_height}"
        )

    def mounted(self, view: str, clip: Clip, origin_ns: int) -> View | None:
        """The clip as seen from the view's mounting, if it has one."""
        camera = self.camera(view, clip)
        if camera is None or camera.translation is None or camera.rotation_xyzw is None or not len(clip):
            return None
        return View(clip, camera, rotation(camera.rotation_xyzw), camera.translation, *self._base(clip, origin_ns))

    def _base(self, clip: Clip, origin_ns: int) -> tuple[np.ndarray, np.ndarray]:
        first, last = (bisect_left(self._stamps_ns, origin_ns + round(clip.time_s[end] * 1e9)) for end in (0, -1))
        rows = slice(max(first - 1, 0), last + 1)
        if not self._poses:
            return np.zeros(len(clip), complex), np.ones(len(clip), complex)
        poses = np.array(self._poses[rows])
        poses[:, 2] = np.unwrap(poses[:, 2])
        x, y, yaw = resample((np.array(self._stamps_ns[rows]) - origin_ns) / 1e9, poses, clip.time_s).T
        return x + 1j * y, np.exp(1j * yaw)
