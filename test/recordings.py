"""One simulated walk, written in each format that users bring."""

import csv
import json

import numpy as np

from gait_pd.items.keypoints import LATERAL, Clip, Keypoints
from gait_pd.simulator import simulate
from gait_pd.skeleton import INDEX
from gait_pd.sources.joints import OPENPOSE

BODY_25 = list(OPENPOSE[25])
SIZE = 1920, 1080


def walk(joints=BODY_25, seed=0, passes=2):
    """(frames, joints, 3) at 30 frames a second, with NaN where missing."""
    clip = Clip.of(list(simulate(passes=passes, seed=seed).keypoints(LATERAL)), 0)
    points = clip.points[:, [INDEX[name] for name in joints]].astype(float).round(2)
    points[np.isnan(points[..., 0])] = np.nan
    return points


def read_back(recording, joints=BODY_25):
    frames = [item for item in recording if isinstance(item, Keypoints)]
    return Clip.of(frames, 0).points[:, [INDEX[name] for name in joints], :2], frames


def write_npz(path, points, joints=BODY_25, **changes):
    arrays = {"keypoints": points, "time_s": np.arange(len(points)) / 30, "joints": joints, "image_size": SIZE}
    np.savez(path, **{name: value for name, value in (arrays | changes).items() if value is not None})
    return path


def write_csv(path, points, joints=BODY_25, heading="{joint}_{axis}", separator=",", title=""):
    with path.open("w", newline="", encoding="utf-8") as file:
        file.write(title)
        writer = csv.writer(file, delimiter=separator)
        names = [heading.format(joint=joint, axis=axis) for joint in joints for axis in ("x", "y", "confidence")]
        writer.writerow(["time_s", *names])
        for frame, row in enumerate(points):
            cells = ["" if np.isnan(value) else f"{value:.9g}" for value in (frame / 30, *row.ravel())]
            writer.writerow([cell.replace(".", ",") for cell in cells] if separator == ";" else cells)
    return path


def shuffled_people(people, seed=0):
    """For each frame, the flat keypoint lists of those in view, in a random order."""
    rng = np.random.default_rng(seed)
    for poses in zip(*people, strict=True):
        seen = [np.nan_to_num(pose).ravel().tolist() for pose in poses if np.isfinite(pose).any()]
        yield [seen[index] for index in rng.permutation(len(seen))]


def write_openpose(folder, *people, seed=0):
    folder.mkdir()
    for frame, poses in enumerate(shuffled_people(people, seed)):
        content = {"version": 1.3, "people": [{"person_id": [-1], "pose_keypoints_2d": pose} for pose in poses]}
        (folder / f"walk 2_{frame:012}_keypoints.json").write_text(json.dumps(content))
    return folder


def bystander(points, x, scale=0.8, seed=0):
    """Someone of the same build who stands at `x` throughout."""
    pose = points[np.isfinite(points[..., 0]).sum(axis=1).argmax() + 20].copy()
    pose[:, :2] = (pose[:, :2] - np.nanmean(pose[:, :2], axis=0)) * scale + [x, 520]
    return pose + np.random.default_rng(seed).normal(size=points.shape) * [1, 1, 0]
