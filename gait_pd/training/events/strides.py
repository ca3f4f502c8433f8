"""Long, varied walks made from single captured strides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator

from gait_pd.steps.body import HEEL, HIP, KNEE
from gait_pd.steps.events import STRIKE, TOE_OFF
from gait_pd.training.events.mocap import Motion

# A stride runs from the middle of a left swing to the next. Its events fall on these phases, and are of these kinds.
_PHASES = np.array([0.19, 0.31, 0.69, 0.81])
_EVENTS = np.array([(STRIKE, 0), (TOE_OFF, 1), (STRIKE, 1), (TOE_OFF, 0)])
_GRID = np.linspace(0, 1, 101)


@dataclass(frozen=True, eq=False)
class Stride:
    """In body heights, at evenly spaced phases. Events share their phases, so strides can be blended."""

    pose: np.ndarray  # (phases, PARTS, side, 3), less the steady advance, so that it repeats
    advance: float
    clock_s: np.ndarray  # (phases,)


@dataclass(frozen=True)
class Variation:
    """How a walk's steps differ from its stride."""

    time_sd: float  # of the logarithm of the pace, at each quarter of a stride
    place_sd: float  # of each print along the walk, as a share of the stride
    slowing: float = 1.0
    lingering: float = 0.0  # extra time in double support, as a share
    landing_sd: float = 0.0  # of the logarithm of the pace just before contact, which differs much between people
    pause_share: float = 0.0  # of the steps, those after which the walker stops for a while


def strides_of(trial: Motion) -> list[Stride]:
    """Every whole stride of a trial. Those that start on the right are mirrored."""
    strides, motion = [], CubicSpline(trial.time_s, trial.points_m / trial.height_m)
    for first in range(len(trial.events) - 5):
        time_s, kinds, sides = trial.events[first : first + 6].T
        if not np.array_equal(np.c_[kinds, sides != sides[0]][1:5], _EVENTS):
            continue
        knots_s = np.r_[time_s[:2].mean(), time_s[1:5], time_s[4:].mean()]
        clock_s = PchipInterpolator(np.r_[0, _PHASES, 1], knots_s)(_GRID)
        pose = motion(clock_s)
        drift = pose[-1] - pose[0]
        pose -= drift * _GRID[:, None, None, None]
        pose[..., :2] -= pose[:, HIP, :, :2].mean(axis=(0, 1))
        stride = Stride(pose, drift[HEEL, :, 0].mean(), clock_s - clock_s[0])
        strides.append(_mirrored(stride) if sides[0] else stride)
    return strides


def _mirrored(stride: Stride) -> Stride:
    return replace(stride, pose=stride.pose[:, :, ::-1] * (1, -1, 1))


def other_foot_first(stride: Stride) -> Stride:
    """The stride of the walker's mirror image."""
    pose, ticks_s = np.roll(stride.pose[:-1], 50, axis=0), np.roll(np.diff(stride.clock_s), 50)
    return _mirrored(Stride(np.r_[pose, pose[:1]], stride.advance, np.r_[0, ticks_s.cumsum()]))


def blend(strides: Sequence[Stride], weights: np.ndarray, size: float) -> Stride:
    """A weighted mean, with its movements scaled by `size`. Planted feet stay planted."""
    pose, advance, clock_s = (
        np.tensordot(weights, [getattr(stride, name) for stride in strides], 1)
        for name in ("pose", "advance", "clock_s")
    )
    standing = np.stack([pose[50, :, 0], pose[0, :, 1]], axis=1)  # each side in its own mid-stance
    return Stride(standing + size * (pose - standing), size * float(advance), clock_s)


def walk(stride: Stride, count: float, height_m: float, variation: Variation, rng: np.random.Generator) -> Motion:
    """`count` strides from a random phase, centred on the origin, with no two steps alike."""
    whole = int(count) + 2
    phase = np.arange(whole * 100) / 100
    pace = np.exp(CubicSpline(np.arange(4 * whole + 1) / 4, rng.normal(0, variation.time_sd, 4 * whole + 1))(phase))
    pauses = np.repeat((rng.random(2 * whole) < variation.pause_share) * rng.uniform(5, 60, 2 * whole), 50)
    from_middle = phase % 0.5 - 0.245  # of double support
    pace *= (
        1 + variation.lingering * np.exp(-((from_middle / 0.06) ** 2)) + pauses * np.exp(-((from_middle / 0.02) ** 2))
    )
    landings = np.repeat(rng.normal(0, variation.landing_sd, 2 * whole), 50)
    pace *= np.exp(landings * np.exp(-(((phase % 0.5 - 0.16) / 0.03) ** 2)))
    ticks_s = np.tile(np.diff(stride.clock_s), whole) * pace * variation.slowing
    time_s = ticks_s.cumsum() - ticks_s

    points = np.tile(stride.pose[:-1], (whole, 1, 1, 1))
    points[..., 0] += stride.advance * phase[:, None, None]
    shifts = np.stack([_print_shifts(phase + side / 2, variation.place_sd * stride.advance, rng) for side in (0, 1)], 1)
    trunk = shifts.mean(axis=1, keepdims=True)
    points[:, :KNEE, :, :2] += trunk[:, None]
    points[:, KNEE, :, :2] += (trunk + shifts) / 2
    points[:, KNEE + 1 :, :, :2] += shifts[:, None]

    start = rng.integers(100)
    kept = slice(start, start + round(100 * count))
    points[..., 0] -= points[kept, HIP, :, 0].mean()
    event_s = time_s[np.round(100 * (np.arange(whole)[:, None] + _PHASES)).astype(int).ravel()]
    events = np.c_[event_s, np.tile(_EVENTS, (whole, 1))]
    events = events[(event_s >= time_s[start]) & (event_s <= time_s[kept][-1])]
    return Motion(time_s[kept], height_m * points[kept], events, height_m)


def _print_shifts(phase: np.ndarray, along_sd: float, rng: np.random.Generator) -> np.ndarray:
    """How far a foot is from its usual path, along and across. It changes only in swing, around whole phases."""
    shifts = rng.normal(0, (along_sd, 0.008), (int(phase[-1]) + 3, 2))
    swing = np.round(phase).astype(int)
    done = (1 + np.sin(np.pi * ((phase - swing) / 0.38).clip(-0.5, 0.5)))[:, None] / 2
    return shifts[swing] * (1 - done) + shifts[swing + 1] * done
