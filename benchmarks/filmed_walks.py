"""Captured walks, filmed by two virtual cameras with a pose network's faults, and their true steps and measures."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from gait_pd.items.camera import Camera
from gait_pd.items.keypoints import FRONTAL, LATERAL, NOBODY, Keypoints, observed_state
from gait_pd.items.walk import Step
from gait_pd.simulator import film, tripod
from gait_pd.skeleton import JOINTS, SIDES
from gait_pd.steps.body import ANKLE, HEEL, HIP, KNEE, ROWS, SHOULDER, WRIST
from gait_pd.steps.events import STRIKE, TOE_OFF
from gait_pd.steps.signal import resample
from gait_pd.training.events import faults
from gait_pd.training.events.mocap import Motion
from gait_pd.training.events.strides import Variation, strides_of, walk

PASSES, PASS_M = 6, 4.8


@dataclass(frozen=True)
class Conditions:
    fps: float = 30.0
    dropped: float = 0.0  # share of the frames
    feet: bool = True  # heel and toe points


@dataclass(frozen=True, eq=False)
class FilmedWalk:
    cameras: dict[str, Camera]
    frames: dict[str, list[Keypoints]]
    steps: list[Step]  # the truth; those within 0.3 s of a pass's end are `excluded`, and need not be found


def film_walk(trial: Motion, conditions: Conditions, seed: Sequence[int]) -> FilmedWalk:
    """A patient's trial as it is. A healthy one holds a single stride, which is repeated with variation."""
    rng, strides = np.random.default_rng(seed), strides_of(trial)
    passes = [trial]
    if len(strides) == 1:
        variation = Variation(time_sd=rng.uniform(0.02, 0.09), place_sd=rng.uniform(0.005, 0.017))
        count = PASS_M / trial.height_m / strides[0].advance
        passes = [walk(strides[0], count, trial.height_m, variation, rng) for _ in range(PASSES)]
    starts_s = np.cumsum([0] + [np.ptp(one.time_s) + 1 for one in passes])
    time_s = np.arange(0, starts_s[-1] - 1, 1 / conditions.fps)
    points_m, steps = np.full((len(time_s), *ROWS.shape, 3), np.nan), []
    for number, (one, start_s) in enumerate(zip(passes, starts_s, strict=False)):
        way, shift_s = (-1) ** number, start_s - one.time_s[0]
        placed = resample(one.time_s + shift_s, one.points_m, time_s, 0.1) * (way, way, 1) + (0, rng.normal(0, 0.1), 0)
        points_m = np.where(np.isnan(placed), points_m, placed)
        steps += _true_steps(one, shift_s, way)

    def by_eye(view: str, x_m: float, y_m: float, yaw_deg: float) -> Camera:
        angles_deg = rng.uniform((yaw_deg - 4, 0, -1.5), (yaw_deg + 4, 5, 1.5))
        return tripod(view, (x_m, y_m, rng.uniform(0.9, 1.3)), *angles_deg, focal_px=rng.uniform(1200, 1400))

    cameras = {LATERAL: by_eye(LATERAL, 0, -rng.uniform(4, 4.6), 90), FRONTAL: by_eye(FRONTAL, 5.6, 0, 180)}
    if not conditions.feet:
        points_m[:, HEEL:] = np.nan
    kept = np.r_[True, rng.random(len(time_s) - 1) >= conditions.dropped]
    frames = {view: _frames(time_s[kept], points_m[kept], cameras[view], trial.height_m, rng) for view in cameras}
    return FilmedWalk(cameras, frames, steps)


def _frames(
    time_s: np.ndarray, points_m: np.ndarray, camera: Camera, height_m: float, rng: np.random.Generator
) -> list[Keypoints]:
    filmed = film(points_m + height_m * faults.jitter(points_m.shape, 0.004, 0.003, rng), camera, 0, rng)
    faults.lose_points(filmed, 0.03, 4, rng)
    faults.swap_legs(filmed, 0.02 * (camera.view == LATERAL), 6, rng)
    points = np.full((len(time_s), len(JOINTS), 3), np.nan, np.float32)
    points[:, ROWS] = filmed
    points[..., 2] = np.nan_to_num(points[..., 2])
    return [
        Keypoints(round(1e9 * time), camera.view, 0 if state.any() else NOBODY, 1920, 1080, row, state)
        for time, row, state in zip(time_s, points, observed_state(points), strict=True)
    ]


def _true_steps(motion: Motion, shift_s: float, way: int) -> list[Step]:
    """From the labelled events and the markers, as a mat and a goniometer would read them."""
    strikes, lifts = (motion.events[motion.events[:, 1] == kind] for kind in (STRIKE, TOE_OFF))
    time_s, sides = strikes[:, 0], strikes[:, 2].astype(int)
    heels = resample(motion.time_s, motion.points_m[:, HEEL], time_s)[np.arange(len(sides)), sides]
    prints = np.r_[heels[:, 0] + 1j * heels[:, 1], nan]
    sagittal = motion.points_m[..., 2] + 1j * motion.points_m[..., 0]
    arm, thigh, shank = (
        -np.angle(sagittal[:, upper] - sagittal[:, lower], deg=True)
        for upper, lower in ((SHOULDER, WRIST), (HIP, KNEE), (KNEE, ANKLE))
    )
    trunk = np.angle((sagittal[:, SHOULDER] - sagittal[:, HIP]).sum(axis=1), deg=True)
    steps = []
    for index in range(1, len(sides)):
        start_s, strike_s, side = time_s[index - 1], time_s[index], sides[index]
        lift_s = next((time for time, _, foot in lifts if foot == side and start_s < time < strike_s), nan)
        own_s = time_s[index - 2] if index > 1 else nan
        stride = (motion.time_s >= own_s) & (motion.time_s <= strike_s)
        signs = {}
        if stride.any():
            signs = {f"arm_swing_{name}_deg": np.ptp(arm[stride, foot]) for foot, name in enumerate(SIDES)}
            signs |= {"trunk_lean_deg": trunk[stride].mean(), "knee_range_deg": np.ptp((thigh - shank)[stride, side])}
        line, reach = prints[index + 1] - prints[index - 1], prints[index] - prints[index - 1]
        at_end = start_s < motion.time_s[0] + 0.3 or strike_s > motion.time_s[-1] - 0.3
        times_s = start_s + shift_s, lift_s + shift_s, strike_s + shift_s, strike_s - start_s
        durations_s = strike_s - lift_s, lift_s - own_s, lift_s - start_s
        size = {"step_length_m": reach.real, "step_width_m": abs((reach * line.conj()).imag) / abs(line)}
        steps.append(
            Step(
                0, 0, SIDES[side], *times_s, *durations_s, **size, **signs, direction=way, excluded="end" * int(at_end)
            )
        )
    return steps


def true_measures(steps: Sequence[Step]) -> dict[str, float]:
    """By the plain definitions, with no allowance for noise."""

    def column(name: str) -> np.ndarray:
        return np.array([getattr(step, name) for step in steps])

    left, rightwards = column("side") == "left", column("direction") > 0
    near_arm = np.where(rightwards, column("arm_swing_right_deg"), column("arm_swing_left_deg"))
    measures = {name: np.nanmean(column(name)) for name in ("trunk_lean_deg", "knee_range_deg")}
    measures["cadence_spm"] = 60 / column("step_time_s").mean()
    measures["arm_swing_deg"] = np.nanmean(near_arm)
    measures["double_support_pct"] = 100 * np.nanmean(column("double_support_s") / column("step_time_s"))
    if not rightwards.all():
        arms = np.nanmean(near_arm[rightwards]), np.nanmean(near_arm[~rightwards])
        measures["arm_swing_asymmetry_pct"] = 100 * np.ptp(arms) / max(arms)
    for name in ("step_velocity_mps", "step_length_m", "step_width_m", "step_time_s", "swing_time_s", "stance_time_s"):
        (stem, unit), values = name.rsplit("_", 1), column(name.replace("step_velocity", "speed"))
        sides = values[left], values[~left]
        measures[name] = np.nanmean(values)
        measures[f"{stem}_variability_{unit}"] = np.sqrt(np.mean([np.nanvar(side, ddof=1) for side in sides]))
        measures[f"{stem}_asymmetry_{unit}"] = abs(np.nanmean(sides[0]) - np.nanmean(sides[1]))
    return measures
