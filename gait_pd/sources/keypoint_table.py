"""CSV files of named joints: a row for each frame, or a row for each joint in each frame."""

import re
from array import array
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from gait_pd.errors import InputError
from gait_pd.skeleton import INDEX, JOINTS
from gait_pd.sources.joints import joint_name
from gait_pd.sources.people import follow_walker
from gait_pd.sources.points import PointFile, check_length, frame_times, from_table
from gait_pd.sources.table import Row, read_table

_AXES = "x", "y", "confidence|conf|c|score|visibility|vis|v|likelihood|probability|prob"
_UNIT = "(?:_(?:px|pixels?|norm|normali[sz]ed))?"
_SECONDS = {"time_s": 1, "time_sec": 1, "time_seconds": 1, "timestamp_s": 1, "seconds": 1, "time_ms": 1e-3}
_SECONDS |= {"timestamp_ms": 1e-3, "time": 1, "timestamp": 1, "t": 1}
_FRAMES = "frame", "frame_id", "frame_index", "frame_idx", "frame_number", "frame_no"
_NAMES = "joint", "keypoint", "landmark", "name"
_PEOPLE = "track_id", "person_id", "person"
_Poses = tuple[np.ndarray, list[str], list[str], np.ndarray]  # each pose's time or frame and person; joints; points


def read_keypoint_table(path: Path, fps: float = 0.0, image_size: tuple[int, int] | None = None) -> PointFile:
    required = [f"(.+_)?{axis}{_UNIT}|{axis}_.+" for axis in "xy"]
    rows = read_table(path, required, "of joints, such as left_ankle_x and left_ankle_y")
    first = next((row for row in rows if re.search(r"\d", "".join(row.cells.values()))), None)  # past a row of units
    if first is None:
        raise InputError(f"{path} holds no frames")
    clock, person, name = (_first_of(names, first) for names in ([*_SECONDS, *_FRAMES], _PEOPLE, _NAMES))
    columns = _joint_columns(first)
    if not columns and name:
        keys, people, joints, points = _read_long(chain([first], rows), clock, person, name)
    else:
        keys, people, joints, points = _read_wide(chain([first], rows), clock, person, columns)
    check_length(len(keys), path)
    times, frame = np.unique(keys, return_inverse=True)
    time_s = times * _SECONDS[clock] if clock in _SECONDS else frame_times(times, fps, path)
    width, height = first.number("image_width"), first.number("image_height")
    if image_size is None and 2 <= width <= 65535 and 2 <= height <= 65535:
        image_size = int(width), int(height)
    if not person and len(times) < 0.9 * len(keys):
        raise InputError(
            f"{path}: rows share a {clock}; give more decimals, or a person column if it shows several people"
        )
    points, track_id = follow_walker(time_s, frame, points, joints, path)
    if person and track_id is None:  # one at a time, so the file's own ids say who is who
        track_id = np.empty(len(times), int)
        track_id[frame] = np.unique(people, return_inverse=True)[1]
    return from_table(path, time_s, joints, points, image_size, track_id)


def _first_of(names: Iterable[str], row: Row) -> str:
    return next((name for name in names if name in row.cells), "")


def _joint_columns(row: Row) -> dict[str, list[str]]:
    """The columns of x, y and confidence for each joint that has the first two."""
    found: dict[str, list[str]] = {}
    for column in row.cells:
        for index, axis in enumerate(_AXES):
            match = re.fullmatch(f"(.+)_(?:{axis}){_UNIT}|(?:{axis})_(.+)", column)
            if match and (joint := joint_name(match[1] or match[2])):
                names = found.setdefault(joint, ["", "", ""])
                if names[index] and index < 2:
                    raise InputError(f"{row.path}: both {names[index]} and {column} give the same coordinate")
                names[index] = column
    return {joint: names for joint, names in found.items() if names[0] and names[1]}


def _key(row: Row, clock: str, count: int) -> float:
    key = row.number(clock) if clock else count
    if not np.isfinite(key):
        raise row.error(f"{clock} is not given")
    return key


def _read_wide(rows: Iterable[Row], clock: str, person: str, columns: dict[str, list[str]]) -> _Poses:
    names = list(chain(*columns.values()))
    keys, people, values = array("d"), [], array("f")
    for row in rows:
        keys.append(_key(row, clock, len(keys)))
        people.append(row.text(person))
        values.extend(map(row.number, names))
    return np.array(keys), people, list(columns), np.array(values).reshape(len(keys), len(columns), 3)


def _read_long(rows: Iterable[Row], clock: str, person: str, name: str) -> _Poses:
    poses: dict[tuple[float, str], np.ndarray] = {}
    named: dict[str, str | None] = {}
    axes: list[str] = []
    for row in rows:
        if not clock:
            raise InputError(f"{row.path} has a row for each joint, but no frame or time column")
        axes = axes or [next((c for c in row.cells if re.fullmatch(f"(?:{axis}){_UNIT}", c)), "") for axis in _AXES]
        if (text := row.text(name)) not in named:
            named[text] = joint_name(text)
        if (key := (_key(row, clock, 0), row.text(person))) not in poses:
            poses[key] = np.full((len(JOINTS), 3), np.nan, np.float32)
        if joint := named[text]:
            if np.isfinite(poses[key][INDEX[joint], 0]):
                raise row.error(f"{text} comes twice in one frame; add a person column if it shows several people")
            poses[key][INDEX[joint]] = [row.number(axis) for axis in axes]
    joints = [joint for joint in JOINTS if joint in named.values()]
    points = np.array(list(poses.values()))[:, [INDEX[joint] for joint in joints]]
    return np.array([key for key, _ in poses]), [who for _, who in poses], joints, points
