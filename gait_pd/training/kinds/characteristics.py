"""Fitting the characteristics model, on recordings or on a table of measures.

The weights are a part that all devices share plus a penalised part for each device. The shared part may only
point the way that Parkinson's is known to move a measure, and it alone serves a device that training did not see.
"""

from dataclasses import fields, replace
from functools import partial
from math import isfinite

import numpy as np
from scipy.optimize import minimize

from gait_pd.errors import InputError
from gait_pd.items.results import Measure
from gait_pd.screening.features import FEATURES, MEASURES, derive, feature_names
from gait_pd.screening.findings import from_log_odds
from gait_pd.screening.history import Arrays, Sample
from gait_pd.screening.kinds.characteristics import CAMERA, Options, inputs_of, run, samples
from gait_pd.screening.linear import Linear
from gait_pd.sources.cohort import word
from gait_pd.training.calibration import platt
from gait_pd.training.cohort import Recording
from gait_pd.training.dataset import Dataset, even_weights
from gait_pd.training.folds import split
from gait_pd.training.model import Model
from gait_pd.training.tasks import PARKINSON, Task, yes_or_no

_PENALTY = 1.0  # on the squared weights; cohorts are too small to choose it well
_SHRINKAGE = 0.1  # of the covariance, towards its diagonal
_LEAST_KNOWN = 0.5  # a device has a feature if this share of each class has it
_NOVEL_BEYOND = 1.5  # times the distance within which 98% of the training walks lie


def tasks(options: Options) -> tuple[Task, ...]:
    return (PARKINSON if options.task == PARKINSON.name else Task(options.task, yes_or_no("fell_last_year")),)


def read(recording: Recording, options: Options) -> list[Sample]:
    """A row names a recording, or else has columns named like the measures and a `device` that took them."""
    if recording.entry.inputs:
        return [sample for history in recording.histories() for sample in samples(history, options)]
    values = {name: recording.row.number(name) for name in MEASURES}
    if not isfinite(values["step_length_statures"]) and recording.person.height_m:
        values["step_length_statures"] = values["step_length_m"] / recording.person.height_m
    measures = [Measure(name, value) for name, value in values.items() if isfinite(value)]
    return [Sample("walk", 0.0, 0.0, inputs_of(measures, word(recording.row, "device") or CAMERA))] if measures else []


def fit(data: Dataset, options: Options, seed: int) -> Model:
    """The calibration comes from inner folds, split by person."""
    task = options.task
    data = data[np.isfinite(data.labels[task])]
    labels, held_out = data.labels[task], np.full(len(data), np.nan)
    for train, test in split(data, seed=seed):
        if len(set(labels[train])) > 1:
            held_out[test] = run(_fit(data[train], options), task, data[test].inputs)[task]
    arrays = _fit(data, options)
    return Model(partial(run, arrays, task), arrays, {task: platt(held_out, labels, data.info["subject"])})


def _fit(data: Dataset, options: Options) -> Arrays:
    names, labels = feature_names(options.features), data.labels[options.task]
    features, _ = derive(data.inputs["values"], data.inputs["uncertainties"], names)
    devices, device = np.unique(data.inputs["device"], return_inverse=True)
    own = [device == number for number in range(len(devices))]
    counts = np.zeros(len(data))  # within a device, each class counts as half of its people
    for rows in own:
        subjects = data.info["subject"][rows]
        counts[rows] = even_weights(subjects, labels[rows]) * len(set(subjects))
    centres = np.array([_centre(features[rows], labels[rows], counts[rows]) for rows in own])
    if np.isnan(centres).all():
        raise InputError(f"too few walks have any of the features {options.features}")
    scale = np.sqrt(np.nan_to_num(_mean((features - centres[device]) ** 2, counts))) + 1e-9
    models = [_unweighted(features[rows], counts[rows], centres[n], scale) for n, rows in enumerate(own)]
    scores = np.array([models[number].complete(walk) for number, walk in zip(device, features, strict=True)])
    directions = [FEATURES[name].direction * (options.task == PARKINSON.name) for name in names]
    shared, apart, intercept = _logistic(scores, device, labels, counts, directions)
    models = [replace(model, weights=shared + apart[n], intercept=intercept) for n, model in enumerate(models)]
    models.append(_any_device(models, shared))
    arrays = {field.name: np.array([getattr(model, field.name) for model in models]) for field in fields(Linear)}
    arrays |= {"names": np.array(names), "devices": devices}
    arrays["novel_beyond"] *= _NOVEL_BEYOND * np.nanquantile(run(arrays, "", data.inputs)["novelty"], 0.98) + 1e-9
    return arrays


def _mean(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    known = counts @ np.isfinite(values)
    return counts @ np.nan_to_num(values) / np.where(known > 0, known, np.nan)


def _centre(features: np.ndarray, labels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Midway between the classes. A feature that one class mostly lacks would give the answer away."""
    classes = [labels == label for label in set(labels)]
    common = np.all([np.isfinite(features[rows]).mean(axis=0) >= _LEAST_KNOWN for rows in classes], axis=0)
    return np.where(common, np.mean([_mean(features[rows], counts[rows]) for rows in classes], axis=0), np.nan)


def _unweighted(features: np.ndarray, counts: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> Linear:
    scores = np.nan_to_num((features - centre) / scale)
    covariance = (1 - _SHRINKAGE) * (scores.T * counts) @ scores / counts.sum() + _SHRINKAGE * np.eye(len(scale))
    return Linear(centre, scale, covariance, 0 * scale, np.zeros(()), 0 * scale, np.ones(()))


def _any_device(models: list[Linear], weights: np.ndarray) -> Linear:
    """A feature that not every device has is left out: nothing tells how far devices differ in it."""
    centres = np.array([model.centre for model in models])
    usable = np.isfinite(centres).all(axis=0)
    spread = np.nan_to_num(centres.var(axis=0, ddof=len(models) > 1)) / models[0].scale ** 2
    return replace(
        models[0],
        centre=centres.mean(axis=0),
        covariance=np.mean([model.covariance for model in models], axis=0),
        weights=weights * usable,
        offset_variance=spread + 1e-6,
    )


def _logistic(
    scores: np.ndarray, device: np.ndarray, labels: np.ndarray, counts: np.ndarray, signs: list[int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shared weights, each device's departure from them, and the intercept."""
    devices, width = device.max() + 1, scores.shape[1]
    blocks = [scores * (device == number)[:, None] * (devices > 1) for number in range(devices)]
    design = np.column_stack([scores, *blocks, np.ones(len(scores))])
    penalties = np.r_[np.full(design.shape[1] - 1, _PENALTY), 1e-3]

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = design @ weights
        loss = counts @ (np.logaddexp(0, logits) - labels * logits) + penalties @ weights**2 / 2
        return loss, design.T @ (counts * (from_log_odds(logits) - labels)) + penalties * weights

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in [*signs, *[0] * (devices * width + 1)]]
    weights = minimize(cost, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return weights[:width], weights[width:-1].reshape(devices, width), weights[-1]
