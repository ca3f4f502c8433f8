"""The real networks, on the demo clip: a woman walks leftwards, while a man leaps about on a roof behind her."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest
from videos import fetched, write_video

from gait_pd import assets
from gait_pd.errors import InputError
from gait_pd.items.frame import Frame, Silhouette
from gait_pd.items.keypoints import MISSING, NOBODY, OBSERVED
from gait_pd.items.person import Person
from gait_pd.pipeline import Config, segments
from gait_pd.pose.settings import PoseSettings
from gait_pd.pose.stage import PoseStage, check
from gait_pd.skeleton import BLAZEPOSE, COCO, INDEX, MIRROR, pair
from gait_pd.sources.video import Video

HIP = INDEX["left_hip"]
FEET = pair("ankle") + pair("heel") + pair("toe")


@pytest.fixture(scope="module")
def demo():
    fetched(assets.POSE_LANDMARKS)
    return Video(fetched(assets.DEMO_CLIP))


@pytest.fixture(scope="module")
def stage(demo):
    return PoseStage(PoseSettings())


@pytest.fixture(scope="module")
def walk(demo):
    """Four seconds of the woman alone, in RGB."""
    return [frame.rgb(88, 480, 1560, 992) for frame in itertools.islice(demo, 62, 190)]


@pytest.fixture(scope="module")
def clean_steps(stage, walk):
    return steps_of(run(stage, frames_of(walk)))


def frames_of(images, start_ns=0):
    return [
        Frame(start_ns + index * 10**9 // 30, "lateral", image.shape[1], image.shape[0], "rgb8", image)
        for index, image in enumerate(images)
    ]


def run(stage, frames):
    return [item for frame in frames for item in stage.push(frame)] + stage.flush()


def steps_of(keypoints):
    found = segments(keypoints, Config(), Person(height_m=1.65))
    return [step for segment in found for step in segment.steps if not step.excluded]


def assert_same_steps(steps, clean):
    assert len(clean) >= 4
    assert [step.side for step in steps] == [step.side for step in clean]
    differences = [
        (a.heel_strike_s - b.heel_strike_s, a.step_length_m - b.step_length_m)
        for a, b in zip(steps, clean, strict=True)
    ]
    assert (np.abs(differences).mean(axis=0) < (0.01, 0.01)).all()


def assert_follows_the_woman(keypoints, joints):
    woman = [frame for frame in keypoints if frame.track_id == keypoints[120].track_id]
    hips = np.array([frame.points[HIP, :2] for frame in woman])
    assert len(woman) > 135 and np.nanmin(hips[:, 1]) > 650 and np.nanmax(hips[:, 0]) - np.nanmin(hips[:, 0]) > 1300
    assert set(np.flatnonzero(keypoints[120].state == OBSERVED)) == {INDEX[name] for name in joints}


def test_the_woman_is_followed_and_not_the_man(stage, demo):
    keypoints = run(stage, demo)
    assert len(keypoints) == 230
    assert_follows_the_woman(keypoints, BLAZEPOSE)
    points, state = np.array([frame.points for frame in keypoints]), np.array([frame.state for frame in keypoints])
    seen = points[state == OBSERVED]
    assert ((seen > 0) & (seen <= (1768, 994, 1))).all() and np.isnan(points[state == MISSING, :2]).all()
    assert all(frame.state.any() == (frame.track_id != NOBODY) for frame in keypoints)


def test_yolo_gives_the_same_item(demo, tmp_path):
    try:  # from the cache, or from an empty folder: never downloaded
        stage = PoseStage(PoseSettings(backend="yolo", weights=str(assets.named_folder() or tmp_path)))
    except InputError as error:
        pytest.skip(str(error))
    assert_follows_the_woman(run(stage, demo), COCO)


def test_yolo_refuses_a_silhouette_and_a_foreign_network(tmp_path):
    with pytest.raises(InputError, match="gives none"):
        PoseStage(PoseSettings(backend="yolo", silhouette=True))
    (tmp_path / "yolo-pose.onnx").write_text("not a network")
    with pytest.raises(InputError, match="is not a YOLO-pose network"):
        check(PoseSettings(backend="yolo", weights=str(tmp_path)))


def test_full_precision_finds_the_same_steps(walk, clean_steps):
    stage = PoseStage(PoseSettings(reduced_precision=False))
    assert_same_steps(steps_of(run(stage, frames_of(walk))), clean_steps)


@pytest.mark.parametrize(
    ("name", "scale", "how"),
    [
        ("phone.mov", 1, {"codec": "libx265", "pix_fmt": "yuv420p10le", "rotation": -90}),
        ("browser.webm", 1, {"codec": "libvpx-vp9"}),
        ("webcam.avi", 0.75, {"codec": "mjpeg", "pix_fmt": "yuvj422p"}),
        ("wide as 4K.avi", 2.61, {"codec": "mpeg4"}),
    ],
)
def test_recordings_as_they_come_give_the_same_steps(stage, walk, clean_steps, tmp_path, name, scale, how):
    size = round(1472 * scale / 2) * 2, round(512 * scale / 2) * 2
    path = write_video(tmp_path / name, [cv2.resize(image, size) for image in walk], **how)
    assert_same_steps(steps_of(run(stage, Video(path))), clean_steps)


def test_dropped_frames_give_the_same_steps(stage, walk, clean_steps):
    kept = [frame for index, frame in enumerate(frames_of(walk)) if index % 7 not in (3, 5)]
    assert_same_steps(steps_of(run(stage, kept)), clean_steps)


def test_mirroring_swaps_the_sides_and_shifting_the_clock_changes_nothing(stage, walk):
    points = np.array([frame.points for frame in run(stage, frames_of(walk[:30]))])
    later = run(stage, frames_of(walk[:30], start_ns=1_700_000_000 * 10**9))
    assert np.array_equal([frame.points for frame in later], points, equal_nan=True)
    mirrored = np.array(
        [frame.points[MIRROR] for frame in run(stage, frames_of([image[:, ::-1] for image in walk[:30]]))]
    )
    assert np.nanmedian(np.abs((1472, 0) + mirrored[:, FEET, :2] * (-1, 1) - points[:, FEET, :2])) < 2


def test_hidden_feet_lose_their_confidence(stage, walk):
    covered = [cv2.rectangle(image.copy(), (0, 340), (1472, 512), (110, 90, 70), -1) for image in walk[30:50]]
    confidence = [
        np.nanmedian([frame.points[FEET, 2] for frame in run(stage, frames_of(images))[5:]])
        for images in (walk[30:50], covered)
    ]
    assert confidence[0] > 0.6 and confidence[1] < 0.25


def test_the_silhouette_is_switched_at_run_time_and_is_upright_and_unmirrored(stage, walk):
    frames = frames_of(walk[20:36])
    for frame in frames[:-1]:
        assert len(stage.push(frame)) == 1
    stage.silhouette = True
    silhouette, keypoints = stage.push(frames[-1])
    stage.silhouette = False
    stage.flush()
    assert isinstance(silhouette, Silhouette) and silhouette.stamp_ns == keypoints.stamp_ns
    rows = np.flatnonzero(silhouette.mask.any(axis=1))
    assert set(np.unique(silhouette.mask)) == {0, 255} and 170 < np.ptp(rows) < 240
    # The crop is centred on the hips, and the limbs lie inside the mask.
    offsets = keypoints.points[:, :2] - keypoints.points[pair("hip"), :2].mean(axis=0)
    scale = (rows[-1] - 128) / offsets[FEET, 1].max()
    x, y = (128 + scale * offsets[pair("knee") + pair("ankle") + pair("ear")]).astype(int).T
    assert cv2.dilate(silhouette.mask, np.ones((5, 5), np.uint8))[y, x].all()


def test_repeated_stamps_and_a_new_image_size_are_survived_and_ids_are_never_reused(stage, walk):
    frames = frames_of(walk[20:28])
    smaller = frames_of([image[:, 400:] for image in walk[28:36]], frames[-1].stamp_ns + 1)
    keypoints = run(stage, [*frames, replace(frames[-1]), *smaller])
    assert NOBODY < keypoints[7].track_id == keypoints[8].track_id < keypoints[-1].track_id


@pytest.mark.parametrize("shape", [(16, 16), (16, 800), (401, 17)])
def test_noise_of_any_shape_shows_nobody(stage, shape):
    images = np.random.default_rng(0).integers(0, 256, (8, *shape, 3), np.uint8)
    assert {frame.track_id for frame in run(stage, frames_of(images))} == {NOBODY}


def test_check_names_the_device(demo):
    assert check(PoseSettings(reduced_precision=False)) in (
        "blazepose on cpu",
        "blazepose on cuda",
        "blazepose on tensorrt",
    )
