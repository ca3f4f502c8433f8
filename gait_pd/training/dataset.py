"""Samples ready for training, with their labels and where they came from."""

from dataclasses import dataclass
from math import nan

import numpy as np

from gait_pd.screening.history import Arrays


@dataclass(frozen=True, eq=False)
class Dataset:
    """Arrays with one row for each sample."""

    inputs: Arrays
    labels: Arrays  # by task; NaN where unknown
    info: Arrays  # "subject", and any of "site", "recording", "diagnosis", "unit", the times and the baselines' columns
    skipped: int = 0  # labelled rows of the cohort that gave no sample

    def __len__(self) -> int:
        return len(self.info["subject"])

    def __getitem__(self, rows: np.ndarray | slice) -> "Dataset":
        return Dataset(take(self.inputs, rows), take(self.labels, rows), take(self.info, rows), self.skipped)

    def text(self, column: str) -> np.ndarray:
        return self.info.get(column, np.full(len(self), ""))

    def number(self, column: str) -> np.ndarray:
        return self.info.get(column, np.full(len(self), nan))


def take(arrays: Arrays, rows: np.ndarray | slice) -> Arrays:
    return {name: values[rows] for name, values in arrays.items()}


def group_ids(*columns: np.ndarray) -> np.ndarray:
    """Number the distinct rows of `columns` from 0."""
    codes = [np.unique(column, return_inverse=True)[1] for column in columns]
    return np.unique(np.transpose(codes), axis=0, return_inverse=True)[1].ravel()


def even_weights(subjects: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Weights that sum to 1, under which each class counts the same, and each person within a class."""
    members, kinds = group_ids(subjects, classes), group_ids(classes)
    weights = 1 / np.bincount(members)[members]
    weights /= np.bincount(kinds, weights)[kinds]
    return weights / weights.sum()
