"""Cameras from ROS's calibration file, with an optional `floor_from_camera`, and from `camera_info`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from gait_pd.errors import InputError
from gait_pd.items.camera import DISTORTION_MODELS, Camera

MAX_BYTES = 100_000
HEIGHTS_M = 0.05, 10.0  # of a camera above the floor
MAX_DISTANCE_M = 1000.0
_MOUNTING = "floor_from_camera"


def read_camera_file(path: Path, view: str) -> Camera:
    try:
        return _camera(_load(Path(path)), view)
    except OSError as error:
        raise InputError(f"cannot read the camera file {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"camera file {path}: {error}") from None


def write_camera_file(path: Path, camera: Camera) -> None:
    """Write a file that ROS's camera drivers read too."""

    def matrix(values: np.ndarray) -> dict[str, Any]:
        rows, cols = np.atleast_2d(values).shape
        return {"rows": rows, "cols": cols, "data": values.ravel().tolist()}

    fields = {
        "image_width": camera.image_width,
        "image_height": camera.image_height,
        "camera_name": camera.view,
        "camera_matrix": matrix(camera.matrix),
        "distortion_model": camera.distortion_model,
        "distortion_coefficients": matrix(camera.distortion),
        "rectification_matrix": matrix(np.eye(3)),
        "projection_matrix": matrix(camera.matrix @ np.eye(3, 4)),
    }
    if camera.translation is not None and camera.rotation_xyzw is not None:
        fields[_MOUNTING] = {"translation": camera.translation.tolist(), "rotation_xyzw": camera.rotation_xyzw.tolist()}
    path.write_text(yaml.safe_dump(fields, default_flow_style=None, sort_keys=False), encoding="utf-8")


def from_camera_info(info: Any, view: str) -> Camera | None:
    """The lens in a sensor_msgs/CameraInfo, for the image as published. None if it holds no usable calibration."""
    matrix = np.array(info.k if hasattr(info, "k") else info.K, float).reshape(3, 3)  # ROS 1 bags use capitals
    distortion = np.array(info.d if hasattr(info, "d") else info.D, float)
    try:
        lens = _lens(view, info.width, info.height, matrix, info.distortion_model, distortion)
    except InputError:
        return None
    roi, binning = info.roi, np.maximum([info.binning_x, info.binning_y], 1)
    matrix[:2, 2] -= roi.x_offset, roi.y_offset
    matrix[:2] /= binning[:, None]
    width, height = np.array([roi.width or info.width, roi.height or info.height]) // binning
    return replace(lens, image_width=int(width), image_height=int(height), matrix=matrix)


class _Loader(yaml.BaseLoader):
    """Leaves every value as text, whatever its tag, and takes keys in any case, each once."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        fields = {}
        for key, value in node.value:
            name = re.sub(r"[\s-]+", "_", str(key.value if key.id == "scalar" else "").strip().lower())
            if name in fields:
                raise InputError(f"{name} is given twice, the second time on line {key.start_mark.line + 1}")
            fields[name] = self.construct_object(value, deep)
        return fields


def _load(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_BYTES // 1000} kB")
    # OpenCV opens its files with a line that is not YAML.
    text = re.sub(r"^%YAML.*", "", data.decode("utf-8-sig", "replace")).replace("\xa0", " ").expandtabs(4)
    try:
        fields = yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"; check the indentation and punctuation at line {mark.line + 1}" if mark else " in UTF-8"
        raise InputError(f"it is not YAML{where}") from None
    if not isinstance(fields, dict):
        raise InputError("it holds no fields such as camera_matrix")
    return fields


def _camera(fields: dict[str, Any], view: str) -> Camera:
    width, height = (_numbers(fields, name, 1)[0] for name in ("image_width", "image_height"))
    model = fields.get("distortion_model", "")
    if not isinstance(model, str):
        raise InputError(f"distortion_model must be one of {', '.join(DISTORTION_MODELS)}")
    matrix = _numbers(fields, "camera_matrix", 9).reshape(3, 3)
    lens = _lens(view, width, height, matrix, model, _numbers(fields, "distortion_coefficients"))
    mounting = fields.get(_MOUNTING)
    if mounting is None:
        if stray := [name for name in fields if "floor" in name or name in ("translation", "rotation_xyzw")]:
            raise InputError(f"{stray[0]} is not understood; a mounting is {_MOUNTING}, with its fields indented")
        return lens
    if not isinstance(mounting, dict):
        raise InputError(f"{_MOUNTING} must hold translation and rotation_xyzw, indented below it")
    translation, rotation = _numbers(mounting, "translation", 3, "xyz"), _numbers(mounting, "rotation_xyzw", 4, "xyzw")
    if not HEIGHTS_M[0] <= translation[2] <= HEIGHTS_M[1] or np.abs(translation).max() > MAX_DISTANCE_M:
        raise InputError(
            f"translation is {translation.tolist()}; give metres, with z from {HEIGHTS_M[0]:g} to {HEIGHTS_M[1]:g}"
            " above the floor"
        )
    if np.abs(rotation).max() > 1.02 or abs(np.linalg.norm(rotation) - 1) > 0.02:
        raise InputError(f"rotation_xyzw is {rotation.tolist()}, which is not a unit quaternion")
    return replace(lens, translation=translation, rotation_xyzw=rotation / np.linalg.norm(rotation))


def _numbers(fields: dict[str, Any], name: str, count: int | None = None, axes: str = "") -> np.ndarray:
    """A number, a list, a list of rows, a matrix's `data`, or a value for each of `axes`."""
    if name not in fields:
        raise InputError(f"it lacks {name}")
    value = fields[name]
    if isinstance(value, dict):
        value = value.get("data", [value.get(axis) for axis in axes] or None)
    rows = [row if isinstance(row, list) else [row] for row in (value if isinstance(value, list) else [value])]
    if (found := sum(map(len, rows))) > 16 or count not in (None, found):
        raise InputError(f"{name} has {found} numbers, where {count or 'at most 8'} are needed")
    return np.array([_number(text, name) for row in rows for text in row])


def _number(text: Any, name: str) -> float:
    if not isinstance(text, str):
        raise InputError(f"{name} must hold plain numbers")
    try:
        if abs(number := float(text)) < 1e12:
            return number
    except ValueError:
        pass
    raise InputError(f"{name} holds {text[:30]!r}, which is not a usable number")


def _lens(view: str, width: float, height: float, matrix: np.ndarray, model: str, distortion: np.ndarray) -> Camera:
    if not all(2 <= side <= 65535 and side == int(side) for side in (width, height)):
        raise InputError(f"the image size is {width:g} by {height:g}, not a width and height in pixels")
    focal, centre = np.diag(matrix)[:2] / max(width, height), matrix[:2, 2] / (width, height)
    plausible = ((focal > 0.1) & (focal < 20) & (centre > 0.2) & (centre < 0.8)).all()
    if not (plausible and np.allclose([matrix[1, 0], *matrix[2]], [0, 0, 0, 1]) and abs(matrix[0, 1]) < matrix[0, 0]):
        raise InputError(
            f"camera_matrix is not [fx, 0, cx, 0, fy, cy, 0, 0, 1] in pixels of a {width:g} by {height:g} image"
        )
    used = len(np.trim_zeros(distortion, "b"))
    model = model.strip().lower() or ("rational_polynomial" if used > 5 else "plumb_bob")
    model = "equidistant" if model == "fisheye" else model
    if model not in DISTORTION_MODELS:
        raise InputError(f"distortion_model is {model[:30]!r}; choose from {', '.join(DISTORTION_MODELS)}")
    count = DISTORTION_MODELS[model]
    # Decimal commas lengthen the list; OpenCV's own longer lists are 8, 12 or 14 numbers.
    if used > count or len(distortion) not in (*range(6), 8, 12, 14) or not np.isfinite(distortion).all():
        raise InputError(f"distortion_coefficients must be {count} numbers for {model}")
    return Camera(view, int(width), int(height), matrix, model, np.r_[distortion, np.zeros(count)][:count])
