"""The one evaluation: predictions for people not trained on, against their labels and the baselines."""

from collections.abc import Sequence
from math import nan
from typing import Any, NamedTuple

import numpy as np

from gait_pd.items.results import FLAG_AT, Classification
from gait_pd.screening.findings import pool_findings
from gait_pd.screening.history import Arrays
from gait_pd.training.baselines import BASELINES, baseline
from gait_pd.training.dataset import Dataset, group_ids
from gait_pd.training.folds import Fold, split
from gait_pd.training.metrics import auc, binary_metrics, graded_metrics, predictive_values, with_intervals
from gait_pd.training.tasks import Task

LEVELS = "sample", "recording", "person"
Figures = dict[str, Any]


class Pooled(NamedTuple):
    rows: np.ndarray  # the first sample of each group
    labels: np.ndarray
    predictions: np.ndarray
    novelty: np.ndarray


def pool(data: Dataset, predictions: Arrays, task: Task, level: str) -> Pooled:
    """Pool the labelled samples as the assessment does. A person whose label varies counts once for each label."""
    labels, values = data.labels[task.name], predictions[task.name]
    rows = np.flatnonzero(np.isfinite(labels) & np.isfinite(values))
    novelty, units = predictions.get("novelty", np.full(len(data), nan)), data.text("unit")
    if level == "sample" or not len(rows):
        return Pooled(rows, labels[rows], values[rows], novelty[rows])
    within = data.info.get("recording", np.arange(len(data))) if level == "recording" else labels
    groups = group_ids(data.info["subject"][rows], labels[rows], within[rows])
    found = pool_findings(
        Classification(0, 0, str(group), "", task.name, units[row], 0, 0, values[row], values[row], novelty[row])
        for group, row in zip(groups, rows, strict=True)
    )
    first = rows[np.sort(np.unique(groups, return_index=True)[1])]
    pooled = np.array([one.value if task.graded else one.probability for one in found])
    return Pooled(first, labels[first], pooled, np.array([one.novelty for one in found]))


def evaluate(data: Dataset, predictions: Arrays, tasks: Sequence[Task], prevalence: float = 0.02) -> Figures:
    """Each task's figures, as plain data. A metric is its value and the two ends of its 95% interval."""
    data = Dataset({}, data.labels, data.info)
    tasks = [task for task in tasks if task.name in predictions and len(pool(data, predictions, task, "sample").rows)]
    return {task.name: _task_figures(data, predictions, task, prevalence) for task in tasks}


def _task_figures(data: Dataset, predictions: Arrays, task: Task, prevalence: float) -> Figures:
    def among(rows: np.ndarray, level: str) -> Figures:
        return _score(data, {task.name: np.where(rows, predictions[task.name], nan)}, task, level)

    scored = np.isfinite(predictions[task.name]) & np.isfinite(data.labels[task.name])
    figures: Figures = {level: among(scored, level) for level in LEVELS}
    units, sites, diagnoses = (data.text(column) for column in ("unit", "site", "diagnosis"))
    for name, column in (("units", units), ("sites", sites)):
        if len(values := np.unique(column[scored])) > 1:
            figures[name] = {str(v): {at: among(column == v, at) for at in ("sample", "person")} for v in values}
    figures["baselines"] = {}
    for name, columns in BASELINES.items():
        guesses = {task.name: np.where(scored, baseline(data, task, columns, _folds(data, predictions)), nan)}
        if np.isfinite(guesses[task.name]).any():
            figures["baselines"][name] = {level: _score(data, guesses, task, level) for level in ("sample", "person")}
    recordings = pool(data, predictions, task, "recording")
    figures["novel_share"] = float(np.mean(recordings.novelty > 1)) if np.isfinite(recordings.novelty).any() else nan
    if not task.graded:
        rates = zip(figures["recording"]["flag_sensitivity"], figures["recording"]["flag_specificity"], strict=True)
        positive, negative = zip(*(predictive_values(*pair, prevalence) for pair in rates), strict=True)
        figures["predictive_value"] = {"prevalence": prevalence, "positive": list(positive), "negative": list(negative)}
    if task.name == "parkinson":
        figures["diagnoses"] = _by_diagnosis(diagnoses, recordings, pool(data, predictions, task, "person"))
    return figures


def _score(data: Dataset, predictions: Arrays, task: Task, level: str) -> Figures:
    rows, labels, values, _ = pool(data, predictions, task, level)
    metrics = graded_metrics if task.graded else binary_metrics
    return {"count": len(rows), **with_intervals(metrics, labels, values, data.info["subject"][rows])}


def _by_diagnosis(diagnoses: np.ndarray, recordings: Pooled, people: Pooled) -> Figures:
    """How often each diagnosis is flagged, and how well the patients are told from it."""
    figures = {}
    for name in filter(None, np.unique(diagnoses[people.rows])):
        own = diagnoses[people.rows] == name
        against = own | (people.labels == 1)
        walks = recordings.predictions[diagnoses[recordings.rows] == name]
        figures[str(name)] = {
            "people": int(own.sum()),
            "recordings": len(walks),
            "flagged_share": float(np.mean(walks >= FLAG_AT)),
            "person_auc": auc(people.labels[against], people.predictions[against]),
        }
    return figures


def _folds(data: Dataset, predictions: Arrays) -> list[Fold]:
    """The model's own folds if it has any."""
    if "fold" not in predictions:
        return split(data) if len(set(data.info["subject"])) > 1 else []
    fold = predictions["fold"]
    return [(np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold)]
