import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from recordings import BODY_25, read_back, walk, write_npz

from gait_pd.errors import InputError
from gait_pd.items.keypoints import NOBODY, RECOVERED
from gait_pd.skeleton import INDEX
from gait_pd.sources import points as limits
from gait_pd.sources.keypoint_file import write_keypoint_file
from gait_pd.sources.recording import read_recording

POINTS = walk(passes=9)  # more than one block


@pytest.mark.parametrize("seed", range(4))
def test_joint_order_clock_and_array_layout_change_nothing(tmp_path, seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(BODY_25))
    points = POINTS[:, order].astype(rng.choice(["<f4", ">f8"]), order="CF"[seed % 2])
    time_s = rng.uniform(0, 1e5) + np.arange(len(points)) / 30
    path = write_npz(tmp_path / "a.npz", points, np.array(BODY_25)[order], time_s=time_s)
    xy, frames = read_back(read_recording(path))
    assert_allclose(xy, POINTS[..., :2], atol=1e-3)
    assert_allclose([frame.stamp_ns for frame in frames], np.arange(len(points)) * 1e9 / 30, atol=10)
    assert {frame.track_id for frame in frames} == {0, NOBODY}


def test_what_is_written_reads_back_whole(tmp_path):
    frames = list(read_recording(write_npz(tmp_path / "a.npz", POINTS, track_id=np.full(len(POINTS), 7))))
    frames[40].state[INDEX["left_knee"]] = RECOVERED
    write_keypoint_file(tmp_path / "b.npz", frames)
    for before, after in zip(frames, read_recording(tmp_path / "b.npz"), strict=True):
        assert (before.stamp_ns, before.track_id) == (after.stamp_ns, after.track_id)
        assert_array_equal(before.points, after.points)
        assert_array_equal(before.state, after.state)


def test_zeros_and_infinities_are_missing(tmp_path):
    points = POINTS.copy()
    points[40, 10], points[41, 10, 0] = 0, np.inf
    xy, _ = read_back(read_recording(write_npz(tmp_path / "a.npz", points)))
    assert np.isnan(xy[40:42, 10]).all()


def test_a_file_without_times_takes_fps(tmp_path):
    path = write_npz(tmp_path / "a.npz", POINTS, time_s=None)
    assert list(read_recording(path, fps=50))[50].stamp_ns == 10**9


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"time_s": None}, "--fps"),
        ({"time_s": np.arange(len(POINTS)) * 33.3}, "in seconds"),
        ({"time_s": np.arange(5)}, "time_s has shape"),
        ({"time_s": np.full(len(POINTS), np.nan)}, "has no time"),
        ({"image_size": None}, "lacks image_size"),
        ({"image_size": [0, 0]}, "not a width and height"),
        ({"joints": [f"finger_{n}" for n in range(25)]}, "wrong skeleton"),
        ({"joints": BODY_25[:20]}, "shape"),
        ({"joints": np.array(BODY_25, object)}, "pickle"),
        ({"keypoints": POINTS[:0]}, "no frames"),
    ],
)
def test_names_what_is_wrong(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        read_recording(write_npz(tmp_path / "a.npz", POINTS, **changes))


def test_refuses_a_recording_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FRAMES", 100)
    with pytest.raises(InputError, match="limit of 100 frames"):
        read_recording(write_npz(tmp_path / "a.npz", POINTS))


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_file_is_an_input_error(tmp_path, seed):
    content = write_npz(tmp_path / "a.npz", POINTS).read_bytes()
    cut = np.random.default_rng(seed).integers(1, len(content) // 2)
    (tmp_path / "a.npz").write_bytes(content[:cut] + b"\xff" * 20 + content[cut + 20 :] if seed % 2 else content[:cut])
    with pytest.raises(InputError):
        list(read_recording(tmp_path / "a.npz"))
