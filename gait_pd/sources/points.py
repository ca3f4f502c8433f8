"""Arrays of points from any file, checked and turned into Keypoints."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gait_pd.errors import InputError
from gait_pd.items.keypoints import MISSING, NOBODY, OBSERVED, RECOVERED, Keypoints
from gait_pd.skeleton import INDEX, JOINTS, pair
from gait_pd.sources.joints import check_skeleton

MAX_FRAMES = 2_000_000
MAX_DURATION_S = 24 * 3600
FRAME_RATES_HZ = 5, 1000
BLOCK = 1024
_USUAL_SIZES = [(640, 480), (1280, 720), (1920, 1080), (2560, 1440), (3840, 2160)]


@dataclass
class PointFile:
    """One person's points as a file holds them."""

    source: object  # names it in errors
    time_s: np.ndarray
    joints: Sequence[str | None]  # None for a column that we do not use
    blocks: Iterable[np.ndarray]  # consecutive (frames, joints, 3) arrays of pixel x, pixel y and confidence
    image_size: tuple[int, int]
    state: np.ndarray | None = None
    track_id: np.ndarray | None = None
    true_proportions: bool = True  # False if the width-to-height ratio had to be estimated

    def __post_init__(self) -> None:
        check_skeleton(self.joints, self.source)
        check_length(len(self.time_s), self.source)
        if not np.isfinite(self.time_s).all():
            raise InputError(f"{self.source}: frame {np.isfinite(self.time_s).argmin()} has no time")
        self.time_s = self.time_s - self.time_s[0]
        low, high = FRAME_RATES_HZ
        if len(self.time_s) > 1 and not 1 / high <= (gap_s := np.median(np.diff(self.time_s))) <= 1.01 / low:
            raise InputError(
                f"{self.source}: its frames are {gap_s:g} s apart; times must rise, in seconds, "
                f"at {low} to {high} frames a second"
            )
        if np.ptp(self.time_s) > MAX_DURATION_S:
            raise InputError(f"{self.source} is longer than the limit of {MAX_DURATION_S // 3600} hours")

    def keypoints(self, view: str) -> Iterator[Keypoints]:
        columns = [column for column, name in enumerate(self.joints) if name]
        ours = [INDEX[name] for name in self.joints if name]
        rows = slice(0, 0)
        for block in self.blocks:
            rows = slice(rows.stop, rows.stop + len(block))
            points = np.full((len(block), len(JOINTS), 3), np.nan, np.float32)
            points[:, ours] = block[:, columns].clip(-1e9, 1e9)
            state = np.where(is_seen(points), OBSERVED, MISSING).astype(np.uint8)
            if self.state is not None:
                state[:, ours] *= np.where(self.state[rows, columns] == RECOVERED, RECOVERED, OBSERVED).astype(np.uint8)
            points[..., 2] = np.nan_to_num(points[..., 2], nan=1).clip(0, 1)
            points[state == MISSING] = np.nan, np.nan, 0
            track_id = np.where(state.any(axis=1), 0 if self.track_id is None else self.track_id[rows], NOBODY)
            stamps = np.rint(self.time_s[rows] * 1e9).astype(np.int64)
            for stamp, track, row, seen in zip(stamps.tolist(), track_id.tolist(), points, state, strict=True):
                yield Keypoints(stamp, view, track, *self.image_size, row, seen)


def check_length(frames: int, source: object) -> None:
    if frames == 0:
        raise InputError(f"{source} holds no frames")
    if frames > MAX_FRAMES:
        raise InputError(f"{source} is longer than the limit of {MAX_FRAMES:,} frames")


def is_seen(points: np.ndarray) -> np.ndarray:
    """Which of (..., 3) points hold a position. Many tools write a hidden point as zeros."""
    x, y = points[..., 0], points[..., 1]
    return (abs(x) < 1e6) & (abs(y) < 1e6) & ((x != 0) | (y != 0))


def frame_times(frames: np.ndarray, fps: float, source: object) -> np.ndarray:
    if not fps:
        raise InputError(f"{source} holds no times; give its frame rate with --fps")
    return frames / fps


def from_table(
    source: object,
    time_s: np.ndarray,
    joints: Sequence[str | None],
    points: np.ndarray,
    image_size: tuple[int, int] | None,
    track_id: np.ndarray | None = None,
) -> PointFile:
    """Points in pixels, from 0 to 1 or from -1 to 1, whose image size may be unknown."""
    check_skeleton(joints, source)
    check_length(len(points), source)
    points[~is_seen(points) | (points[..., 2] <= 0)] = np.nan
    seen = points[is_seen(points)][:, :2]
    true_proportions = True
    if len(seen) and np.median(abs(seen).max(axis=1)) <= 1.5:
        if np.quantile(seen, 0.2, axis=0).min() < -0.1:
            points[..., :2] = (points[..., :2] + 1) / 2
        true_proportions = image_size is not None
        image_size = image_size or (round(1080 * _aspect_ratio(points, joints)), 1080)
        points[..., :2] *= image_size
    blocks = np.split(points, range(BLOCK, len(points), BLOCK))
    size = image_size or _smallest_image(np.quantile(seen, 0.999, axis=0) if len(seen) else np.zeros(2))
    return PointFile(source, time_s, joints, blocks, size, track_id=track_id, true_proportions=true_proportions)


def _smallest_image(corner: np.ndarray) -> tuple[int, int]:
    sizes = [*_USUAL_SIZES, *(size[::-1] for size in _USUAL_SIZES)]
    fitting = [size for size in sizes if (corner <= 1.02 * np.array(size)).all()]
    return min(fitting, key=np.prod, default=(int(corner[0]) + 1, int(corner[1]) + 1))


def _aspect_ratio(points: np.ndarray, joints: Sequence[str | None]) -> float:
    """The width-to-height ratio at which thighs and shanks best keep their length as they swing."""
    hip, knee, ankle = (
        points[:, [list(joints).index(JOINTS[joint]) for joint in pair(part)], :2] for part in ("hip", "knee", "ankle")
    )
    bones = np.concatenate([knee - hip, ankle - knee], axis=1)
    bones = bones[np.isfinite(bones).all(axis=(1, 2))][:10_000]
    if not len(bones):
        return 16 / 9
    ratios = np.array([16 / 9, 4 / 3, 1, 3 / 4, 9 / 16])
    lengths = np.log(np.hypot(ratios[:, None, None] * bones[..., 0], bones[..., 1]) + 1e-9)
    return float(ratios[abs(lengths - np.median(lengths, axis=1, keepdims=True)).mean(axis=(1, 2)).argmin()])
