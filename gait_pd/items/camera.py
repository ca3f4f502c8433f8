"""What is known of a camera: its lens, its mounting and the motion of the robot that carries it."""

from dataclasses import dataclass

import numpy as np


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
