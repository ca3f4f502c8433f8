"""An evaluation's plots."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from gait_pd.screening.history import Arrays
from gait_pd.training.dataset import Dataset, even_weights
from gait_pd.training.evaluation import Pooled, pool
from gait_pd.training.metrics import auc
from gait_pd.training.tasks import Task

_BINS = 5


def plot_task(data: Dataset, predictions: Arrays, task: Task, path: Path) -> None:
    """The ROC and calibration curves, or for a graded task the predictions against the grades."""
    figure = Figure((9, 4.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    for level, own in (("sample", left), ("person", right)):
        pooled = pool(data, predictions, task, level)
        if task.graded:
            own.plot(pooled.labels, pooled.predictions, ".", alpha=0.4, label=f"each {level}")
            own.set(xlabel="Grade", ylabel="Prediction")
        elif len(set(pooled.labels)) == 2:
            area = auc(pooled.labels, pooled.predictions)
            left.plot(*roc_curve(pooled.labels, pooled.predictions)[:2], label=f"each {level}, AUC {area:.2f}")
            _calibration(right, pooled, data.info["subject"][pooled.rows], f"each {level}")
    if not task.graded:
        left.set(title="ROC", xlabel="1 - specificity", ylabel="Sensitivity")
        right.set(title="Calibration, at even prior odds", xlabel="Predicted probability", ylabel="Share of positives")
    for axes in (left, right):
        if axes.lines:
            axes.legend(loc="lower right")
        axes.plot(axes.get_xlim(), axes.get_xlim(), ":", color="grey")
    figure.suptitle(task.name)
    figure.savefig(path, dpi=100)


def _calibration(axes: Axes, pooled: Pooled, subjects: np.ndarray, label: str) -> None:
    weights, bins = even_weights(subjects, pooled.labels), np.minimum(pooled.predictions * _BINS, _BINS - 1).astype(int)
    mass = np.bincount(bins, weights)
    means = (
        np.bincount(bins, weights * part)[mass > 0] / mass[mass > 0] for part in (pooled.predictions, pooled.labels)
    )
    axes.plot(*means, "o-", label=label)
