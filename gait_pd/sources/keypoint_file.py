"""The project's own keypoint file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gait_pd.items.keypoints import LATERAL, NOBODY, Keypoints, observed_state
from gait_pd.skeleton import INDEX, JOINTS


def read_keypoint_file(path: Path, view: str = LATERAL) -> Iterator[Keypoints]:
    with np.load(path) as file:
        points = np.full((len(file["time_s"]), len(JOINTS), 3), np.nan, np.float32)
        points[:, [INDEX[name] for name in file["joints"]]] = file["keypoints"]
        time_s, (width, height) = file["time_s"], file["image_size"].tolist()
    state = observed_state(points)
    points[state == 0] = np.nan, np.nan, 0
    for time, row, seen in zip(time_s, points, state, strict=True):
        yield Keypoints(round(time * 1e9), view, 0 if seen.any() else NOBODY, width, height, row, seen)
