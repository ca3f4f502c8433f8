"""The square of an image that a network sees."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gait_pd.items.frame import Frame


@dataclass(frozen=True)
class Crop:
    """A square in image pixels, where (0, 0) is the outer corner of the first pixel."""

    x: float  # the centre
    y: float
    size: float
    angle_rad: float = 0.0  # clockwise in the image
    mirrored: bool = False

    def matrix(self) -> np.ndarray:
        """The (2, 3) map from the crop, which runs from 0 to 1 each way, to the image."""
        cos, sin = self.size * math.cos(self.angle_rad), self.size * math.sin(self.angle_rad)
        across = (-cos, -sin) if self.mirrored else (cos, sin)
        return np.array(
            [(a, b, centre - (a + b) / 2) for a, b, centre in zip(across, (-sin, cos), (self.x, self.y), strict=True)]
        )

    def to_image(self, points: np.ndarray) -> np.ndarray:
        matrix = self.matrix()
        return points @ matrix[:, :2].T + matrix[:, 2]

    def from_image(self, points: np.ndarray) -> np.ndarray:
        matrix = self.matrix()
        return (points - matrix[:, 2]) @ matrix[:, :2] / self.size**2

    def distance(self, other: "Crop") -> float:
        """How far this crop's centre is from the other's, in the other's sizes."""
        return math.hypot(self.x - other.x, self.y - other.y) / other.size

    def growth(self, other: "Crop") -> float:
        """The logarithm of how much larger this crop is than the other."""
        return math.log(self.size / other.size)

    def cut(self, frame: Frame, pixels: int, border: int = cv2.BORDER_CONSTANT) -> np.ndarray:
        """The crop in RGB, `pixels` on a side. No other part of the frame has its colours converted."""
        reach = self.size / 2 * (abs(math.cos(self.angle_rad)) + abs(math.sin(self.angle_rad)))
        # Halving before the warp keeps a large crop from aliasing, which makes the points jitter.
        halvings = max(int(math.log2(self.size / pixels) + 0.4), 0)
        halvings = min(halvings, min(frame.width, frame.height).bit_length() - 2)
        grid = 2 << halvings
        (left, right), (top, bottom) = _span(self.x, reach, frame.width, grid), _span(self.y, reach, frame.height, grid)
        image = frame.rgb(left, top, right, bottom)
        for _ in range(halvings):
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        matrix = self.matrix()
        matrix[:, 2] -= left, top
        return warp(image, matrix / (1 << halvings), pixels, border)


def warp(image: np.ndarray, matrix: np.ndarray, pixels: int, border: int = cv2.BORDER_CONSTANT) -> np.ndarray:
    """The square that `matrix` maps from 0..1 into `image`."""
    # OpenCV counts from the centres of pixels.
    centres = np.array(
        [(a / pixels, b / pixels, start + (a + b) / pixels / 2 - 0.5) for a, b, start in matrix.tolist()]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, centres, (pixels, pixels), flags=flags, borderMode=border)


def _span(centre: float, reach: float, length: int, grid: int) -> tuple[int, int]:
    """A non-empty range of whole grid cells within `length`, which covers what it can of the reach."""
    cells = length // grid
    first = min(max(math.floor((centre - reach) / grid - 0.5), 0), cells - 1)
    return first * grid, min(max(math.ceil((centre + reach) / grid + 0.5), first + 1), cells) * grid
