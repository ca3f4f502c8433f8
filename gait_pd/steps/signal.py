"""Small NumPy tools for sampled motion. Time is the first axis, and NaN means missing."""

import numpy as np


def resample(time_s: np.ndarray, values: np.ndarray, at_s: np.ndarray, max_gap_s: float = np.inf) -> np.ndarray:
    """Interpolate each column linearly between its known values.

    The result is NaN within a gap longer than `max_gap_s` and, if that is given, beyond a column's ends.
    """
    flat = values.reshape(len(time_s), -1)
    count = len(flat)
    known, rows = np.isfinite(flat), np.arange(count)[:, None]
    if known.all():  # then one column's neighbours serve all
        known = known[:, :1]
    last = np.maximum.accumulate(np.where(known, rows, -1))
    following = np.minimum.accumulate(np.where(known, rows, count)[::-1])[::-1]
    # A nanosecond of slack keeps a time that falls on a frame from depending on rounding.
    before = np.concatenate([np.full_like(last[:1], -1), last])[np.searchsorted(time_s, at_s + 1e-9, "right")]
    after = np.concatenate([following, np.full_like(last[:1], count)])[np.searchsorted(time_s, at_s - 1e-9)]
    outside = (before < 0) | (after == count)
    before = np.where(before < 0, after, before).clip(max=count - 1)
    after = np.where(after == count, before, after)
    gap_s, columns = time_s[after] - time_s[before], np.arange(flat.shape[1])
    share = (at_s[:, None] - time_s[before]) / np.where(gap_s > 0, gap_s, np.inf)
    share[np.where(outside, np.inf, gap_s) > max_gap_s] = np.nan
    result = (
        flat.take(before * len(columns) + columns) * (1 - share) + flat.take(after * len(columns) + columns) * share
    )
    return result.reshape(len(at_s), *values.shape[1:])


def mean(values: np.ndarray, weights: np.ndarray | None = None, axis: int = 0) -> np.ndarray:
    """The weighted mean of the known values, and NaN without a warning where there are none."""
    known = np.isfinite(values)
    if weights is None and known.all() and known.size:
        return values.sum(axis) * np.float64(1 / values.shape[axis])
    weights = known if weights is None else known * weights
    total = weights.sum(axis)
    return (np.where(known, values, 0) * weights).sum(axis) * (1 / np.where(total > 0, total, np.nan))


def median(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """As `np.nanmedian`, ten times quicker on small arrays and silent where nothing is known."""
    ordered = np.sort(values.swapaxes(axis, -1)).reshape(-1, values.shape[axis])
    count, rows = np.isfinite(ordered).sum(axis=1), np.arange(len(ordered))
    middle = (ordered[rows, (count - 1) // 2] + ordered[rows, count // 2]) / 2
    return middle.reshape(*values.swapaxes(axis, -1).shape[:-1], 1).swapaxes(axis, -1).squeeze(axis)


def smooth(values: np.ndarray, reach: int) -> np.ndarray:
    """The mean of the known values within `reach` samples on either side."""
    known = np.isfinite(values)
    totals = np.zeros((len(values) + 1, 2, *values.shape[1:]), np.result_type(values, float))
    totals[1:, 0], totals[1:, 1] = np.where(known, values, 0), known
    totals = totals.cumsum(axis=0)
    rows = np.arange(len(values))
    window = totals[np.minimum(rows + reach + 1, len(values))] - totals[np.maximum(rows - reach, 0)]
    return window[:, 0] * (1 / np.where(window[:, 1], window[:, 1].real, np.nan))
