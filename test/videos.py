"""Writing test videos the way phones and webcams do."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from gait_pd import assets
from gait_pd.errors import InputError

TICK = Fraction(1, 90_000)
OPTIONS = {
    "libx264": {"preset": "superfast", "crf": "16"},
    "libx265": {"preset": "ultrafast", "crf": "16", "x265-params": "log-level=none"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "16", "b": "0"},
    "mpeg4": {"qmin": "2", "qmax": "2"},
    "mjpeg": {"qmin": "2", "qmax": "2"},
}


def write_video(
    path,
    images,
    times_s=None,
    codec="libx264",
    pix_fmt="yuv420p",
    rotation=0,
    mirrored=False,
    stretch=1,
    sound_s=0,
    **muxer,
):
    """Write RGB `images` so that a player shows them as they are, however they are stored."""
    times_s = np.arange(len(images)) / 30 if times_s is None else times_s
    with av.open(f"file:{path}", "w", container_options=muxer) as container:
        stream = container.add_stream(codec, 30, options=OPTIONS[codec])
        tick = Fraction(1, 30) if path.suffix == ".avi" else TICK
        stream.pix_fmt, stream.codec_context.time_base = pix_fmt, tick
        stream.codec_context.sample_aspect_ratio = Fraction(stretch)
        if rotation or mirrored:
            if not hasattr(stream, "set_display_rotation"):
                pytest.skip("this PyAV cannot write a rotation")
            stream.set_display_rotation(rotation, hflip=mirrored)
        sound = container.add_stream("aac", 8000) if sound_s else None
        for image, time_s in zip(images, times_s, strict=True):
            stored = np.rot90(image[:, ::-1] if mirrored else image, -rotation // 90)
            stored = cv2.resize(stored, None, fx=1 / stretch, fy=1)
            picture = av.VideoFrame.from_ndarray(stored, "rgb24")
            if time_s == times_s[0]:
                stream.width, stream.height = picture.width, picture.height
            picture.pts, picture.time_base = round(time_s / tick), tick
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
        if sound:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound_s), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux(sound.encode(silence) + sound.encode())
    return path


def numbered_images(count, width=160, height=96):
    """Smooth images with no symmetry, each with a bar of its own length."""
    down, across = np.mgrid[:height, :width]
    base = np.dstack([across * 200 / width + 20, down * 200 / height + 20, np.full_like(down, 90)]).astype(np.uint8)
    return [cv2.rectangle(base.copy(), (0, 0), (2 * index, height // 3), (230, 230, 230), -1) for index in range(count)]


def fetched(asset):
    """An asset's file. The test is skipped where the package index cannot be reached."""
    try:
        return assets.fetch(asset)
    except InputError as error:
        pytest.skip(str(error))
