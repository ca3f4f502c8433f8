"""A simulated Timed Up and Go, and sitting and standing on the spot."""

from dataclasses import replace

import numpy as np

from gait_pd.simulator import HEALTHY, simulate
from gait_pd.skeleton import JOINTS, pair

_LEGS = [*pair("knee"), *pair("ankle"), *pair("heel"), *pair("toe")]
_UPPER = [joint for joint in range(len(JOINTS)) if joint not in _LEGS]
_UP = np.array([0, 0, 1.0])


def simulate_tug(walker=HEALTHY, fps=30.0, rise_s=1.8, sit_s=1.6, seated_s=2.0, turn_in_sight=True, metres=3.0, seed=0):
    """A `Simulation` (use its `.keypoints()` or `.items()`) and the true measures by name."""
    walk = simulate(walker, 3, metres, fps, stand_s=0.4, turns_in_sight=True, seed=seed)
    turning = np.abs(np.diff(np.unwrap(np.angle(_left(walk.points_m) @ [1, 1j, 0])))) > 1e-4
    edges = np.flatnonzero(np.diff(turning, prepend=False)) / fps
    standing = walk.points_m[: round(edges[3] * fps) + 1].copy()
    if not turn_in_sight:
        standing[round((edges[0] - 0.3) * fps) : round((edges[1] + 0.3) * fps)] = np.nan
    rising = _transfer(standing[0], fps, seated_s, rise_s)
    lowering = _transfer(standing[-1], fps, seated_s, sit_s / 0.7)[::-1]  # the last 30% is leaning back
    points = np.concatenate([rising, standing, lowering])
    shift_s = len(rising) / fps
    times = "start_s", "toe_off_s", "heel_strike_s"
    steps = tuple(
        replace(step, **{name: getattr(step, name) + shift_s for name in times})
        for step in walk.steps
        if step.heel_strike_s <= edges[3] and (turn_in_sight or not edges[0] < step.heel_strike_s <= edges[1] + 0.3)
    )
    phases = np.diff([-rise_s, 0, *edges[:3], edges[3] + sit_s])
    truth = dict(zip(("tug_rise_s", "tug_walk_s", "tug_turn_s", "tug_return_s", "tug_sit_s"), phases, strict=True))
    simulation = replace(walk, time_s=np.arange(len(points)) / fps, points_m=points, steps=steps)
    return simulation, {"timed_up_and_go_s": phases.sum(), **truth}


def simulate_sit_to_stands(repeats=3, fps=30.0, rise_s=1.8, pause_s=1.0, seed=0):
    """Sit for `pause_s`, rise in `rise_s`, stand for `pause_s` and sit down as slowly, again and again."""
    walk = simulate(HEALTHY, 1, 1.0, fps, stand_s=1.0, seed=seed)
    rising = _transfer(walk.points_m[0], fps, pause_s / 2, rise_s)
    half = np.concatenate([rising, rising[-1:].repeat(round(pause_s / 2 * fps), axis=0)])
    points = np.concatenate([half, half[::-1]] * repeats)
    return replace(walk, time_s=np.arange(len(points)) / fps, points_m=points, steps=())


def _left(points):
    across = points[..., pair("hip")[0], :] - points[..., pair("hip")[1], :]
    return across / np.linalg.norm(across, axis=-1, keepdims=True)


def _transfer(standing, fps, seated_s, rise_s):
    """Frames of sitting, then leaning forwards and rising into the pose `standing`."""
    share = (np.arange(-round(seated_s * fps), round(rise_s * fps)) / (rise_s * fps)).clip(0, 1)[:, None, None]
    low = 0.5 + 0.5 * np.cos(np.pi * ((share - 0.3) / 0.7).clip(0, 1))
    lean = 0.7 * np.sin(np.pi * share**0.9) ** 2
    forward = np.cross(_left(standing), _UP)
    pelvis, knees = standing[pair("hip")].mean(axis=0), standing[pair("knee")].mean(axis=0)

    def tilted(offsets, angle):
        ahead, up = (offsets @ forward)[..., None], offsets[..., 2:]
        return (
            offsets + (np.cos(angle) - 1) * (ahead * forward + up * _UP) + np.sin(angle) * (up * forward - ahead * _UP)
        )

    points = np.repeat(standing[None], len(share), axis=0)
    points[:, _UPPER] = knees + tilted(pelvis - knees, -1.3 * low) + tilted(standing[_UPPER] - pelvis, lean)
    return points
