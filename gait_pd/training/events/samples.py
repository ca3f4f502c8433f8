"""Training windows, from motion capture, from labelled video and from the simulator."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from gait_pd import simulator
from gait_pd.items.keypoints import LATERAL, Clip
from gait_pd.skeleton import SIDES
from gait_pd.sources.keypoint_file import read_keypoint_file
from gait_pd.sources.table import read_table
from gait_pd.steps.body import ANKLE, HEEL, HIP, KNEE, RATE_HZ, ROWS, TOE, Body
from gait_pd.steps.events import NEARNESS_WIDTH, STRIKE, TOE_OFF, features
from gait_pd.steps.signal import resample
from gait_pd.training.events import faults
from gait_pd.training.events.mocap import Motion
from gait_pd.training.events.strides import Stride, Variation, blend, other_foot_first, strides_of, walk

WINDOW = 96  # samples


@dataclass(frozen=True, eq=False)
class Film:
    """A walk in pixels, with its events."""

    time_s: np.ndarray
    pixels: np.ndarray  # (frames, PARTS, side, 2)
    events: np.ndarray  # rows of time, kind and side
    label_sd_s: float  # how well they are labelled
    labelled_s: tuple[float, float] = (-np.inf, np.inf)
    subject: str = ""
    name: str = ""


def read_films(folder: Path) -> list[Film]:
    """The recordings that `folder`/events.csv labels, with their subjects from cohort.csv."""
    subjects = {row.text("lateral"): row.text("subject") for row in read_table(folder / "cohort.csv", ["subject"])}
    labels = defaultdict(list)
    for row in read_table(folder / "events.csv", ["lateral", "side", "event", "time_s"]):
        kind = STRIKE if row.text("event") == "heel_strike" else TOE_OFF
        labels[row.text("lateral")].append((row.number("time_s"), kind, SIDES.index(row.text("side"))))
    films = []
    for name, rows in labels.items():
        clip, events = Clip.of(list(read_keypoint_file(folder / name).keypoints(LATERAL)), 0), np.array(sorted(rows))
        labelled_s = events[0, 0] - 0.15, events[-1, 0] + 0.1
        films.append(Film(clip.time_s, clip.points[:, ROWS, :2], events, 0.02, labelled_s, subjects[name], name))
    return films


def make_windows(trials: Sequence[Motion], films: Sequence[Film], count: int, seed: int = 0) -> dict[str, np.ndarray]:
    """`count` windows: the network's input `legs`, and the targets `nearness`, `offset`, `weight` and `label_sd`."""
    rng = np.random.default_rng(seed)
    trials = [trial if trial.group == "parkinson" else _steadied(trial) for trial in trials]
    library = [found + [other_foot_first(stride) for stride in found] for found in map(strides_of, trials)]
    patients = np.array([1 + 4 * (trial.group == "parkinson") for trial in trials])
    shares = patients / patients.sum()
    windows: list[dict[str, np.ndarray]] = []
    while len(windows) < count:
        source = rng.random()
        if source < 0.6:
            chosen = [library[index] for index in rng.choice(len(library), 3, p=shares)]
            film = _film(_varied_walk([found[rng.integers(len(found))] for found in chosen], rng), 0.004, rng)
        elif source < 0.65:
            film = _film(trials[rng.choice(len(trials), p=shares)], 0.008, rng)
        elif source < 0.73:
            film = _film(_simulated_walk(rng), 0.02, rng)
        else:
            film = _disturb(films[int(rng.integers(len(films)))], rng)
        windows += [_window(film, rng) for _ in range(1 + (np.ptp(film.time_s) > 7))]
    return {name: np.array([window[name] for window in windows[:count]], np.float16) for name in windows[0]}


def _steadied(trial: Motion) -> Motion:
    """Labelled strikes are rounded to 10 ms, only some fell on a force plate, and so few could be learnt by heart.

    So each is averaged with three signs of contact, none of them biased in healthy walking: the heel slows to 30% of
    the walking speed, the ankle sinks fastest, and 17 ms later so does the toe.
    """
    events, speed = trial.events.copy(), CubicSpline(trial.time_s, trial.points_m).derivative()
    walking = speed(trial.time_s)[:, HIP, :, 0].mean()
    for event in events:
        if event[1] == STRIKE:
            near_s = event[0] + np.arange(-0.04, 0.05, 0.001)
            foot = speed(near_s)[:, :, int(event[2])]
            signs = abs(foot[:, HEEL, 0] - 0.3 * walking), foot[:, ANKLE, 2], foot[:, TOE, 2]
            event[0] = np.mean([event[0], *(near_s[np.argmin(signs, axis=1)] - (0, 0, 0.017))])
    return replace(trial, events=events)


def _varied_walk(strides: list[Stride], rng: np.random.Generator) -> Motion:
    slow = rng.random() < 0.35
    variation = Variation(
        time_sd=rng.uniform(0.02, 0.16),
        place_sd=rng.uniform(0.005, 0.04),
        slowing=rng.uniform(1, 1.6) if slow else rng.uniform(0.8, 1.15),
        lingering=slow * rng.uniform(0, 2),
        landing_sd=0.25,
        pause_share=0.15 * (rng.random() < 0.1),
    )
    stride = blend(strides, rng.dirichlet([0.4] * len(strides)), rng.uniform(0.55 if slow else 0.85, 1.15))
    return walk(stride, rng.uniform(2.6, 4), 1.7, variation, rng)


def _simulated_walk(rng: np.random.Generator) -> Motion:
    """Standing, starting, turning and stopping, which the captured trials lack."""
    length_m = rng.uniform(0.06, 0.8)
    walker = simulator.Walker(
        cadence_spm=rng.uniform(60, 140),
        step_length_m=length_m,
        step_time_sd_s=0.035,
        step_length_sd_m=0.005 + 0.04 * length_m,
        double_support_share=rng.uniform(0.4, 0.55) - 0.33 * length_m,
        trunk_lean_deg=rng.uniform(0, 25),
    )
    made = simulator.simulate(walker, 2, min(4.5, 5 * length_m), 60, 3, True, int(rng.integers(2**31)))
    events = [(step.toe_off_s, TOE_OFF, SIDES.index(step.side)) for step in made.steps]
    events += [(step.heel_strike_s, STRIKE, SIDES.index(step.side)) for step in made.steps]
    events += [
        (made.steps[0].start_s, STRIKE, 0),
        (3 + walker.double_support_share * 66 / walker.cadence_spm, TOE_OFF, 0),
    ]
    return Motion(made.time_s, made.points_m[:, ROWS], np.array(sorted(events)), walker.height_m)


def _film(motion: Motion, label_sd_s: float, rng: np.random.Generator) -> Film:
    fps = rng.choice([15, 20, 25, 30, 50, 60], p=[0.1, 0.05, 0.1, 0.6, 0.05, 0.1])
    time_s = np.arange(motion.time_s[0], motion.time_s[-1], 1 / fps)
    distance_m, angle = rng.uniform(2.8, 6), rng.normal(0, 0.1 if rng.random() < 0.75 else 0.5)
    position_m = distance_m * np.sin(angle) + rng.normal(0, 0.8), -distance_m * np.cos(angle), rng.uniform(0.6, 1.7)
    pitch_deg = np.degrees((position_m[2] - 0.9) / distance_m) + rng.normal(0, 2)
    focal_px = distance_m * rng.uniform(250, 380)
    camera = simulator.tripod(LATERAL, position_m, 90 + np.degrees(angle), pitch_deg, rng.normal(0, 1.5), focal_px)
    points_m = resample(motion.time_s, motion.points_m, time_s)
    if rng.random() < 0.12:  # a moving camera, or a treadmill
        points_m[..., 0] -= (
            rng.uniform(-0.3, 1.2) * np.polyval(np.polyfit(time_s, points_m[:, HIP, 0, 0], 1), time_s)[:, None, None]
        )
    pixels = simulator.film(points_m, camera, 0, rng)[..., :2].astype(float)
    stature_px = motion.height_m * focal_px / distance_m
    if rng.random() < 0.6:
        faults.misplace_landmarks(pixels, stature_px, rng)
    if rng.random() < 0.25:
        faults.confuse_feet(pixels, stature_px, rng)
    pixels += stature_px * faults.jitter(pixels.shape, rng.uniform(0.0005, 0.007), rng.uniform(0, 0.005), rng)
    faults.swap_legs(pixels, 0.02 * (rng.random() < 0.15), 6, rng)
    return _lossy(Film(time_s, pixels, motion.events, label_sd_s), rng)


def _disturb(film: Film, rng: np.random.Generator) -> Film:
    """A real recording as another camera, pose network or pace might have given it."""
    stride = 1 + (rng.random() < 0.25)
    rows = slice(rng.integers(stride), None, stride)
    turned = (film.pixels[rows, ..., 0] * rng.uniform(0.8, 1.15) + 1j * film.pixels[rows, ..., 1]) * np.exp(
        0.03j * rng.normal()
    )
    pixels = np.stack([turned.real, turned.imag], axis=-1)
    stature_px = 4 * np.nanmedian(abs(turned[:, HIP] - turned[:, KNEE]))
    if rng.random() < 0.5:
        faults.misplace_landmarks(pixels, stature_px, rng)
    pixels += rng.normal(0, rng.uniform(0, 0.004) * stature_px, pixels.shape)
    faults.swap_legs(pixels, rng.uniform(0, 0.08) * (rng.random() < 0.3), 8, rng)
    pace = np.exp(rng.uniform(-0.35, 0.2))
    labelled_s = film.labelled_s[0] * pace, film.labelled_s[1] * pace
    return _lossy(Film(film.time_s[rows] * pace, pixels, film.events * (pace, 1, 1), film.label_sd_s, labelled_s), rng)


def _lossy(film: Film, rng: np.random.Generator) -> Film:
    faults.lose_points(film.pixels, rng.uniform(0, 0.1), 12, rng)
    if rng.random() < 0.25:
        film.pixels[:, rng.choice([HEEL, TOE], rng.choice([1, 2], p=[0.2, 0.8]), replace=False)] = np.nan
    kept = rng.random(len(film.time_s)) >= 0.25 * (rng.random() < 0.15)
    return replace(film, time_s=film.time_s[kept], pixels=film.pixels[kept])


def _window(film: Film, rng: np.random.Generator) -> dict[str, np.ndarray]:
    first_s, last_s = max(film.time_s[0], film.labelled_s[0]), min(film.time_s[-1], film.labelled_s[1])
    start_s = first_s - 0.5 + rng.random() * (last_s - first_s + 1 - WINDOW / RATE_HZ)
    if rng.random() < 0.6:
        start_s = film.time_s[0] + round((start_s - film.time_s[0]) * RATE_HZ) / RATE_HZ
    grid_s = start_s + np.arange(WINDOW) / RATE_HZ
    near = abs(film.time_s - grid_s.mean()) < WINDOW / RATE_HZ
    body = Body.of(film.time_s[near], film.pixels[near], grid_s)
    offset = np.zeros((2, 2, WINDOW))
    for side, kind in np.ndindex(2, 2):
        times_s = np.r_[film.events[(film.events[:, 1:] == (kind, side)).all(axis=1), 0], start_s - 9]
        offset[side, kind] = (times_s[abs(times_s[:, None] - grid_s).argmin(axis=0)] - grid_s) * RATE_HZ
    seen = np.isfinite(body.points[:, ANKLE:]).any(axis=1).T & np.isfinite(body.pelvis)
    return {
        "legs": features(body),
        "nearness": np.exp(-0.5 * (offset / NEARNESS_WIDTH) ** 2),
        "offset": offset.clip(-9, 9),
        "weight": seen[:, None] * ((grid_s > film.labelled_s[0]) & (grid_s < film.labelled_s[1])),
        "label_sd": np.full((1, 1, 1), film.label_sd_s * RATE_HZ),
    }
