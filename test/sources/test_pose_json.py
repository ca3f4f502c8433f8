import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from recordings import bystander, read_back, shuffled_people, walk, write_openpose

from gait_pd.errors import InputError
from gait_pd.items.keypoints import NOBODY
from gait_pd.sources.joints import ALPHAPOSE, OPENPOSE
from gait_pd.sources.recording import read_recording


def test_orders_are_those_that_the_tools_document():
    assert [OPENPOSE[25][i] for i in (8, 11, 12, 19, 21, 24)] == [
        "mid_hip",
        "right_ankle",
        "left_hip",
        "left_toe",
        "left_heel",
        "right_heel",
    ]
    assert [OPENPOSE[18][i] for i in (1, 8, 10, 13)] == ["neck", "right_hip", "right_ankle", "left_ankle"]
    assert [ALPHAPOSE[26][i] for i in (5, 15, 19, 21, 24)] == [
        "left_shoulder",
        "left_ankle",
        "mid_hip",
        "right_toe",
        "left_heel",
    ]


@pytest.mark.parametrize(("count", "seed"), [(25, 0), (25, 1), (18, 2), (18, 3)])
def test_follows_the_walker_past_bystanders(tmp_path, count, seed):
    joints, rng = OPENPOSE[count], np.random.default_rng(seed)
    points = walk(joints, seed, passes=3)
    others = bystander(points, rng.uniform(600, 900), 0.8), bystander(points, rng.uniform(1100, 1400), 1.1)
    folder = write_openpose(tmp_path / "walk", points, *others, seed=seed)
    xy, frames = read_back(read_recording(folder, fps=30), joints)
    assert_allclose(xy, points[..., :2], atol=1e-3)
    assert {frame.track_id for frame in frames} == {0, NOBODY}


def test_another_walker_gets_another_id(tmp_path):
    first = walk(passes=1)
    points = np.concatenate([first, np.full_like(first[:30], np.nan), first * [1, 0.7, 1]])
    frames = list(read_recording(write_openpose(tmp_path / "walk", points, bystander(points, 900, 0.5)), fps=30))
    assert {frame.track_id for frame in frames} == {0, 1, NOBODY}


@pytest.mark.parametrize("form", ["coco", "halpe", "open", "cmu"])
def test_alphapose(tmp_path, form):
    joints = {"coco": ALPHAPOSE[17], "halpe": ALPHAPOSE[26]}.get(form, OPENPOSE[18])
    points = walk(joints)
    points[:5] = np.nan
    frames = {f"{number}.jpg": poses for number, poses in enumerate(shuffled_people([points])) if poses}
    if form in ("open", "cmu"):
        people, key = ("people", "pose_keypoints_2d") if form == "open" else ("bodies", "joints")
        content = {name: {people: [{key: pose} for pose in poses]} for name, poses in frames.items()}
    else:
        content = [{"image_id": name, "keypoints": pose} for name in sorted(frames) for pose in frames[name]]
    (tmp_path / "results.json").write_text(json.dumps(content))
    xy, _ = read_back(read_recording(tmp_path / "results.json", fps=30), joints)
    assert_allclose(xy, points[: len(xy), :, :2], atol=1e-3)
    assert np.isnan(points[len(xy) :]).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"people": []}', "give its folder"),
        (json.dumps([{"image_id": "0.jpg", "keypoints": [1] * 63}]), "wrong skeleton: 21 joints"),
        (json.dumps([{"image_id": n, "keypoints": [1] * 51} for n in (0, 10**9)]), "limit"),
        (json.dumps([{"image_id": 0, "keypoints": [1] * 51}] * 51), "limit is 50"),
        ('{"steps": 3}', "neither OpenPose nor AlphaPose"),
        ("[]", "no frames"),
        ("[{", "not valid JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
    ids=lambda value: value[:20],
)
def test_names_what_is_wrong(tmp_path, content, cause):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_recording(tmp_path / "a.json", fps=30)


def test_needs_the_frame_rate(tmp_path):
    with pytest.raises(InputError, match="--fps"):
        read_recording(write_openpose(tmp_path / "walk", walk()[:3]))
