"""Training examples for the gap filler: real walks, varied in build, pace and view, with parts hidden."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gait_pd.items.keypoints import OBSERVED, Clip
from gait_pd.recovery.geometry import HIDDEN, as_complex, as_pairs, pairs, pelvis, stature_px
from gait_pd.recovery.inpainting import BODY, RATE_HZ, Coordinates, network_inputs
from gait_pd.skeleton import JOINTS, MIRROR

GRID = 112  # steps of the network's clock in an example
_FEET, _LEGS = pairs("ankle", "heel", "toe"), pairs("knee", "ankle", "heel", "toe")
_ARMS = pairs("elbow", "wrist")
# What an obstacle hides, and how often.
_PARTS, _ODDS = zip(
    (_LEGS, 0.37),
    (_FEET, 0.06),
    (_LEGS[::2], 0.08),
    (_FEET[::2], 0.03),
    (pairs("hip", "wrist"), 0.13),
    (pairs("shoulder", "elbow"), 0.18),
    (pairs("hip", "wrist") + _LEGS, 0.07),
    (pairs("hip", "knee", "wrist"), 0.03),
    (_ARMS, 0.03),
    (_ARMS[::2], 0.02),
    strict=True,
)
# How far each joint is from the body's middle plane, in statures, to turn a side view towards the camera.
_DEPTH = np.zeros(len(JOINTS))
_DEPTH[BODY] = np.outer([0.1, 0.12, 0.13, 0.055, 0.05, 0.04, 0.035, 0.055], [1, -1]).ravel()


@dataclass(frozen=True, eq=False)
class Walk:
    """A recording's observed points, after repair."""

    time_s: np.ndarray
    xy: np.ndarray
    stature_px: np.ndarray
    whole: np.ndarray  # the frames that show legs and trunk

    @classmethod
    def of(cls, clip: Clip) -> "Walk":
        seen = clip.state == OBSERVED
        rows = seen.any(axis=1)
        time_s, xy = clip.time_s[rows], np.where(seen, as_complex(clip.points), HIDDEN)[rows]
        whole = seen[:, pairs("hip", "knee", "ankle")].all(axis=1) & seen[:, pairs("shoulder")].any(axis=1)
        size = stature_px(time_s, xy) if rows.any() else np.empty(0)
        return cls(time_s, xy, size, np.flatnonzero(whole[rows]))


def occluded_batch(walks: Sequence[Walk], size: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    shapes = {"body": (len(BODY), 3), "travel": (3,), "truth": (len(BODY), 2), "weight": (len(BODY),)}
    batch = {name: np.zeros((size, GRID, *shape), np.float32) for name, shape in shapes.items()}
    for row in range(size):
        for name, values in _example(walks[int(rng.integers(len(walks)))], rng).items():
            batch[name][row, : len(values)] = values[:GRID]
    return batch


def _example(walk: Walk, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """One gap around time 0, often with little or nothing after it, and sometimes a second one."""
    time_s = (walk.time_s - walk.time_s[rng.choice(walk.whole)]) * np.exp(rng.uniform(-0.35, 0.3))
    half_s = rng.uniform(0.08, 0.8)
    end_s = half_s + (0 if rng.random() < 0.1 else rng.uniform(0.1, 1.8))
    rows = (time_s > end_s - (GRID - 2) / RATE_HZ) & (time_s <= end_s)
    time_s, size = time_s[rows], walk.stature_px[rows]
    if len(time_s) < 10:
        return {}
    truth = _varied(time_s, walk.xy[rows], size, rng)
    if rng.random() < 0.1:  # a source that has the sides wrong
        truth = truth[:, MIRROR]
    xy = truth.copy()
    for middle_s, reach_s in [(0, half_s), (rng.choice(time_s), rng.uniform(0.05, 0.6))][: rng.integers(1, 3)]:
        xy[np.ix_(np.abs(time_s - middle_s) <= reach_s, _PARTS[rng.choice(len(_PARTS), p=_ODDS)])] = HIDDEN
    axes = Coordinates.of(time_s, xy, size * rng.uniform(0.9, 1.1))
    if not np.isfinite(axes.origin).all():
        return {}
    inputs, wanted = network_inputs(axes, xy), axes.body(truth)
    weight = np.isfinite(wanted) * np.where(inputs["body"][..., 2], 0.02, 1)
    return {**inputs, "truth": np.nan_to_num(as_pairs(wanted)), "weight": weight}


def _varied(time_s: np.ndarray, xy: np.ndarray, stature_px: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The walk as another person, pose network and camera might give it."""
    origin, size = pelvis(time_s, xy), stature_px[:, None]
    body = (xy - origin) * (1 / size)
    travel = origin.real - origin.real[0]
    stride = rng.uniform(0.7, 1.2)
    forward, down = body.real * stride, body.imag * rng.uniform(0.93, 1.07)
    forward[:, _ARMS] *= rng.uniform(0.6, 1.4)
    yaw = rng.normal(0, 0.1) if rng.random() < 0.8 else rng.uniform(-np.pi / 2, np.pi / 2)
    depth = _DEPTH * rng.uniform(0.6, 1.3) * np.sign(travel[-1])
    across, away = forward * np.cos(yaw) + depth * np.sin(yaw), depth * np.cos(yaw) - forward * np.sin(yaw)
    body = across + 1j * (down + away * np.clip(down + 0.1, 0, 1) * rng.uniform(0, 0.6) * abs(np.sin(yaw)))
    shifts = rng.normal(0, 0.006, (len(JOINTS), 2)) @ [1, 1j]
    body += (shifts + shifts[MIRROR]) * 0.7 + 0.3 * shifts
    if rng.random() < 0.25:
        body[:, pairs("heel", "toe")] = HIDDEN
    if rng.random() < 0.1:
        body[:, _ARMS[::2]] = HIDDEN
    followed = rng.random() < 0.07  # by a moving camera, or on a treadmill
    path = travel * stride * np.cos(yaw) * (not followed) + 1j * origin.imag
    return ((path + body * size) * np.exp(1j * rng.normal(0, 0.04))).astype(np.complex64)
