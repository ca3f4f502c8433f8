"""Images: camera frames and the silhouettes found in them."""

from dataclasses import dataclass

import numpy as np


@dataclass(slots=True, eq=False)
class Frame:
    """One upright image in the encoding that it arrived in, so that only the pixels in use need converting."""

    stamp_ns: int
    view: str
    width: int
    height: int
    encoding: str  # a sensor_msgs/Image encoding
    pixels: np.ndarray


@dataclass(slots=True, eq=False)
class Silhouette:
    """The followed person's mask, in an upright square crop around them."""

    stamp_ns: int
    view: str
    mask: np.ndarray  # (size, size) uint8, 255 on the person
