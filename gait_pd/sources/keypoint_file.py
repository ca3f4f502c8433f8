"""The project's own keypoint file, a NumPy .npz archive."""

import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from gait_pd.errors import InputError
from gait_pd.items.keypoints import NOBODY, Clip, Keypoints
from gait_pd.skeleton import JOINTS
from gait_pd.sources.joints import joint_name
from gait_pd.sources.points import BLOCK, PointFile, check_length, frame_times

MAX_BYTES = 2_000_000_000  # unpacked


def read_keypoint_file(path: Path, fps: float = 0.0) -> PointFile:
    with _reading(path), zipfile.ZipFile(path) as archive, np.load(path) as file:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"{path} unpacks to more than the limit of {MAX_BYTES // 10**6} MB")
        if lacking := [name for name in ("keypoints", "joints", "image_size") if name not in file]:
            raise InputError(f"{path} is not a keypoint file: it lacks {', '.join(lacking)}")
        with archive.open("keypoints.npy") as stream:
            shape, _, dtype = _header(stream)
        joints = [joint_name(name) for name in file["joints"].astype(str).ravel()]
        if shape[1:] != (len(joints), 3) or dtype.kind not in "fiu":
            raise InputError(
                f"{path}: keypoints must be numbers of shape (frames, {len(joints)} joints, 3), not {shape}"
            )
        check_length(shape[0], path)

        def array(name: str, wanted: tuple[int, ...]) -> np.ndarray:
            if (values := file[name]).shape != wanted:
                raise InputError(f"{path}: {name} has shape {values.shape}, where {wanted} is needed")
            return values

        if not ((size := array("image_size", (2,)).astype(float)) >= 2).all() or size.max() > 65535:
            raise InputError(f"{path}: image_size is {size.tolist()}, not a width and height in pixels")
        if "time_s" in file:
            time_s = array("time_s", shape[:1]).astype(float)
        else:
            time_s = frame_times(np.arange(shape[0]), fps, path)
        state = array("state", shape[:2]) if "state" in file else None
        track_id = _numbered(array("track_id", shape[:1])) if "track_id" in file else None
    return PointFile(path, time_s, joints, _blocks(path), (int(size[0]), int(size[1])), state, track_id)


def write_keypoint_file(path: Path, frames: Iterable[Keypoints], joints: Iterable[str] = ()) -> None:
    """Write a row for each frame, with `joints` and any other joint that is ever seen."""
    frames = list(frames)
    clip = Clip.of(frames, frames[0].stamp_ns)
    kept = clip.state.any(axis=0) | np.isin(JOINTS, list(joints))
    if not kept.any():
        kept[:] = True
    with path.open("wb") as file:
        np.savez_compressed(
            file,
            keypoints=clip.points[:, kept],
            time_s=clip.time_s,
            joints=np.array(JOINTS)[kept],
            image_size=[clip.image_width, clip.image_height],
            state=clip.state[:, kept],
            track_id=[frame.track_id for frame in frames],
        )


def _numbered(track_id: np.ndarray) -> np.ndarray:
    """Whole numbers as they are; NaN or a negative number is nobody."""
    return np.nan_to_num(track_id.astype(float), nan=NOBODY).clip(NOBODY, 2**31 - 1).astype(int)


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    np.lib.format.read_magic(stream)
    return np.lib.format.read_array_header_1_0(stream)


def _blocks(path: Path) -> Iterator[np.ndarray]:
    """The points a block at a time, so that memory does not grow with the recording."""
    with _reading(path), zipfile.ZipFile(path) as archive, archive.open("keypoints.npy") as stream:
        (frames, *shape), by_column, dtype = _header(stream)
        rows = frames if by_column else BLOCK
        for start in range(0, frames, rows):
            count = min(rows, frames - start)
            data = stream.read(count * math.prod(shape) * dtype.itemsize)
            yield np.frombuffer(data, dtype).reshape((count, *shape), order="F" if by_column else "C").astype(float)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, EOFError, KeyError, ValueError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is not a readable keypoint file: {error}") from None
