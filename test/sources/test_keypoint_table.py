import numpy as np
import pytest
from numpy.testing import assert_allclose
from recordings import BODY_25, SIZE, bystander, read_back, walk, write_csv

from gait_pd.errors import InputError
from gait_pd.sources.joints import joint_name
from gait_pd.sources.recording import read_recording

POINTS = walk()


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"separator": ";"},
        {"separator": "\t", "title": "Walk 3\n\n"},
        {"heading": "{axis}.{joint}"},
        {"heading": "{joint} {axis} (px)"},
    ],
)
def test_reads_pixels_however_they_were_saved(tmp_path, form):
    xy, frames = read_back(read_recording(write_csv(tmp_path / "a.csv", POINTS, **form)))
    assert_allclose(xy, POINTS[..., :2], atol=1e-3)
    assert (frames[30].stamp_ns, frames[0].image_width, frames[0].image_height) == (10**9, *SIZE)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [("LAnkle", "left_ankle"), ("ankle_r", "right_ankle"), ("LEFT_FOOT_INDEX", "left_toe"), ("RHip", "right_hip"),
     ("Hip", "mid_hip"), ("shoulder_l", "left_shoulder"), ("heel_r", "right_heel"), ("heel", None), ("shoulder", None)],
)  # fmt: skip
def test_joint_names(theirs, ours):
    assert joint_name(theirs) == ours


@pytest.mark.parametrize("low", [0, -1])
def test_normalised_points_take_the_image_size(tmp_path, low):
    points = POINTS / [*SIZE, 1] * [1 - low, 1 - low, 1] + [low, low, 0]
    path = write_csv(tmp_path / "a.csv", points)
    recording = read_recording(path, image_size=SIZE)
    assert recording.true_proportions
    assert_allclose(read_back(recording)[0], POINTS[..., :2], atol=0.01)
    assert not read_recording(path).true_proportions


def test_a_row_for_each_joint_and_person(tmp_path):
    lines = ["Frame,Person,Landmark,X,Y,Visibility"]
    for person, points in (("b", bystander(POINTS, 300)), ("a", POINTS)):
        for frame, pose in enumerate(points):
            lines += [
                f"{frame + 1},{person},{joint},{x},{y},{c}" for joint, (x, y, c) in zip(BODY_25, pose, strict=True)
            ]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    assert_allclose(read_back(read_recording(tmp_path / "a.csv", fps=30))[0], POINTS[..., :2], atol=1e-3)


def test_ids_keep_people_apart_who_come_one_at_a_time(tmp_path):
    header, *lines = write_csv(tmp_path / "a.csv", POINTS).read_text().splitlines()
    lines = [f"{'ann' if frame < 100 else 'bob'},{line}" for frame, line in enumerate(lines)]
    (tmp_path / "a.csv").write_text("\n".join([f"person,{header}", *lines]))
    frames = list(read_recording(tmp_path / "a.csv"))
    assert frames[99].track_id != frames[100].track_id


def test_names_what_is_wrong(tmp_path):
    with pytest.raises(InputError, match="wrong skeleton: it lacks left_hip"):
        read_recording(write_csv(tmp_path / "a.csv", POINTS[:, :8], BODY_25[:8]))
    (tmp_path / "b.csv").write_text("subject,age\na,70\n")
    with pytest.raises(InputError, match="left_ankle_x"):
        read_recording(tmp_path / "b.csv")
    text = write_csv(tmp_path / "c.csv", np.repeat(POINTS, 2, axis=0)).read_text()
    (tmp_path / "c.csv").write_text(text.replace("time_s", "frame"))
    with pytest.raises(InputError, match="--fps"):
        read_recording(tmp_path / "c.csv")
