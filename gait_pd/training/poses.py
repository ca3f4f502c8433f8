"""A cache of the poses found in videos and bags, since finding them is the slow part of reading a cohort."""

import hashlib
import os
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np

from gait_pd import __version__
from gait_pd.errors import InputError
from gait_pd.items.camera import Camera, Odometry
from gait_pd.items.frame import Silhouette
from gait_pd.items.keypoints import Keypoints
from gait_pd.pipeline import Config, Item, with_poses
from gait_pd.sources.recording import Inputs, read_inputs

_STREAMS: tuple[Any, ...] = Keypoints, Silhouette, Odometry


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gait_pd" / "poses"


def digest(paths: Iterable[Path]) -> str:
    """Of the contents of files and folders, whatever their names."""
    total = hashlib.sha256()
    for path in paths:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    total.update(block)
    return total.hexdigest()[:12]


def posed(inputs: Inputs, config: Config, cache: Path) -> tuple[list[Item], list[str]]:
    """A recording's items with poses in place of frames, and the reader's notes on it."""
    recording = read_inputs(inputs)
    if not recording.true_proportions:
        raise InputError(f"{inputs.lateral} has normalised coordinates and no image size: give it a camera file")
    if not recording.has_images:
        return list(with_poses(recording, config)), recording.notes
    setup = hashlib.sha256(f"{__version__} {config.pose}".encode()).hexdigest()[:8]
    path = cache / f"{digest(inputs.files())}-{setup}.npz"
    with suppress(OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):  # absent or damaged: make it again
        return _load(path)
    items = list(with_poses(recording, config))
    _save(path, items, recording.notes)
    return items, recording.notes


def _save(path: Path, items: list[Item], notes: list[str]) -> None:
    arrays: dict[str, Any] = {"order": [type(item).__name__ for item in items], "notes": np.array(notes, str)}
    for kind in _STREAMS:
        own = [item for item in items if isinstance(item, kind)]
        arrays |= {f"{kind.__name__}.{f.name}": [getattr(item, f.name) for item in own] for f in fields(kind)}
    for number, item in enumerate(items):
        if isinstance(item, Camera):
            arrays |= {f"{number}.{name}": value for name, value in vars(item).items() if value is not None}
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:  # which only its owner can read
        np.savez_compressed(file, **arrays)
    os.replace(file.name, path)


def _load(path: Path) -> tuple[list[Item], list[str]]:
    with np.load(path) as file:
        arrays = {name: value.tolist() if value.ndim == 0 else value for name, value in file.items()}

    def column(name: str) -> Any:
        return arrays[name].tolist() if arrays[name].ndim == 1 else arrays[name]

    def camera(number: int) -> Camera:
        return Camera(*(arrays.get(f"{number}.{f.name}") for f in fields(Camera)))  # type: ignore[arg-type]

    streams = {
        kind.__name__: map(kind, *(column(f"{kind.__name__}.{f.name}") for f in fields(kind))) for kind in _STREAMS
    }
    items = [next(streams[name]) if name in streams else camera(n) for n, name in enumerate(column("order"))]
    return items, column("notes")
