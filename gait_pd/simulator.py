"""A seeded walker filmed by two pinhole cameras, for tests, benchmarks and simulated cohorts.

Footprints are laid first, and the body follows them, so planted feet do not slide and the true
steps are exact. The floor is z = 0, and the first pass runs along +x, rightwards in the lateral image.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from gait_pd.items.camera import Camera
from gait_pd.items.keypoints import FRONTAL, LATERAL, NOBODY, Keypoints, observed_state
from gait_pd.items.walk import Step
from gait_pd.skeleton import INDEX, JOINTS, SIDES

_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Walker:
    """A way of walking. Asymmetries are left minus right."""

    height_m: float = 1.7
    cadence_spm: float = 110.0
    step_length_m: float = 0.66
    step_width_m: float = 0.09
    step_time_sd_s: float = 0.015
    step_length_sd_m: float = 0.02
    step_width_sd_m: float = 0.02
    step_time_asymmetry_s: float = 0.0
    step_length_asymmetry_m: float = 0.0
    double_support_share: float = 0.25  # of a step; negative for running
    arm_swing_deg: tuple[float, float] = (30.0, 30.0)  # the range of the left and the right arm
    trunk_lean_deg: float = 3.0
    sway_deg: float = 1.0  # the trunk's roll to each side, which only the frontal view shows
    festination: float = 0.0  # the share by which steps shorten and quicken over a pass


HEALTHY = Walker()
PARKINSONIAN = Walker(1.7, 112, 0.36, 0.1, 0.028, 0.028, 0.015, 0.025, 0.03, 0.36, (5, 14), 14)
RUNNER = Walker(cadence_spm=170, step_length_m=0.9, double_support_share=-0.15)
SHUFFLING = Walker(1.65, 120, 0.09, 0.12, 0.03, 0.012, 0.01, 0.0, 0.0, 0.45, (3, 5), 18)


class _Print(NamedTuple):
    side: int
    lift_s: float
    strike_s: float
    x_m: float
    y_m: float
    heading_rad: float
    kind: str = ""  # empty in steady walking


@dataclass(frozen=True, eq=False)
class Simulation:
    time_s: np.ndarray
    points_m: np.ndarray  # (frames, JOINTS, 3), NaN while out of sight
    steps: tuple[Step, ...]  # the truth; `excluded` marks those that are not steady walking in sight
    cameras: dict[str, Camera]
    height_m: float
    seed: int

    def pixels(self, view: str = LATERAL, noise: float = 0.003, joints: Sequence[str] = JOINTS) -> np.ndarray:
        """(frames, JOINTS, 3) pixel x, y and confidence. `noise` is the jitter's deviation, in body heights."""
        rng = np.random.default_rng([self.seed, view == LATERAL])
        points = film(self.points_m, self.cameras[view], noise * self.height_m, rng)
        points[:, [name not in joints for name in JOINTS]] = np.nan, np.nan, 0
        return points

    def keypoints(
        self,
        view: str = LATERAL,
        noise: float = 0.003,
        joints: Sequence[str] = JOINTS,
        start_ns: int = 0,
        track_id: int = 0,
    ) -> Iterator[Keypoints]:
        points, camera = self.pixels(view, noise, joints), self.cameras[view]
        for time_s, row, state in zip(self.time_s, points, observed_state(points), strict=True):
            who = track_id if state.any() else NOBODY
            yield Keypoints(
                start_ns + round(time_s * 1e9), view, who, camera.image_width, camera.image_height, row, state
            )

    def items(self, noise: float = 0.003) -> Iterator[Camera | Keypoints]:
        """Both cameras, then both views' keypoints in time order."""
        yield from self.cameras.values()
        for both in zip(self.keypoints(LATERAL, noise), self.keypoints(FRONTAL, noise), strict=True):
            yield from both


def simulate(
    walker: Walker = HEALTHY,
    passes: int = 2,
    pass_length_m: float = 4.5,
    fps: float = 30.0,
    stand_s: float = 0.0,
    turns_in_sight: bool = False,
    seed: int = 0,
) -> Simulation:
    """Walk back and forth.

    With `stand_s`, the walker stands in sight that long before and after. Otherwise the film starts and ends
    in mid-walk, and unless `turns_in_sight` the walker vanishes between passes.
    """
    prints = _lay_prints(walker, passes, pass_length_m, stand_s, np.random.default_rng(seed))
    end_s = prints[-1].strike_s + stand_s
    time_s = np.arange(0, end_s, 1 / fps)
    points = _body(walker, prints, time_s)
    hidden = ([] if turns_in_sight else ["turning"]) + ([] if stand_s else ["standing", "starting", "stopping"])
    ahead = np.searchsorted([p.strike_s for p in prints], time_s).clip(max=len(prints) - 1)
    points[np.array([p.kind in hidden for p in prints])[ahead]] = np.nan
    distance_m = max(4.0, 0.9 * pass_length_m)
    cameras = {
        LATERAL: tripod(LATERAL, (0, -distance_m, 1.1), yaw_deg=90),
        FRONTAL: tripod(FRONTAL, (pass_length_m / 2 + 3.3, 0, 1.1), yaw_deg=180),
    }
    return Simulation(time_s, points, _true_steps(prints, walker.height_m), cameras, walker.height_m, seed)


def tripod(
    view: str,
    position_m: Sequence[float],
    yaw_deg: float,
    pitch_deg: float = 3.0,
    roll_deg: float = 0.0,
    focal_px: float = 1300.0,
) -> Camera:
    """A 1080p camera without distortion. Yaw 0 looks along +x, and a positive pitch looks down."""
    body = Rotation.from_euler("ZYX", [yaw_deg, pitch_deg, roll_deg], degrees=True)
    optical = body * Rotation.from_quat([-0.5, 0.5, -0.5, 0.5])
    matrix = np.array([[focal_px, 0, 960], [0, focal_px, 540], [0, 0, 1.0]])
    return Camera(view, 1920, 1080, matrix, "plumb_bob", np.zeros(5), np.array(position_m, float), optical.as_quat())


def film(points_m: np.ndarray, camera: Camera, jitter_m: float, rng: np.random.Generator) -> np.ndarray:
    """Pixel x, y and confidence of (..., 3) points in the floor's frame; those outside the image are missing."""
    optical = (points_m - camera.translation) @ Rotation.from_quat(camera.rotation_xyzw).as_matrix()
    optical[..., :2] += rng.normal(0, jitter_m, optical[..., :2].shape)
    points = (optical / optical[..., 2:] @ camera.matrix.T).astype(np.float32)
    points[..., 2] = 0.9
    inside = (points[..., :2] >= 0) & (points[..., :2] < (camera.image_width, camera.image_height))
    points[~inside.all(axis=-1) | (optical[..., 2] <= 0)] = np.nan, np.nan, 0
    return points


def _lay_prints(walker: Walker, passes: int, length_m: float, stand_s: float, rng: np.random.Generator) -> list[_Print]:
    period_s, count = 60 / walker.cadence_spm, max(2, round(length_m / walker.step_length_m))
    x_m, heading = -length_m / 2, 0.0
    clock_s = stand_s or -period_s / 2
    prints = [
        _Print(side, -9.0, side - 8.0, x_m, (0.5 - side) * walker.step_width_m, 0.0, "standing") for side in (0, 1)
    ]

    def step(advance_m: float, turn_rad: float, share: float, kind: str) -> None:
        nonlocal x_m, heading, clock_s
        side = 1 - prints[-1].side
        half = 0.5 - side
        time_s = max(0.2, share * period_s + half * walker.step_time_asymmetry_s + rng.normal(0, walker.step_time_sd_s))
        if advance_m:
            advance_m += half * walker.step_length_asymmetry_m + rng.normal(0, walker.step_length_sd_m)
        x_m, heading = x_m + advance_m * round(np.cos(heading)), heading + turn_rad
        aside_m = half * walker.step_width_m + rng.normal(0, walker.step_width_sd_m / 1.22)
        lift_s, clock_s = clock_s + walker.double_support_share * share * period_s, clock_s + time_s
        place = x_m - aside_m * np.sin(heading), aside_m * np.cos(heading)
        prints.append(_Print(side, lift_s, clock_s, *place, heading, kind))

    for number in range(passes):
        step(0.6 * walker.step_length_m, 0, 1.1, "turning" if number else "starting")
        for share in 1 - walker.festination * np.linspace(0, 1, count - 1):
            step(share * walker.step_length_m, 0, (1 + share) / 2, "")
        step(0.4 * walker.step_length_m, 0, 1.1, "turning" if number < passes - 1 else "stopping")
        for _ in range(3 * (number < passes - 1)):
            step(0, np.pi / 3, 1.1, "turning")
    step(0, 0, 1.1, "stopping")
    return prints


def _true_steps(prints: list[_Print], height_m: float) -> tuple[Step, ...]:
    steps = []
    for own, other, now, later in zip(prints[1:], prints[2:], prints[3:], [*prints[4:], None], strict=False):
        way = 1 if np.cos(now.heading_rad) > 0 else -1
        length_m, width_m = way * (now.x_m - other.x_m), nan
        if later and not now.kind:
            line = complex(later.x_m - other.x_m, later.y_m - other.y_m)
            width_m = abs((complex(now.x_m - other.x_m, now.y_m - other.y_m) / line).imag * abs(line))
        times = other.strike_s, now.lift_s, now.strike_s
        step = Step(round(now.strike_s * 1e9), 0, SIDES[now.side], *times, now.strike_s - other.strike_s)
        steps.append(
            replace(
                step,
                swing_time_s=now.strike_s - now.lift_s,
                stance_time_s=nan if own.kind == "standing" else now.lift_s - own.strike_s,
                double_support_s=now.lift_s - other.strike_s,
                step_length_m=length_m,
                step_length_statures=length_m / height_m,
                step_width_m=width_m,
                x_m=now.x_m,
                y_m=now.y_m,
                direction=way,
                excluded=now.kind,
            )
        )
    return tuple(steps)


def _curve(knots_s: np.ndarray, values: np.ndarray, time_s: np.ndarray) -> np.ndarray:
    """A smooth curve through the knots that does not overshoot, and rests beyond them."""
    order = np.argsort(knots_s)
    return PchipInterpolator(knots_s[order], values[order])(time_s.clip(knots_s.min(), knots_s.max()))


def _axes(heading_rad: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors forwards and to the left."""
    cos, sin = np.cos(heading_rad), np.sin(heading_rad)
    return np.stack([cos, sin, 0 * cos], axis=-1), np.stack([-sin, cos, 0 * cos], axis=-1)


def _foot(prints: list[_Print], height_m: float, time_s: np.ndarray) -> dict[str, np.ndarray]:
    """One foot, which rolls about the heel on landing and about the toe on leaving."""
    lift, strike, *place = np.array([p[1:6] for p in prints]).T
    places = np.transpose(place)
    vigour = np.minimum(np.hypot(*np.diff(places[:, :2], axis=0).T) / (0.78 * height_m), 1.1)
    lift, landed, strike = lift[1:], strike[:-1], strike[1:]
    swing = strike - lift
    flat = _curve(np.r_[lift - 0.06 * swing, strike + 0.05 * swing], np.r_[places[:-1], places[1:]], time_s)
    stance = np.minimum(lift - landed, 0.8)
    knots = np.r_[
        lift - 0.5 * stance, lift + 0.1 * swing, strike - 0.04 * swing, strike + 0.25 * np.r_[stance[1:], 0.6]
    ]
    pitch = _curve(knots, np.r_[0 * lift, -1.15 * vigour, 0.38 * vigour, 0 * lift], time_s)[:, None]
    clearance = _curve(
        np.r_[lift, lift + 0.35 * swing, strike], np.r_[0 * lift, 0.004 + 0.022 * vigour, 0 * lift], time_s
    )
    forward, _ = _axes(flat[:, 2])
    along, normal = np.cos(pitch) * forward + np.sin(pitch) * _UP, np.cos(pitch) * _UP - np.sin(pitch) * forward
    heel = np.c_[flat[:, :2], height_m * (0.012 + clearance)] + (pitch < 0) * 0.115 * height_m * (forward - along)
    return {
        "heel": heel,
        "toe": heel + 0.115 * height_m * along,
        "ankle": heel + height_m * (0.028 * along + 0.028 * normal),
    }


def _knee(hip: np.ndarray, ankle: np.ndarray, forward: np.ndarray, bone_m: float) -> np.ndarray:
    reach = np.linalg.norm(ankle - hip, axis=-1, keepdims=True)
    down = (ankle - hip) / reach
    out = forward - down * np.sum(forward * down, axis=-1, keepdims=True)
    bend = np.sqrt(np.maximum(bone_m**2 - reach**2 / 4, 0))
    return (hip + ankle) / 2 + bend * out / np.linalg.norm(out, axis=-1, keepdims=True)


def _body(walker: Walker, prints: list[_Print], time_s: np.ndarray) -> np.ndarray:
    tall = walker.height_m
    side, lift, strike, x, y, heading = np.array([p[:6] for p in prints]).T
    knots = np.r_[lift[2] - 0.4, lift[2] - 0.2, strike[2:], strike[-1] + 0.3]
    between = np.c_[x[1:] + x[:-1], y[1:] + y[:-1], heading[1:] + heading[:-1]] / 2
    path = _curve(knots, np.r_[between[:1], between, between[-1:]], time_s)
    forward, left = _axes(path[:, 2])
    feet = [_foot([p for p in prints if p.side == index], tall, time_s) for index in (0, 1)]
    lead = np.sum((feet[0]["ankle"] - feet[1]["ankle"]) * forward, axis=-1, keepdims=True)
    rise = np.sqrt((0.486 * tall) ** 2 - 0.09 * lead**2 - 0.03 * walker.step_length_m**2) + 0.04 * tall
    if walker.double_support_share < 0:  # a runner is highest in flight
        rise = 0.47 * tall + 0.09 * abs(lead)
    pelvis = np.c_[path[:, :2], rise] + 0.035 * tall * forward
    support = _curve(np.r_[knots[:2], (lift + strike)[2:] / 2, knots[-1]], np.r_[0, 0, 2 * side[2:] - 1, 0], time_s)
    lean, roll = np.radians(walker.trunk_lean_deg), np.radians(walker.sway_deg) * support[:, None]
    trunk = np.cos(lean) * _UP + np.sin(lean) * forward + np.sin(roll) * left
    neck = pelvis + 0.29 * tall * trunk
    head = neck + 0.11 * tall * trunk
    joints = {"nose": head + 0.055 * tall * forward}
    for name, sign, foot, swing_deg in zip(SIDES, (1, -1), feet, walker.arm_swing_deg, strict=True):
        hip, shoulder = pelvis + sign * 0.055 * tall * left, neck + sign * 0.11 * tall * left
        arm = -sign * np.radians(swing_deg) / 2 * lead / walker.step_length_m
        elbow = shoulder + 0.18 * tall * (np.sin(arm) * forward - np.cos(arm) * _UP)
        parts = foot | {
            "hip": hip,
            "knee": _knee(hip, foot["ankle"], forward, 0.245 * tall),
            "shoulder": shoulder,
            "elbow": elbow,
            "wrist": elbow + 0.15 * tall * (np.sin(arm + 0.35) * forward - np.cos(arm + 0.35) * _UP),
            "eye": head + tall * (0.045 * forward + sign * 0.018 * left + 0.018 * _UP),
            "ear": head + tall * (sign * 0.042 * left + 0.01 * _UP),
        }
        joints |= {f"{name}_{part}": point for part, point in parts.items()}
    points = np.full((len(time_s), len(JOINTS), 3), np.nan)
    for name, point in joints.items():
        points[:, INDEX[name]] = point
    return points
