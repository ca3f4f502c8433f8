"""Fitting the linear model of episodes: one line for each task and kind of episode."""

from math import nan

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from gait_pd.screening.history import Arrays, Sample
from gait_pd.screening.kinds.episode_kinematics import Options, episode_samples, run, standardised
from gait_pd.training.calibration import fit_novelty, platt
from gait_pd.training.cohort import Recording
from gait_pd.training.dataset import Dataset, even_weights
from gait_pd.training.episodes import TASKS, read_episodes
from gait_pd.training.folds import split
from gait_pd.training.model import Model
from gait_pd.training.tasks import Task


def tasks(options: Options) -> tuple[Task, ...]:
    return TASKS


def read(recording: Recording, options: Options) -> list[Sample]:
    return read_episodes(recording, episode_samples)


def fit(data: Dataset, options: Options, seed: int) -> Model:
    held_out = {name: np.full(len(data), nan) for name in data.labels}
    for train, test in split(data, seed=seed):
        outputs = run(data[test].inputs, _arrays(data[train], options))
        for name, values in held_out.items():
            values[test] = outputs[name]
    arrays = _arrays(data, options)
    arrays |= fit_novelty(standardised(data.inputs, arrays), data)
    yes_or_no = [task.name for task in TASKS if task.name in data.labels and not task.graded]
    calibration = {name: platt(held_out[name], data.labels[name], data.info["subject"]) for name in yes_or_no}
    return Model(lambda inputs: run(inputs, arrays), arrays, calibration)


def _arrays(data: Dataset, options: Options) -> Arrays:
    kinds = [data[data.inputs["is_turn"] == kind] for kind in (0, 1)]
    known = [np.ma.masked_invalid(part.inputs["kinematics"]) for part in kinds]
    arrays = {
        "mean": np.array([values.mean(axis=0).filled(nan) for values in known]),
        "deviation": np.array([values.std(axis=0).filled(nan) + 0.01 for values in known]),
    }
    for task in TASKS:
        if task.name in data.labels:
            labelled = [part[np.isfinite(part.labels[task.name])] for part in kinds]
            arrays[f"line_{task.name}"] = np.array([_line(part, task, arrays, options) for part in labelled])
    return arrays


def _line(data: Dataset, task: Task, arrays: Arrays, options: Options) -> np.ndarray:
    scores, labels = standardised(data.inputs, arrays).clip(-3, 3), data.labels[task.name]
    if len(set(labels)) < 2:
        return np.full(scores.shape[1] + 1, nan)
    model = Ridge(options.penalty) if task.graded else LogisticRegression(C=1 / options.penalty)
    model.fit(scores, labels, len(data) * even_weights(data.info["subject"], labels * (not task.graded)))
    return np.append(model.coef_, model.intercept_)
