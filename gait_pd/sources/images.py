"""Frames from and to anything shaped like sensor_msgs' Image and CompressedImage, with no need for ROS."""

import array
import io
import re
from typing import Any

import cv2
import numpy as np

from gait_pd.errors import InputError
from gait_pd.items.frame import ENCODINGS, PLANAR, Frame, Silhouette

MAX_PIXELS = 8192 * 4352  # 8K
_ALIASES = {
    "8UC1": "mono8",
    "8UC3": "bgr8",
    "8UC4": "bgra8",
    "16UC1": "mono16",
    "uyvy": "yuv422",
    "yuyv": "yuv422_yuy2",
}
# OpenCV names a mosaic by its second row.
_BAYER = {
    "bayer_rggb8": cv2.COLOR_BayerBG2RGB,
    "bayer_bggr8": cv2.COLOR_BayerRG2RGB,
    "bayer_gbrg8": cv2.COLOR_BayerGR2RGB,
    "bayer_grbg8": cv2.COLOR_BayerGB2RGB,
}
_TWO_PLANES = ("nv12", "nv21")


def check_size(width: int, height: int, what: str) -> None:
    if min(width, height) < 16 or width * height > MAX_PIXELS:
        raise InputError(f"{what} is {width}x{height}; it must be from 16x16 up to 8192x4352 pixels")


def from_image(message: Any, view: str) -> Frame:
    """The frame in an Image. It shares the message's memory where it can."""
    stamp_ns, width, height = _stamp_ns(message), int(message.width), int(message.height)
    check_size(width, height, "the image")
    named = _ALIASES.get(message.encoding, message.encoding)
    encoding = re.sub(r"(?<=[a-z])16$", "8", named)
    if encoding not in (*ENCODINGS, *_BAYER, *_TWO_PLANES):
        known = ", ".join([*ENCODINGS, *_TWO_PLANES, *_BAYER])
        raise InputError(f"the image's encoding is {message.encoding!r}; use {known} or their 16-bit forms")
    if encoding in _TWO_PLANES:
        width, height = width & ~1, height & ~1
        rows = _rows(message, height * 3 // 2, width)
        planes = rows[height:, 0::2], rows[height:, 1::2]
        chroma = planes if encoding == "nv12" else planes[::-1]
        return Frame(stamp_ns, view, width, height, PLANAR, rows[:height, :, None], chroma)
    channels = ENCODINGS[encoding][0] if encoding in ENCODINGS else 1
    if channels == 2:
        width &= ~1  # two pixels share a colour
    if encoding == named:
        pixels = _rows(message, height, width * channels)
    else:
        pixels = _eight_bits(_rows(message, height, width * channels * 2), bool(message.is_bigendian))
    if encoding in _BAYER:
        return Frame(stamp_ns, view, width, height, "rgb8", cv2.cvtColor(pixels, _BAYER[encoding]))
    return Frame(stamp_ns, view, width, height, encoding, pixels.reshape(height, width, channels))


def from_compressed(message: Any, view: str) -> Frame:
    """The frame in a CompressedImage that holds a JPEG or a PNG."""
    from PIL import Image

    data = np.frombuffer(message.data, np.uint8)
    unreadable = InputError(f"the compressed image ({message.format!r}, {len(data)} bytes) is not a whole JPEG or PNG")
    try:  # the header alone, to refuse a huge image before decoding it
        size = Image.open(io.BytesIO(data.tobytes()), formats=("JPEG", "PNG")).size
    except (OSError, ValueError, Image.DecompressionBombError):
        raise unreadable from None
    check_size(*size, "the compressed image")
    pixels = cv2.imdecode(data, cv2.IMREAD_COLOR)
    if pixels is None:
        raise unreadable
    return Frame(_stamp_ns(message), view, pixels.shape[1], pixels.shape[0], "bgr8", pixels)


def to_silhouette(message: Any, view: str) -> Silhouette:
    return Silhouette(_stamp_ns(message), view, from_image(message, view).brightness())


def image_fields(frame: Frame) -> dict[str, Any]:
    """An Image's fields but for its header. A decoder's planes become `yuv422`, which loses nothing."""
    if frame.encoding != PLANAR:
        return _fields(frame.pixels, frame.encoding)
    colours = cv2.merge(frame.chroma).reshape(-1, frame.width).repeat(2, axis=0)
    return _fields(cv2.merge([colours, frame.pixels]), "yuv422")


def mask_fields(silhouette: Silhouette) -> dict[str, Any]:
    return _fields(silhouette.mask, "mono8")


def _fields(pixels: np.ndarray, encoding: str) -> dict[str, Any]:
    data = array.array("B")  # the one type that rclpy takes without checking each byte
    data.frombytes(np.ascontiguousarray(pixels).data.cast("B"))
    height, width = pixels.shape[:2]
    step = len(data) // height
    return {"height": height, "width": width, "encoding": encoding, "is_bigendian": 0, "step": step, "data": data}


def _stamp_ns(message: Any) -> int:
    return int(message.header.stamp.sec) * 10**9 + int(message.header.stamp.nanosec)


def _rows(message: Any, count: int, row_bytes: int) -> np.ndarray:
    """The image's rows, without their padding."""
    data, step = np.frombuffer(message.data, np.uint8), int(message.step)
    if step < row_bytes or len(data) < count * step:
        shape = f"{message.width}x{message.height} {message.encoding}"
        raise InputError(f"the image is corrupt: {len(data)} bytes in rows of {step} cannot hold {shape}")
    return data[: count * step].reshape(count, step)[:, :row_bytes]


def _eight_bits(rows: np.ndarray, big_endian: bool) -> np.ndarray:
    """The top eight of the bits in use: 10-bit and 12-bit sensors leave the highest ones empty."""
    values = np.ascontiguousarray(rows).view(">u2" if big_endian else "<u2")
    return (values >> max(int(values.max()).bit_length() - 8, 0)).astype(np.uint8)
