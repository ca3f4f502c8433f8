"""Small NumPy tools for sampled motion. Time is the first axis, and NaN means missing."""

import numpy as np


def resample(time_s: np.ndarray, values: np.ndarray, at_s: np.ndarray, max_gap_s: float = np.inf) -> np.ndarray:
    """Interpolate each column linearly between its known values.

    The result is NaN within a gap longer than `max_gap_s` and, if that is given, beyond a column's ends.
    """
    flat = values.reshape(len(time_s), -1)
    count = len(flat)
    known, rows = np.isfinite(flat), np.arange(count)[:, None]
    last = np.maximum.accumulate(np.where(known, rows, -1))
    following = np.minimum.accumulate(np.where(known, rows, count)[::-1])[::-1]
    # A nanosecond of slack keeps a time that falls on a frame from depending on rounding.
    before = np.r_[np.full_like(last[:1], -1), last][np.searchsorted(time_s, at_s + 1e-9, "right")]
    after = np.r_[following, np.full_like(last[:1], count)][np.searchsorted(time_s, at_s - 1e-9)]
    outside = (before < 0) | (after == count)
    before = np.where(before < 0, after, before).clip(max=count - 1)
    after = np.where(after == count, before, after)
    gap_s, columns = time_s[after] - time_s[before], np.arange(flat.shape[1])
    share = (at_s[:, None] - time_s[before]) / np.where(gap_s > 0, gap_s, np.inf)
    result = flat[before, columns] * (1 - share) + flat[after, columns] * share
    result[np.where(outside, np.inf, gap_s) > max_gap_s] *= np.nan
    return result.reshape(len(at_s), *values.shape[1:])


def mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of the known values, and NaN without a warning where there are none."""
    known = np.isfinite(values)
    count = known.sum(axis)
    return np.where(known, values, 0).sum(axis) * (1 / np.where(count, count, np.nan))


def smooth(values: np.ndarray, reach: int) -> np.ndarray:
    """The mean of the known values within `reach` samples on either side."""
    known = np.isfinite(values)
    totals = np.zeros((len(values) + 1, 2, *values.shape[1:]), np.result_type(values, float))
    totals[1:, 0], totals[1:, 1] = np.where(known, values, 0), known
    totals = totals.cumsum(axis=0)
    rows = np.arange(len(values))
    window = totals[np.minimum(rows + reach + 1, len(values))] - totals[np.maximum(rows - reach, 0)]
    return window[:, 0] * (1 / np.where(window[:, 1], window[:, 1].real, np.nan))
