import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from recordings import SIZE, bystander, walk, write_csv, write_npz, write_openpose

from gait_pd.cli.main import main
from gait_pd.simulator import HEALTHY

POINTS = walk()
HEIGHT = "--height", str(HEALTHY.height_m)


@pytest.fixture
def analyze(capsys):
    def run(*words):
        assert main(["analyze", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def npz(tmp_path):
    return write_npz(tmp_path / "walk.npz", POINTS)


def column(result, name):
    return [step[name] for step in result["steps"] if not step["excluded"]]


def test_the_json_document(analyze, npz):
    result = analyze(npz, *HEIGHT)
    assert (result["format_version"], result["status"]) == (1, "ok")
    assert result["measures"]["cadence_spm"]["value"] == pytest.approx(HEALTHY.cadence_spm, rel=0.03)
    assert result["measures"]["step_length_m"]["value"] == pytest.approx(HEALTHY.step_length_m, rel=0.06)
    assert result["measures"]["step_width_m"]["value"] is None
    assert result["measures"]["step_width_m"]["reason"]
    assert result["screening"]["label"] != "parkinsonian"
    assert analyze(npz, "--height", f"{100 * HEALTHY.height_m:g}")["steps"] == result["steps"]


def test_every_keypoint_format_gives_the_same_steps(analyze, npz, tmp_path):
    clean = analyze(npz, *HEIGHT)
    for words in (
        [write_csv(tmp_path / "pixels.csv", POINTS, separator=";")],
        [write_csv(tmp_path / "unit.csv", POINTS / [*SIZE, 1]), "--image-size", "1920x1080"],
        [write_openpose(tmp_path / "openpose", POINTS, bystander(POINTS, 700)), "--fps", 30],
    ):
        result = analyze(*words, *HEIGHT)
        for name in ("heel_strike_s", "step_length_m"):
            assert column(result, name) == pytest.approx(column(clean, name), abs=1e-3)


def test_normalised_points_of_unknown_proportions_give_times_alone(analyze, npz, tmp_path):
    result = analyze(write_csv(tmp_path / "unit.csv", POINTS / [*SIZE, 1]), *HEIGHT)
    assert column(result, "heel_strike_s") == pytest.approx(column(analyze(npz), "heel_strike_s"), abs=0.005)
    assert "--image-size" in result["measures"]["step_velocity_mps"]["reason"]
    assert result["screening"]["label"] == "inconclusive"


def test_an_empty_room_is_a_result(analyze, tmp_path):
    result = analyze(write_npz(tmp_path / "empty.npz", POINTS * np.nan), "--out", tmp_path / "out")
    assert (result["status"], result["steps"], result["screening"]["label"]) == ("nobody", [], "inconclusive")


def test_two_people_are_never_pooled(analyze, tmp_path):
    first, second = walk(passes=1), walk(passes=3)
    track_id = [4] * len(first) + [9] * len(second)
    result = analyze(write_npz(tmp_path / "two.npz", np.concatenate([first, second]), track_id=track_id))
    assert [{step["track_id"] for step in one["steps"]} for one in (result, *result["other_walks"])] == [{9}, {4}]


def test_out_writes_the_json_the_table_the_plot_and_the_report(npz, tmp_path, capsys):
    out = tmp_path / "résultats du jour"
    assert main(["analyze", str(npz), *HEIGHT, "--out", str(out)]) == 0
    assert "Cadence" in capsys.readouterr().out
    assert {path.name for path in out.iterdir()} == {"assessment.json", "steps.csv", "steps.png", "report.html"}
    steps = json.loads((out / "assessment.json").read_text())["steps"]
    rows = csv.DictReader((out / "steps.csv").read_text().splitlines())
    assert [float(row["heel_strike_s"]) for row in rows] == [step["heel_strike_s"] for step in steps]


def test_one_bad_file_does_not_stop_a_folder(npz, tmp_path, capsys):
    (tmp_path / "a broken.mp4").write_bytes(b"not a video")
    (tmp_path / "visit 2").mkdir()
    write_csv(tmp_path / "visit 2" / "=walk.csv", POINTS)
    for _ in range(2):  # the second run must not take the first one's tables for recordings
        assert main(["analyze", str(tmp_path), "--out", str(tmp_path / "out")]) == 2
        assert capsys.readouterr().err.count("\n") == 1
    walks, steps = (
        list(csv.DictReader((tmp_path / "out" / name).read_text().splitlines())) for name in ("walks.csv", "steps.csv")
    )
    assert [(row["recording"], row["status"]) for row in walks] == [
        ("a broken.mp4", "error"),
        ("visit 2/=walk.csv", "ok"),
        ("walk.npz", "ok"),
    ]
    assert {row["recording"] for row in steps} == {"visit 2/=walk.csv", "walk.npz"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("analyze missing.mp4", "does not exist"),
        ("analyze walk.npz --height 65", "height_m is 65"),
        ("analyze walk.npz --height 0", "height_m is 0"),
        ("analyze walk.npz --age nan", "age_y"),
        ("analyze walk.npz --fps 0", "frame rate"),
        ("analyze walk.npz --set steps.colour=3", "unknown parameter 'colour'"),
        ("analyze walk.npz --set pose.backend=openpose", "choose from"),
        ("analyze walk.npz --lateral-camera nothing.yaml", "nothing.yaml"),
        ("analyze walk.npz --overlay --out out", "needs a video"),
        ("analyze walk.npz --out walk.npz", "walk.npz"),
        ("analyze steps.csv --out .", "would be overwritten"),
        ("keypoints walk.npz -o ./walk.npz", "would be overwritten"),
        ("analyse walk.npz", "invalid choice"),
    ],
)
def test_unusable_input_is_one_line_and_exit_2(npz, tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    before = npz.read_bytes(), write_csv(tmp_path / "steps.csv", POINTS[:60]).read_bytes()
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    assert (npz.read_bytes(), (tmp_path / "steps.csv").read_bytes()) == before


def test_keypoints_gives_a_row_for_each_frame_with_the_gaps_filled(tmp_path):
    points = POINTS.copy()
    points[40:50, 10] = np.nan
    assert main(["keypoints", str(write_npz(tmp_path / "in.npz", points)), "-o", str(tmp_path / "out.npz")]) == 0
    with np.load(tmp_path / "out.npz") as out:
        knee = list(out["joints"]).index("right_knee")
        assert out["keypoints"].shape == POINTS.shape
        assert set(out["state"][40:50, knee]) == {2}
        assert abs(out["keypoints"][40:50, knee, :2] - POINTS[40:50, 10, :2]).max() < 40


def test_keypoints_are_analysed_without_ros_torch_or_image_libraries(npz):
    blocked = ["rclpy", "gait_pd.msg", "torch", "sklearn", "cv2", "av", "matplotlib"]
    script = f"import sys; sys.modules.update(dict.fromkeys({blocked})); import gait_pd.cli.__main__"
    done = subprocess.run([sys.executable, "-c", script, "analyze", npz, "--json"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["status"] == "ok"


def test_a_folders_cohort_table_gives_each_persons_height(analyze, npz, tmp_path):
    (tmp_path / "Cohort.csv").write_text("Subject;Recording;Height (cm)\nann;walk.npz;150\nbob;walk.npz;\n")
    results = analyze(tmp_path, "--height", 1.8)["recordings"]
    assert [result["person"]["height_m"] for result in results] == [1.5, 1.8]
