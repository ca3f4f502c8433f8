import numpy as np
import pytest
from scenes import RED, Figure, moving
from videos import write_video

from gait_pd.errors import InputError
from gait_pd.items.keypoints import Keypoints, observed_state
from gait_pd.items.walk import Step
from gait_pd.report.overlay import draw_skeleton, write_overlay
from gait_pd.sources.video import Video

POINTS = Figure(RED, moving((0, 300))).points(0).astype(np.float32)


def keypoints(stamp_ns):
    return Keypoints(stamp_ns, "lateral", 0, 480, 270, POINTS, observed_state(POINTS))


def test_a_skeleton_is_drawn_where_it_is_at_any_scale():
    image = np.zeros((540, 960, 3), np.uint8)
    draw_skeleton(image, keypoints(0))
    down, across = np.nonzero(image.any(axis=2))
    assert (across.mean(), down.min(), down.max()) == pytest.approx((600, 2 * 138, 2 * 216), abs=6)


def test_the_overlay_keeps_the_times_and_marks_the_right_frames(tmp_path):
    times_s = [0, 0.03, 0.1, 0.12, 0.2, 0.25]
    source = write_video(tmp_path / "walk.mp4", [np.zeros((270, 480, 3), np.uint8)] * 6, times_s, rotation=90)
    step = Step(0, 0, "left", -0.4, -0.3, 0.11, 0.51)
    write_overlay(source, tmp_path / "overlay.mp4", [keypoints(30_000_000), keypoints(200_000_000)], [step])
    frames = list(Video(tmp_path / "overlay.mp4"))
    assert [frame.stamp_ns / 1e9 for frame in frames] == pytest.approx(times_s)
    assert [frame.rgb()[100:].max() > 100 for frame in frames] == [False, True, False, False, True, False]
    assert [frame.rgb()[:15].max() > 100 for frame in frames] == [False] * 3 + [True] * 3
    with pytest.raises(InputError, match="will not be overwritten"):
        write_overlay(source, source, [], [])
