from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from videos import numbered_images, write_video

from gait_pd.errors import InputError
from gait_pd.items.frame import Silhouette
from gait_pd.pose.crop import Crop
from gait_pd.sources.images import from_compressed, from_image, image_fields, mask_fields, to_silhouette
from gait_pd.sources.video import Video

RGB = numbered_images(1)[0]
HEADER = SimpleNamespace(stamp=SimpleNamespace(sec=1_700_000_000, nanosec=5))
GREY = RGB[..., 0]


def image(pixels, encoding, padding=0, **changes):
    rows = np.pad(np.ascontiguousarray(pixels).view(np.uint8).reshape(len(pixels), -1), ((0, 0), (0, padding)))
    fields = {"width": 160, "height": 96, "step": rows.shape[1], "data": rows.tobytes()}
    return SimpleNamespace(header=HEADER, encoding=encoding, is_bigendian=pixels.dtype == ">u2", **fields | changes)


def mosaic(order):
    pixels = np.empty_like(GREY)
    for place, colour in enumerate(order):
        pixels[place // 2 :: 2, place % 2 :: 2] = RGB[place // 2 :: 2, place % 2 :: 2, "rgb".index(colour)]
    return pixels


def two_planes(order):
    planar = cv2.cvtColor(RGB, cv2.COLOR_RGB2YUV_I420)
    return np.vstack([planar[:96], planar[96:].reshape(2, -1)[::order].T.reshape(48, 160)])


LUMA, COLOURS = two_planes(1)[:96], two_planes(1)[96:].repeat(2, axis=0)
PIXELS = {
    "rgb8": RGB,
    "bgr8": RGB[..., ::-1],
    "8UC3": RGB[..., ::-1],
    "rgba8": cv2.cvtColor(RGB, cv2.COLOR_RGB2RGBA),
    "bgra8": cv2.cvtColor(RGB, cv2.COLOR_RGB2BGRA),
    "rgb16": (RGB.astype(np.uint16) * 256 + 7).astype(">u2"),
    "bgr16": RGB[..., ::-1].astype("<u2") * 16,  # a 12-bit sensor
    "yuv422": np.dstack([COLOURS, LUMA]),
    "yuv422_yuy2": np.dstack([LUMA, COLOURS]),
    "nv12": two_planes(1),
    "nv21": two_planes(-1),
    **{f"bayer_{order}8": mosaic(order) for order in ("rggb", "bggr", "gbrg", "grbg")},
}


@pytest.mark.parametrize("padding", [0, 13])
@pytest.mark.parametrize("encoding", PIXELS)
def test_each_encoding_gives_the_same_colours(encoding, padding):
    frame = from_image(image(PIXELS[encoding], encoding, padding), "lateral")
    assert (frame.stamp_ns, frame.width, frame.height) == (1_700_000_000_000_000_005, 160, 96)
    assert np.abs(frame.rgb().astype(int) - RGB).mean() < 1.5
    assert np.array_equal(frame.rgb(10, 20, 50, 80), frame.rgb()[20:80, 10:50])


def test_grey_images():
    for message in (image(GREY, "mono8", 3), image((GREY.astype(np.uint16) << 8).astype(">u2"), "mono16", 2)):
        assert np.array_equal(from_image(message, "lateral").rgb()[..., 2], GREY)


def test_a_published_frame_gives_the_network_exactly_the_same_pixels(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (96, 160, 3), np.uint8)
    (frame,) = Video(write_video(tmp_path / "a.mp4", [noise]))
    fields = image_fields(frame)
    received = from_image(SimpleNamespace(header=HEADER, **fields), "lateral")
    crop = Crop(70, 40, 90, 0.2)
    assert (fields["encoding"], fields["step"]) == ("yuv422", 320)
    assert np.array_equal(crop.cut(received, 32), crop.cut(frame, 32))
    assert np.array_equal(received.brightness(), frame.brightness())


def test_a_silhouette_survives_the_trip():
    mask = np.tril(np.full((64, 64), 255, np.uint8))
    message = SimpleNamespace(header=HEADER, **mask_fields(Silhouette(0, "lateral", mask)))
    assert np.array_equal(to_silhouette(message, "lateral").mask, mask)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"data": b"short"}, "corrupt"), ({"step": 100}, "corrupt"), ({"width": 0}, "0x96"), ({"height": 10**6}, "up to")],
)
def test_a_corrupt_image_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        from_image(image(RGB, "rgb8", **changes), "lateral")


def test_an_unknown_encoding_is_named():
    with pytest.raises(InputError, match=r"'32FC1'.*bgr8"):
        from_image(image(RGB, "32FC1"), "lateral")


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_compressed_images(suffix):
    data = cv2.imencode(suffix, RGB[..., ::-1])[1].tobytes()
    frame = from_compressed(SimpleNamespace(header=HEADER, format=suffix, data=data), "lateral")
    assert np.abs(frame.rgb().astype(int) - RGB).mean() < 1.5
    for broken in (b"", data[:20], data[: len(data) * 3 // 4]):
        with pytest.raises(InputError, match="not a whole JPEG or PNG"):
            from_compressed(SimpleNamespace(header=HEADER, format=suffix, data=broken), "lateral")
