"""What is known of a camera: its lens, its mounting and the motion of the robot that carries it."""

from dataclasses import dataclass, replace

import numpy as np

# ROS's lens models, with the number of coefficients that each takes.
DISTORTION_MODELS = {"plumb_bob": 5, "rational_polynomial": 8, "equidistant": 4}


@dataclass(frozen=True, eq=False)
class Camera:
    """A calibrated lens and, if known, the optical frame's pose in a frame whose z = 0 is the floor."""

    view: str
    image_width: int
    image_height: int
    matrix: np.ndarray  # (3, 3)
    distortion_model: str
    distortion: np.ndarray
    translation: np.ndarray | None = None  # (3,) metres
    rotation_xyzw: np.ndarray | None = None  # (4,) unit quaternion


@dataclass(frozen=True)
class Odometry:
    """The pose of the robot's base, in which the mountings are given, on the floor."""

    stamp_ns: int
    x_m: float
    y_m: float
    yaw_rad: float


def with_mounting(lens: Camera | None, file: Camera | None) -> Camera | None:
    """The lens of a driver's `camera_info` on the mounting of a camera file. Either may be absent."""
    if lens is None or file is None:
        return lens or file
    return replace(lens, translation=file.translation, rotation_xyzw=file.rotation_xyzw)
