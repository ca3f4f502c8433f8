"""How far from one camera the walker is, in body heights.

The body's size in the image gives the scale, but a pose network can lose the trunk for seconds on end. Planted feet
are steady and on a flat floor their row gives every change of distance, but not the scale, the horizon or the
camera's roll. So the sizes are regressed, robustly and over the whole walk, on the feet's place in the image.
"""

import numpy as np

from gait_pd.skeleton import pair
from gait_pd.steps.floor.rig import View
from gait_pd.steps.floor.stances import FOOT_HEIGHTS, Feet, Stances
from gait_pd.steps.floor.tally import Tally
from gait_pd.steps.signal import mean, median

# Shank, thigh and trunk as shares of body height. Their sum varies by 1.4% among the eleven people of the motion
# capture data, and does not depend on the head, on bent knees or on where a pose network puts the hip.
BONES = np.array([0.238, 0.232, 0.305])
MISSHAPEN = 0.3  # a thigh or trunk this far out of proportion with the shank is the network's error
SIZE_NOISE, SHANK_NOISE = 0.008, 0.06  # relative, in one stance
FLOOR_SD = 0.007  # relative: what an uneven floor and the lens add to a run's distance by its rows
_BODY = np.array([pair(part) for part in ("ankle", "knee", "hip", "shoulder")])


def body_rays(view: View, stances: Stances) -> np.ndarray:
    """(stances, frames, ankle to shoulder, side, 3) optical rays during the step that follows each strike.

    Hips and shoulders are NaN where they are out of proportion.
    """
    rows, phase = stances.frames(view.clip)
    rays = view.rays(view.clip.points[:, _BODY])[rows]
    rays[~(phase >= 0)] = np.nan
    sizes = np.abs(np.diff(rays[..., 0] + 1j * rays[..., 1], axis=2)) / BONES[:, None]
    sizes /= ((rays[:, :, 1:] + rays[:, :, :-1]) @ (view.rotation[:2].T @ [view.ahead.real, view.ahead.imag])) ** 2
    shank = median(sizes[:, :, 0].reshape(len(rays), -1), 1)[:, None, None, None]
    misshapen = (np.abs(sizes - shank) > MISSHAPEN * shank).any(axis=(2, 3))
    rays[:, :, 2:][misshapen] = np.nan
    return rays


def sizes(view: View, body: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The inverse of the distance at each stance, and its relative error. NaN if no leg was seen in any."""
    way, rise = view.levelled(body)
    bones = np.abs(np.diff((way / view.ahead).imag + 1j * rise, axis=2))
    shank = median(bones[:, :, 0].reshape(len(body), -1), 1) / BONES[0]
    whole = mean(bones, axis=3).sum(axis=2) / BONES.sum()
    typical = median(whole, 1)
    size = mean(whole, np.abs(whole - typical[:, None]) <= 0.05 * typical[:, None], 1)
    share = np.isfinite(whole).sum(axis=1) / np.isfinite(bones[:, :, 0]).any(axis=2).sum(axis=1).clip(min=1)
    # A skeleton that wobbles or breaks up is biased too.
    wobble = np.sqrt(mean((whole / size[:, None] - 1) ** 2, axis=1))
    noise = SIZE_NOISE + 2 * (wobble - 0.015).clip(min=0) + SHANK_NOISE * (1 - share) ** 2
    size, noise = np.where(noise < SHANK_NOISE, size, shank), np.fmin(noise, SHANK_NOISE)
    known = np.flatnonzero(size > 1e-3)
    if not len(known):
        return size * np.nan, noise
    return np.interp(np.arange(len(size)), known, size[known]), np.where(size > 1e-3, noise, 1.0)


def distances(
    view: View,
    feet: Feet,
    stances: Stances,
    size: np.ndarray,
    noise: np.ndarray,
    tilt_sd: tuple[float, float],
    tally: Tally,
) -> tuple[np.ndarray, np.ndarray, float]:
    """The path's distance at each stance; its relative error beside the others; and the one that all share.

    `tilt_sd` is the doubt in the view's roll and pitch, in radians.
    """
    pitch = np.arcsin(view.rotation[2, 2])
    drop = FOOT_HEIGHTS.mean() * size - mean(feet.rise[:, :2], axis=1)
    drop = drop - _alternation(drop, stances)
    noise = noise * np.where(stances.steady, 1, 2)
    now = np.c_[stances.strike_s, np.arctan(drop) + pitch, feet.bearing, size, noise]
    rows = tally.recent(f"depth {tilt_sd[0]}", now[np.isfinite(now).all(axis=1)])
    terms, seen, error = np.c_[np.tan(rows[:, 1] - pitch), rows[:, 2], np.ones(len(rows))], rows[:, 3], rows[:, 4]
    gain = median(seen) / max(float(median(terms[:, 0])), 0.01)
    prior = np.diag((gain * np.array([10, *tilt_sd])) ** -2)
    error = error * median(seen)
    weights = 1 / (2 * error**2)  # errors last for several steps, so the stances count for fewer than they are
    for _ in range(3):
        covariance = np.linalg.inv(terms.T * weights @ terms + prior)
        fit = covariance @ (terms.T @ (weights * seen))
        misfit = seen - terms @ fit
        spread = max(1.5 * float(median(np.abs(misfit / error))), 1.0)
        weights = 1 / (2 * (spread * error) ** 2 + misfit**2)
    own = rows[:, 0] >= stances.strike_s[0]
    shift = weights[own] @ misfit[own] / (weights[own].sum() + (FLOOR_SD * median(seen)) ** -2)
    here = np.c_[drop, feet.bearing, np.ones(len(drop))]
    fitted, apart = here @ fit + shift, here - weights @ terms / weights.sum()
    own_sd = np.sqrt(np.abs(apart @ covariance * apart).sum(axis=1)) / size
    relative_sd = np.sqrt(1 / weights.sum() + 0.1 / weights.max()) / median(seen)
    return 1 / np.where(fitted > 0.3 * size, fitted, size), own_sd, float(relative_sd)


def _alternation(values: np.ndarray, stances: Stances) -> np.ndarray:
    """What being the near or the far foot adds to each."""
    half = 0.5 - stances.side
    bends = -np.diff(values, 2) * half[1:-1]
    return half * np.nan_to_num(median(bends)) if len(bends) else 0 * half
