"""Picking the walker out of a keypoint file that lists several people a frame, in no fixed order."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gait_pd.errors import InputError
from gait_pd.items.keypoints import NOBODY
from gait_pd.sources.joints import check_skeleton
from gait_pd.sources.points import is_seen

MAX_PEOPLE = 50  # in one frame
_LOST_S = 0.5
# Distances are in body heights.
_REACH = 0.25  # from where a person was expected
_RETURN = 1.0  # between where a person left and where they come back
_SIZE_RATIO = 1.3


@dataclass
class _Track:
    rows: list[int] = field(default_factory=list)
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))


def follow_walker(
    time_s: np.ndarray, frame: np.ndarray, poses: np.ndarray, joints: Sequence[str | None], source: object
) -> tuple[np.ndarray, np.ndarray | None]:
    """The walker's points and track id in each frame, given (poses, joints, 3) and the `frame` of each pose.

    As in our own files, one person at a time is one person throughout. Among several, the walker is
    whoever travels furthest, and someone who later appears elsewhere or at another size is someone else.
    """
    check_skeleton(joints, source)
    poses[~is_seen(poses) | (poses[..., 2] <= 0)] = np.nan
    points = np.full((len(time_s), *poses.shape[1:]), np.nan, np.float32)
    anyone = is_seen(poses).any(axis=1)
    frame, poses = frame[anyone], poses[anyone]
    most = np.bincount(frame).max(initial=0)
    if most > MAX_PEOPLE:
        raise InputError(f"{source} has {most} people in one frame, and the limit is {MAX_PEOPLE}")
    if most <= 1:
        points[frame] = poses
        return points, None

    centre, size = _bodies(poses[..., :2], joints)
    tracks = _link(time_s[frame], centre, size)
    track_id = np.full(len(time_s), NOBODY)
    before = None
    for rows in sorted(_walking(tracks, frame, centre, size), key=lambda rows: frame[rows[0]]):
        number = 0 if before is None else track_id[frame[before[-1]]] + (not _comes_back(before, rows, centre, size))
        points[frame[rows]], track_id[frame[rows]], before = poses[rows], number, rows
    return points, track_id


def _bodies(xy: np.ndarray, joints: Sequence[str | None]) -> tuple[np.ndarray, np.ndarray]:
    """Each pose's place, which is that of its hips if they show, and its height."""
    hips = xy[:, [joints.index("left_hip"), joints.index("right_hip")]].mean(axis=1)
    centre = np.where(np.isnan(hips), np.nanmean(xy, axis=1), hips)
    return centre, np.maximum((np.nanmax(xy, axis=1) - np.nanmin(xy, axis=1)).max(axis=1), 1e-6)


def _link(time_s: np.ndarray, centre: np.ndarray, size: np.ndarray) -> list[np.ndarray]:
    """Join poses into tracks, the closest pairs of pose and expected place first."""
    tracks: list[_Track] = []
    active: list[_Track] = []
    order = np.lexsort((centre[:, 0], time_s))
    for rows in np.split(order, np.flatnonzero(np.diff(time_s[order])) + 1):
        now = time_s[rows[0]]
        active = [track for track in active if now - time_s[track.rows[-1]] <= _LOST_S]
        costs = []
        for index, track in enumerate(active):
            last, usual = track.rows[-1], size[track.rows[-10:]].max()
            expected = centre[last] + track.velocity * (now - time_s[last])
            cost = np.linalg.norm(centre[rows] - expected, axis=1) / usual + 0.2 * abs(np.log(size[rows] / usual))
            costs += [(value, index, row) for value, row in zip(cost, rows, strict=True) if value < _REACH]
        free_rows, free_tracks = set(rows), set(range(len(active)))
        for _, index, row in sorted(costs):
            if row in free_rows and index in free_tracks:
                free_rows.remove(row)
                free_tracks.remove(index)
                track, earlier = active[index], active[index].rows[-10:][0]
                track.velocity = (centre[row] - centre[earlier]) / (now - time_s[earlier])
                track.rows.append(row)
        new = [_Track([row]) for row in rows if row in free_rows]
        tracks += new
        active += new
    return [np.array(track.rows) for track in tracks]


def _walking(tracks: list[np.ndarray], frame: np.ndarray, centre: np.ndarray, size: np.ndarray) -> list[np.ndarray]:
    """The tracks that travel, furthest first, leaving out any that shares frames with one already taken."""
    travel = [np.ptp(np.quantile(centre[rows], [0.05, 0.95], axis=0), axis=0)[0] for rows in tracks]
    taken = np.zeros(frame.max() + 1, bool)
    chosen: list[np.ndarray] = []
    for index in np.argsort(travel, kind="stable")[::-1]:
        rows = tracks[index]
        span = slice(frame[rows[0]], frame[rows[-1]] + 1)
        if not chosen or (travel[index] > 0.2 * np.median(size[rows]) and len(rows) >= 10 and not taken[span].any()):
            taken[span] = True
            chosen.append(rows)
    return chosen


def _comes_back(before: np.ndarray, after: np.ndarray, centre: np.ndarray, size: np.ndarray) -> bool:
    small, large = sorted(np.median(size[rows]) for rows in (before, after))
    return bool(large < _SIZE_RATIO * small and np.linalg.norm(centre[after[0]] - centre[before[-1]]) < _RETURN * large)
