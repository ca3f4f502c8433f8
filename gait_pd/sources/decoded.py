"""Turning what FFmpeg decodes into upright frames with square pixels."""

from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from gait_pd.items.frame import PLANAR, Frame
from gait_pd.sources.images import check_size


class FrameMaker:
    """Gives every picture of a stream the size and the orientation in which a player shows the first."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: Fraction | None, view: str, name: str) -> None:
        self._view = view
        self._reformatter = VideoReformatter()
        # Two rows and two columns share a colour, so sizes are even.
        self._stored = round(first.width * (pixel_aspect or 1)) & ~1, first.height & ~1
        check_size(*self._stored, name)
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = (1, 0, 0, 0, 1) if matrix is None else np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        self._transposed = abs(b) > abs(a)
        flips = (c < 0, b < 0) if self._transposed else (a < 0, d < 0)
        self._flip = {(True, False): 1, (False, True): 0, (True, True): -1}.get(flips)
        self.width, self.height = self._stored[::-1] if self._transposed else self._stored

    def __call__(self, picture: av.VideoFrame, stamp_ns: int) -> Frame:
        width, height = self._stored
        full_range = picture.color_range == ColorRange.JPEG
        if full_range or (picture.format.name, picture.width, picture.height) != (PLANAR, width, height):
            source = ColorRange.JPEG if full_range else ColorRange.MPEG
            picture = self._reformatter.reformat(
                picture, width, height, PLANAR, src_color_range=source, dst_color_range=ColorRange.MPEG
            )
        luma, *chroma = (self._upright(plane) for plane in picture.planes)
        return Frame(stamp_ns, self._view, self.width, self.height, PLANAR, luma[..., None], tuple(chroma))

    def _upright(self, plane: av.video.plane.VideoPlane) -> np.ndarray:
        data = np.frombuffer(plane, np.uint8)  # type: ignore[call-overload]
        rows = data[: plane.height * plane.line_size].reshape(plane.height, -1)
        pixels = cv2.transpose(rows[:, : plane.width]) if self._transposed else rows[:, : plane.width]
        return pixels if self._flip is None else cv2.flip(pixels, self._flip)
