"""Fitting any kind of model, on a whole cohort or fold by fold."""

from dataclasses import replace
from math import nan

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from gait_pd.errors import InputError
from gait_pd.parameters import Settings
from gait_pd.screening.history import Arrays
from gait_pd.training import folds as splitting
from gait_pd.training.dataset import Dataset, take
from gait_pd.training.kinds import find_recipe
from gait_pd.training.model import Model
from gait_pd.training.tasks import Task

MIN_PEOPLE = 2  # with each answer: one to learn from and one to choose the checkpoint


def learnable(kind: str, options: Settings, data: Dataset) -> list[Task]:
    """The tasks for which `data` has enough people. A bundle holds no others."""
    offered, tasks = find_recipe(kind).tasks(options), []
    for task in offered:
        labels, subjects = data.labels.get(task.name, np.full(len(data), nan)), data.info["subject"]
        lowest = np.fmin.reduce(labels, initial=np.inf)
        if min(len(set(subjects[labels == lowest])), len(set(subjects[labels > lowest]))) >= MIN_PEOPLE:
            tasks.append(task)
    if not tasks:
        names = " or ".join(task.name for task in offered)
        raise InputError(f"too few people to learn {names}: every training fold needs {MIN_PEOPLE} with each answer")
    return tasks


def fit(kind: str, options: Settings, data: Dataset, seed: int = 0) -> Model:
    recipe, tasks = find_recipe(kind), learnable(kind, options, data)
    if hasattr(recipe, "fit"):
        return replace(recipe.fit(data, options, seed), tasks=tasks)
    from gait_pd.training.ensemble import fit_networks  # a kind that fits itself needs no torch

    return replace(fit_networks(recipe, options, data, tasks, seed), tasks=tasks)


def cross_validate(
    kind: str, options: Settings, data: Dataset, folds: int = 5, split: str = "person", seed: int = 0, jobs: int = 1
) -> Arrays:
    """For each sample, its "fold", and each task's prediction and the "novelty" from the model that did not see it."""
    parts = splitting.split(data, split, folds, seed)
    for train, _ in parts:  # fail before any time is spent
        learnable(kind, options, Dataset({}, data.labels, data.info)[train])
    names = [*(task.name for task in learnable(kind, options, data)), "novelty"]
    result = {name: np.full(len(data), nan) for name in names} | {"fold": np.zeros(len(data), int)}
    work = (delayed(_predict)(kind, options, data[train], take(data.inputs, test), seed) for train, test in parts)
    done = Parallel(min(jobs, len(parts)), return_as="generator", max_nbytes=None)(work)
    for number, predictions in enumerate(tqdm(done, "Folds", len(parts), leave=False, unit="fold", disable=None)):
        for name in names:
            result[name][parts[number][1]] = predictions.get(name, nan)
        result["fold"][parts[number][1]] = number
    return result


def _predict(kind: str, options: Settings, train: Dataset, inputs: Arrays, seed: int) -> Arrays:
    return fit(kind, options, train, seed).predict(inputs)
