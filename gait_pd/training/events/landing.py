"""Fitting the template of a landing that steps/landing.py uses."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.linalg import toeplitz

from gait_pd.steps.body import KNEE, RATE_HZ
from gait_pd.steps.events import STRIKE
from gait_pd.steps.landing import LANDING_SAMPLES, Template, describe
from gait_pd.training.events.mocap import Motion


def fit_template(trials: Sequence[Motion]) -> Template:
    """The generalised least-squares estimate of a shift in time, given how people differ and how keypoints jitter."""
    after_s, shapes, speeds = np.arange(LANDING_SAMPLES) / RATE_HZ, [], []
    for trial in (trial for trial in trials if trial.group == "healthy"):
        legs = trial.points_m[:, KNEE:] / trial.height_m
        motion = CubicSpline(trial.time_s, legs[..., 0] + 1j * legs[..., 2])
        for time_s, kind, side in trial.events:
            if kind == STRIKE and time_s + after_s[-1] < trial.time_s[-1]:
                shapes.append(describe(motion(time_s + after_s)[..., int(side)]))
                speeds.append(describe(motion(time_s + after_s, 1)[..., int(side)]))
    speed, parts = np.mean(speeds, axis=0), legs.shape[1]
    jitter = 0.004**2 * np.eye(LANDING_SAMPLES) + 0.003**2 * toeplitz(0.9 ** np.arange(LANDING_SAMPLES))
    # The large constant says that where a point is, which `describe` takes away, tells nothing.
    spread = np.cov(np.transpose(shapes)) + np.kron(np.eye(2), np.kron(jitter + 1, np.eye(parts)))
    weights = np.linalg.solve(spread, speed)
    precision = np.linalg.inv(spread + np.outer(speed, speed) * 0.015**2)  # samples miss the contact by up to 17 ms
    return Template(np.mean(shapes, axis=0), weights / (weights @ speed), precision)
