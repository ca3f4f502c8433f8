"""Array helpers. In this package points are complex pixels, x + iy, shaped (frames, joints), and NaN where hidden."""

import numpy as np

from gait_pd.skeleton import pair

HIDDEN = np.complex64(complex(np.nan, np.nan))
# Typical lengths of bones, as shares of stature.
TRUNK, THIGH, SHANK, UPPER_ARM, FOREARM = 0.29, 0.235, 0.235, 0.17, 0.15


def pairs(*parts: str) -> list[int]:
    return [joint for part in parts for joint in pair(part)]


_FROM, _TO = pairs("shoulder", "hip", "knee", "shoulder"), pairs("hip", "knee", "ankle", "elbow")
_TRUNK = pairs("hip", "shoulder")
_SHARES = np.repeat(np.array([TRUNK, THIGH, SHANK, UPPER_ARM], np.float32), 2)


def as_complex(points: np.ndarray) -> np.ndarray:
    """From (..., 2 or more) to (...)."""
    return np.array(points[..., :2], np.float32, order="C").view(np.complex64)[..., 0]


def as_pairs(xy: np.ndarray) -> np.ndarray:
    """From (...) to (..., 2)."""
    return np.ascontiguousarray(xy, np.complex64)[..., None].view(np.float32)


def stature_px(time_s: np.ndarray, xy: np.ndarray) -> np.ndarray:
    """The person's height in each frame, from the bones in view over a second; NaN if no bone is ever seen."""
    votes = np.sort(np.abs(xy[:, _FROM] - xy[:, _TO]) / _SHARES, axis=1)
    counts = np.isfinite(votes).sum(axis=1)
    each = votes[np.arange(len(votes)), counts * 5 // 8]  # above the median, since foreshortening only shortens
    known = (each > 0) & (counts > 0.6 * counts.max())  # half a body gives another estimate than a whole one
    if not known.any():
        return np.full(len(xy), np.nan, np.float32)
    times, totals = time_s[known], np.concatenate([[0], np.cumsum(each[known], dtype=float)])
    first, last = np.searchsorted(times, times - 0.505), np.searchsorted(times, times + 0.505)
    return np.interp(time_s, times, (totals[last] - totals[first]) / (last - first)).astype(np.float32)


def sightings(seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each entry, the nearest seen frame at or before it (else -1) and at or after it (else the frame count)."""
    frames = np.arange(len(seen), dtype=np.int32).reshape(-1, *[1] * (seen.ndim - 1))
    before = np.maximum.accumulate(np.where(seen, frames, -1))
    return before, np.minimum.accumulate(np.where(seen, frames, len(seen))[::-1])[::-1]


def bridged(time_s: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each column with straight lines over its gaps and its ends held. An empty column stays empty."""
    seen = np.isfinite(values)
    values = values.copy()
    for column in np.flatnonzero(seen.any(axis=0) & ~seen.all(axis=0)):
        known = seen[:, column]
        values[:, column] = np.interp(time_s, time_s[known], values[known, column])
    return values


def carried(time_s: np.ndarray, xy: np.ndarray, carrier: np.ndarray) -> np.ndarray:
    """`xy` with its gaps filled by moving along with `carrier`, where that is seen."""
    return np.where(np.isfinite(xy), xy, carrier + bridged(time_s, xy - carrier))


def pelvis(time_s: np.ndarray, xy: np.ndarray) -> np.ndarray:
    """(frames, 1): the middle of the hips, placed by whichever hips and shoulders are seen, else bridged."""
    trunk = carried(time_s, xy[:, _TRUNK], xy[:, _TRUNK][:, [1, 0, 3, 2]])
    trunk = np.where(np.isfinite(trunk), trunk, trunk[:, [1, 0, 3, 2]])
    hips, shoulders = (trunk[:, :1] + trunk[:, 1:2]) / 2, (trunk[:, 2:3] + trunk[:, 3:]) / 2
    return bridged(time_s, carried(time_s, hips, shoulders))
