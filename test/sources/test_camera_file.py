from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from gait_pd.errors import InputError
from gait_pd.items.camera import with_mounting
from gait_pd.sources.camera_file import MAX_BYTES, from_camera_info, read_camera_file, write_camera_file

TEXT = """image_width: 1280
image_height: 720
camera_matrix:
  rows: 3
  cols: 3
  data: [900, 0, 640, 0, 905.5, 360, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  data: [-0.1, 0.001, 0, 0, 0]
floor_from_camera:
  translation: [0, -4, 1.1]
  rotation_xyzw: [-0.8, 0, 0, 0.6]
"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "caméra 1.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_camera_file(path, "lateral")

    return read


def fields(camera):
    return {name: np.asarray(value).tolist() for name, value in vars(camera).items()}


def test_a_file_is_read_and_written_back(read, tmp_path):
    camera = read(TEXT)
    assert (camera.image_width, camera.matrix[1, 1], camera.distortion[1]) == (1280, 905.5, 0.001)
    assert camera.translation.tolist() == [0, -4, 1.1]
    write_camera_file(tmp_path / "copy.yaml", camera)
    assert fields(read_camera_file(tmp_path / "copy.yaml", "lateral")) == fields(camera)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("image_width", "\ufeffimage_width"),
        ("\n", "\r\n"),
        ("  ", "\t"),
        (": ", ":\xa0"),
        ("image_width", "%YAML:1.0\n---\n# made in 2026\nImage Width"),
        ("floor_from_camera", "Floor-From-Camera"),
        ("0.001", "1e-3"),
        ("1280", "'1280.0'"),
        ("plumb_bob", "Plumb_Bob"),
        (", 0, 0, 0]", "]"),
        ("[0, -4, 1.1]", "{x: 0, y: -4, z: +1.1}"),
        ("[-0.8, 0, 0, 0.6]", "{w: 0.6, x: -0.8, y: 0, z: 0}"),
        ("[900, 0, 640, 0, 905.5, 360, 0, 0, 1]", "[[900, 0, 640], [0, 905.5, 360], [0, 0, 1]]"),
        ("camera_matrix:", "camera_matrix: !!python/object/apply:os.system"),
    ],
)
def test_other_spellings_give_the_same_camera(read, old, new):
    assert fields(read(TEXT.replace(old, new))) == fields(read(TEXT))


def test_opencvs_own_file_is_read(read, tmp_path):
    camera, path = read(TEXT), tmp_path / "opencv.yaml"
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    for name, value in (("image_width", 1280), ("image_height", 720), ("camera_matrix", camera.matrix)):
        storage.write(name, value)
    storage.write("distortion_coefficients", camera.distortion[:, None])
    storage.release()
    assert fields(with_mounting(read_camera_file(path, "lateral"), camera)) == fields(camera)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[0, -4, 1.1]", "[0, -4000, 1100]", "give metres"),
        ("[0, -4, 1.1]", "[0, -400, 110]", "give metres"),
        ("1.1]", "1,1]", "translation has 4 numbers"),
        ("1.1]", "1.1 m]", "'1.1 m'"),
        ("1.1]", "nan]", "'nan'"),
        ("0.001", "0,001", "distortion_coefficients"),
        ("[-0.8, 0, 0, 0.6]", "[0, 0, 90, 0]", "unit quaternion"),
        ("rotation_xyzw", "rotation_wxyz", "lacks rotation_xyzw"),
        ("floor_from_camera", "camera_from_floor", "camera_from_floor is not understood"),
        ("  translation", "translation", "line"),
        ("900, 0, 640, 0, 905.5, 360, 0, 0, 1", "900, 0, 0, 0, 905.5, 0, 640, 360, 1", "camera_matrix"),
        ("900", "4.2", "in pixels"),
        ("1280", "640", "640 by 720"),
        ("plumb_bob", "omni", "'omni'"),
        ("image_height: 720", "image_height: 720\nImage_Height: 480", "given twice"),
        ("image_height: 720\n", "", "lacks image_height"),
        (TEXT, "", "no fields"),
        (TEXT, "[" * 5000, "not YAML"),
        (TEXT, "#" * (MAX_BYTES + 1), "limit of 100 kB"),
    ],
    ids=lambda text: text[:20],
)
def test_an_unusable_file_names_its_cause(read, old, new, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(TEXT.replace(old, new))
    assert "\n" not in str(error.value)
    assert "caméra 1.yaml" in str(error.value)


def test_bytes_that_are_no_file_of_ours_are_refused(read, tmp_path):
    for content in (TEXT.encode("utf-16"), np.random.default_rng(0).bytes(500)):
        with pytest.raises(InputError, match="not YAML in UTF-8"):
            read(content)
    with pytest.raises(InputError, match="cannot read"):
        read_camera_file(tmp_path, "lateral")


def camera_info(**changes):
    roi = SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0)
    lens = {"k": [900, 0, 640, 0, 900, 360, 0, 0, 1], "d": [], "distortion_model": ""}
    return SimpleNamespace(
        **{"width": 1280, "height": 720, "binning_x": 0, "binning_y": 0, "roi": roi} | lens | changes
    )


def test_camera_info_gives_the_lens_of_the_published_image():
    assert from_camera_info(camera_info(), "frontal").matrix[0].tolist() == [900, 0, 640]
    roi = SimpleNamespace(x_offset=100, y_offset=40, width=1000, height=600)
    cropped = from_camera_info(camera_info(roi=roi, binning_x=2, binning_y=2), "frontal")
    assert (cropped.image_width, cropped.image_height) == (500, 300)
    assert cropped.matrix[:2].tolist() == [[450, 0, 270], [0, 450, 160]]
    assert from_camera_info(camera_info(k=np.zeros(9)), "frontal") is None
