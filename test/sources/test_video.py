import threading

import av
import numpy as np
import pytest
from videos import numbered_images, write_video

from gait_pd.errors import InputError
from gait_pd.sources import video as video_module
from gait_pd.sources.video import Video

IMAGES = numbered_images(60)
TIMES_S = np.arange(60) / 30


def assert_shows(path, images=IMAGES, times_s=TIMES_S):
    video = Video(path, "frontal")
    frames = list(video)
    assert (video.height, video.width) == images[0].shape[:2]
    assert [frame.stamp_ns / 1e9 for frame in frames] == pytest.approx(times_s, abs=0.001)
    assert max(np.abs(frame.rgb().astype(int) - image).mean() for frame, image in zip(frames, images, strict=True)) < 3
    assert {frame.view for frame in frames} == {"frontal"}
    assert video.truncated == ""
    return video


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("plain.mp4", {}),
        ("turned.mov", {"rotation": 90}),
        ("turned.mp4", {"rotation": -90}),
        ("upside down.mp4", {"rotation": 180}),
        ("mirrored.mp4", {"mirrored": True}),
        ("mirrored and turned.mp4", {"mirrored": True, "rotation": 90}),
        ("hevc.mp4", {"codec": "libx265"}),
        ("ten bits.mov", {"codec": "libx265", "pix_fmt": "yuv420p10le"}),
        ("full range.mp4", {"pix_fmt": "yuvj420p"}),
        ("wide pixels.mp4", {"stretch": 2}),
        ("vp9.webm", {"codec": "libvpx-vp9"}),
        ("xvid.avi", {"codec": "mpeg4"}),
        ("h264.avi", {}),
        ("webcam.avi", {"codec": "mjpeg", "pix_fmt": "yuvj422p"}),
        ("camcorder.mts", {}),
        ("long sound.mkv", {"sound_s": 3}),
        ("long sound.mp4", {"sound_s": 3}),
        ("José's marche 100%d: n° 1.mp4", {}),
    ],
)
def test_every_kind_of_file_shows_the_same_frames(tmp_path, name, how):
    assert_shows(write_video(tmp_path / name, IMAGES, **how))


def test_the_header_gives_the_length_for_a_progress_bar(tmp_path):
    video = Video(write_video(tmp_path / "a.mp4", IMAGES))
    assert (video.frames, video.fps, video.duration_s) == (60, 30, pytest.approx(2, abs=0.04))


def test_odd_sizes_lose_one_row_and_column(tmp_path):
    video = Video(write_video(tmp_path / "a.mp4", numbered_images(3, 161, 97), pix_fmt="yuv444p"))
    assert [frame.rgb().shape for frame in video] == [(96, 160, 3)] * 3


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.webm", "libvpx-vp9")])
def test_variable_frame_rate_keeps_its_times_and_counts_from_the_first_frame(tmp_path, name, codec):
    times_s = np.cumsum(np.random.default_rng(0).uniform(0.015, 0.08, 60)).round(3)
    assert_shows(write_video(tmp_path / name, IMAGES, times_s + 5, codec), times_s=times_s - times_s[0])


def test_an_avi_keeps_the_gaps_of_dropped_frames(tmp_path):
    times_s = np.delete(np.arange(70), np.s_[20:30]) / 30
    assert_shows(write_video(tmp_path / "a.avi", IMAGES, times_s, "mpeg4"), times_s=times_s)


def test_an_edit_list_hides_the_frames_that_were_trimmed(tmp_path):
    path = write_video(tmp_path / "trimmed.mp4", IMAGES, TIMES_S - 20 / 30)
    assert assert_shows(path, IMAGES[20:], TIMES_S[:40]).duration_s == pytest.approx(40 / 30, abs=0.04)


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("a.mp4", {"movflags": "faststart"}),
        ("a.webm", {"codec": "libvpx-vp9"}),
        ("a.mkv", {"sound_s": 2}),
        ("a.avi", {"codec": "mjpeg", "pix_fmt": "yuvj420p"}),
    ],
)
def test_a_truncated_file_gives_what_is_there_and_says_so(tmp_path, name, how):
    path = write_video(tmp_path / name, IMAGES, **how)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * 0.75)])
    video = Video(path)
    assert 10 < len(list(video)) < 55
    assert "truncated" in video.truncated and "of 2." in video.truncated


def test_what_cannot_be_read_is_refused_in_one_line(tmp_path):
    whole = write_video(tmp_path / "whole.mp4", IMAGES)
    contents = {
        "empty.mp4": b"",
        "noise.avi": np.random.default_rng(0).bytes(5000),
        "no index.mp4": whole.read_bytes()[:3000],
        "playlist.mp4": b"ffconcat version 1.0\nfile whole.mp4\n",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    for name in (*contents, "absent.mp4", ""):
        with pytest.raises(InputError, match=f"^{tmp_path}/?{name}[^\n]*$"):
            Video(tmp_path / name)


def test_the_limits_of_size_and_length(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="is 8x8"):
        Video(write_video(tmp_path / "tiny.mp4", numbered_images(2, 8, 8)))
    with pytest.raises(InputError, match="hours or more; the limit is 4"):
        Video(write_video(tmp_path / "long.mkv", IMAGES[:3], [0, 1, 5 * 3600]))
    monkeypatch.setattr(video_module, "_duration_s", lambda *_: 0.0)  # a header that does not say
    with pytest.raises(InputError, match="the limit is 4"):
        list(Video(tmp_path / "long.mkv"))


def test_stopping_early_ends_the_decoding_thread(tmp_path):
    frames = iter(Video(write_video(tmp_path / "a.mp4", IMAGES)))
    next(frames)
    frames.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("decoder")]


def test_tags_that_are_not_utf_8_do_not_matter(tmp_path):
    path = tmp_path / "tagged.avi"
    with av.open(str(path), "w") as container:
        container.metadata["title"] = "cafX"
        stream = container.add_stream("mpeg4", 30, width=64, height=48, pix_fmt="yuv420p")
        for picture in (*(av.VideoFrame(64, 48, "yuv420p") for _ in range(3)), None):
            container.mux(stream.encode(picture))
    path.write_bytes(path.read_bytes().replace(b"cafX", b"caf\xe9"))
    assert len(list(Video(path))) == 3
