"""Images: camera frames and the silhouettes found in them."""

from dataclasses import dataclass

import numpy as np

PLANAR = "yuv420p"  # as video decoders give it; the other encodings have their sensor_msgs/Image names
# The channels of each packed encoding, and OpenCV's conversion to RGB.
ENCODINGS = {
    "rgb8": (3, ""),
    "bgr8": (3, "COLOR_BGR2RGB"),
    "rgba8": (4, "COLOR_RGBA2RGB"),
    "bgra8": (4, "COLOR_BGRA2RGB"),
    "mono8": (1, "COLOR_GRAY2RGB"),
    "yuv422": (2, "COLOR_YUV2RGB_UYVY"),
    "yuv422_yuy2": (2, "COLOR_YUV2RGB_YUY2"),
}


@dataclass(slots=True, eq=False)
class Frame:
    """One upright image in the encoding that it arrived in, so that only the pixels in use need converting."""

    stamp_ns: int
    view: str
    width: int
    height: int
    encoding: str  # one of ENCODINGS, or PLANAR
    pixels: np.ndarray  # (height, width, channels) uint8; for PLANAR, the Y plane as one channel
    chroma: tuple[np.ndarray, ...] = ()  # for PLANAR, the U and V planes, at half the size

    def rgb(self, left: int = 0, top: int = 0, right: int | None = None, bottom: int | None = None) -> np.ndarray:
        """A copy of the image in RGB, or of a part whose edges are even numbers."""
        import cv2  # not on the path of keypoint files, which import this module

        part = self.pixels[top:bottom, left:right]
        height, width = part.shape[:2]
        if self.encoding == PLANAR:
            halves = [plane[top // 2 :, left // 2 :][: height // 2, : width // 2] for plane in self.chroma]
            return cv2.cvtColorTwoPlane(part, cv2.merge(halves), cv2.COLOR_YUV2RGB_NV12)
        conversion = ENCODINGS[self.encoding][1]
        return cv2.cvtColor(part, getattr(cv2, conversion)) if conversion else part.copy()

    def brightness(self) -> np.ndarray:
        """A view of the channel that is nearest to brightness: luma, grey or green."""
        return self.pixels[..., 0 if self.encoding in (PLANAR, "mono8", "yuv422_yuy2") else 1]


@dataclass(slots=True, eq=False)
class Silhouette:
    """The followed person's mask, in an upright square crop around them."""

    stamp_ns: int
    view: str
    mask: np.ndarray  # (size, size) uint8, 255 on the person
