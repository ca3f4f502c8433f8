from dataclasses import replace

import numpy as np
import pytest
from floor_scenes import frontal, lens_of, placed, walk
from photographed import CAMERAS, photograph
from PIL import Image

from gait_pd.cli.main import main
from gait_pd.sources.camera_file import read_camera_file, write_camera_file


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for view, camera in CAMERAS.items():
        Image.fromarray(photograph(camera)).save(folder / f"{view}.jpg", quality=90)
    Image.new("L", (640, 480), 128).save(folder / "empty.png")
    (folder / "broken.png").write_text("no picture")
    write_camera_file(folder / "lens.yaml", lens_of(CAMERAS["lateral"]))
    return folder


def calibrate(words, out):
    return main(["calibrate", *words.split(), "--out", str(out)])


def test_two_pictures_make_files_that_measure_a_walk(pictures, tmp_path, monkeypatch):
    monkeypatch.chdir(pictures)
    assert calibrate("--lateral lateral.jpg --frontal frontal.jpg --side-mm 160", tmp_path) == 0
    cameras = [read_camera_file(tmp_path / f"{view}.yaml", view) for view in CAMERAS]
    assert [camera.translation[2] for camera in cameras] == pytest.approx([1.2, 1.1], abs=0.01)
    sim = replace(walk(), cameras=CAMERAS)
    found = placed(sim, *cameras, *frontal(sim), height_m=0.0)
    assert found.scale.source == "pair"
    assert np.abs(found.length_error_m).mean() < 0.005
    assert np.nanmean(np.abs(found.width_error_m)) < 0.004


def test_a_known_lens_is_kept_and_the_camera_is_put_on_the_base(pictures, tmp_path, monkeypatch):
    monkeypatch.chdir(pictures)
    assert calibrate("--lateral lateral.jpg --lateral-lens lens.yaml --side-mm 160 --at 0 -3.8 92", tmp_path) == 0
    found, true = read_camera_file(tmp_path / "lateral.yaml", "lateral"), CAMERAS["lateral"]
    assert (found.matrix == true.matrix).all()
    assert found.translation == pytest.approx(true.translation, abs=0.005)
    assert np.degrees(2 * np.arccos(abs(found.rotation_xyzw @ true.rotation_xyzw))) < 0.1


def test_the_board_is_twelve_a4_pages(tmp_path):
    assert main(["calibrate", "--board", str(tmp_path / "board.pdf")]) == 0
    assert (tmp_path / "board.pdf").read_bytes().count(b"/MediaBox [ 0 0 595.2") == 12


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--lateral lateral.jpg", "--side-mm"),
        ("--lateral lateral.jpg --side-mm 16", "--side-mm"),
        ("--lateral empty.png --side-mm 160", "shows 0 sheets"),
        ("--lateral broken.png --side-mm 160", "cannot read the picture"),
        ("--lateral empty.png --lateral-lens lens.yaml --side-mm 160", "is 640x480, but lens.yaml is 1920x1080"),
        ("--lateral empty.png empty.png --frontal empty.png --side-mm 160", "as many frontal"),
    ],
)
def test_unusable_input_writes_nothing(pictures, tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(pictures)
    assert calibrate(words, tmp_path) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
