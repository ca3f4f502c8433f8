"""OpenPose's folders of JSON files, and AlphaPose's JSON in its three formats."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gait_pd.errors import InputError
from gait_pd.sources.joints import ALPHAPOSE, OPENPOSE
from gait_pd.sources.people import follow_walker
from gait_pd.sources.points import PointFile, check_length, frame_times, from_table

MAX_BYTES = 500_000_000
_POINT_KEYS = "pose_keypoints_2d", "pose_keypoints", "joints"


def frame_files(folder: Path) -> list[Path]:
    """The JSON files of a folder that are numbered like frames."""
    return [path for path in folder.iterdir() if re.fullmatch(r"(?!\.).*?\d+(_keypoints)?\.json", path.name, re.I)]


def read_pose_json(path: Path, fps: float = 0.0, image_size: tuple[int, int] | None = None) -> PointFile:
    orders: Mapping[int, Sequence[str | None]] = OPENPOSE
    try:
        if path.is_dir():
            frames = list(_folder(path))
        elif isinstance(content := _load(path), list):
            frames, orders = [(_number(entry["image_id"]), [entry["keypoints"]]) for entry in content], ALPHAPOSE
        elif "people" in content:
            raise InputError(f"{path} is one frame of OpenPose output; give its folder")
        else:
            frames = [(_number(name), _people(frame)) for name, frame in content.items()]
        check_length(len(frames), path)
        first, last = min(number for number, _ in frames), max(number for number, _ in frames)
        check_length(last - first + 1, path)
        poses = [(number - first, pose) for number, people in frames for pose in people if len(pose)]
        counts = {len(pose) / 3 for _, pose in poses} or {min(orders)}
        if len(counts) > 1 or min(counts) not in orders:
            found, known = " and ".join(f"{count:g}" for count in sorted(counts)), " or ".join(map(str, orders))
            raise InputError(f"{path} has the wrong skeleton: {found} joints, where {known} are understood")
        joints = orders[count := int(min(counts))]
        points = np.array([pose for _, pose in poses], np.float32).reshape(-1, count, 3)[:, : len(joints)]
    except InputError:
        raise
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        raise InputError(f"{path} is neither OpenPose nor AlphaPose output") from None
    # AlphaPose counts from the video's first frame, and leaves out those with nobody in them.
    lead = first if not path.is_dir() and first < 10**5 else 0
    time_s = frame_times(np.arange(lead + last - first + 1), fps, path)
    frame = np.array([lead + number for number, _ in poses], int)
    points, track_id = follow_walker(time_s, frame, points, joints, path)
    return from_table(path, time_s, joints, points, image_size, track_id)


def _folder(folder: Path) -> Iterator[tuple[int, list[np.ndarray]]]:
    files = frame_files(folder)
    check_length(len(files), folder)
    if len({_number(file.name) for file in files}) < len(files):
        raise InputError(f"{folder} holds the frames of more than one video; give each a folder")
    for file in files:
        yield _number(file.name), _people(_load(file))


def _people(frame: dict[str, Any]) -> list[np.ndarray]:
    people = frame["people" if "people" in frame else "bodies"]
    return [np.array(person[key], np.float32) for person in people for key in _POINT_KEYS if key in person]


def _number(name: str | int) -> int:
    """The frame number in a name such as `walk_000000000012_keypoints.json` or `12.jpg`."""
    return int(re.findall(r"\d+", str(name).rsplit(".", 1)[0])[-1])


def _load(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB for JSON")
    try:
        return json.loads(path.read_bytes())
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be keypoints") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
