"""The papers' metrics, with intervals that count people rather than samples."""

from collections.abc import Callable
from math import nan

import numpy as np
from scipy.stats import rankdata

from gait_pd.items.results import FLAG_AT
from gait_pd.training.dataset import group_ids

Metrics = Callable[[np.ndarray, np.ndarray], dict[str, float]]
_RESAMPLES = 500
_Z = 1.96
_TRUTHS = np.linspace(0, 1, 10_001)


def auc(labels: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a positive scores above a negative; NaN without both."""
    positive = np.asarray(labels) == 1
    count = positive.sum()
    return _ratio(rankdata(scores)[positive].sum() - count * (count + 1) / 2, count * (len(positive) - count))


def binary_metrics(labels: np.ndarray, probabilities: np.ndarray) -> dict[str, float]:
    """The papers' figures, at a threshold of one half, and those of a flag, at `FLAG_AT`."""
    positive, called, flagged = labels == 1, probabilities > 0.5, probabilities >= FLAG_AT
    hits = np.sum(positive & called)
    return {
        "auc": auc(labels, probabilities),
        "accuracy": float(np.mean(positive == called)),
        "sensitivity": _ratio(hits, positive.sum()),
        "specificity": _ratio(np.sum(~positive & ~called), np.sum(~positive)),
        "precision": _ratio(hits, called.sum()),
        "f1": _ratio(2 * hits, positive.sum() + called.sum()),
        "brier": float(np.mean((probabilities - labels) ** 2)),
        "flag_sensitivity": _ratio(np.sum(positive & flagged), positive.sum()),
        "flag_specificity": _ratio(np.sum(~positive & ~flagged), np.sum(~positive)),
    }


def graded_metrics(labels: np.ndarray, values: np.ndarray) -> dict[str, float]:
    errors = values - labels
    covariance = np.mean((labels - labels.mean()) * (values - values.mean()))
    return {
        "mae": float(np.mean(np.abs(errors))),
        "rmse": float(np.sqrt(np.mean(errors**2))),
        "r2": 1 - _ratio(np.mean(errors**2), labels.var()),
        "correlation": _ratio(covariance, labels.std() * values.std()),
    }


def with_intervals(
    metrics: Metrics, labels: np.ndarray, predictions: np.ndarray, subjects: np.ndarray
) -> dict[str, list[float]]:
    """Each metric as its value and the ends of its 95% interval, from resampling people.

    Resampling cannot see mistakes that did not happen, so the interval of a rate or an AUC is at least the score
    interval for its number of people.
    """
    rng, people = np.random.default_rng(0), group_ids(subjects)
    rows, count = np.arange(len(people)), people.max() + 1
    resamples = [np.repeat(rows, rng.multinomial(count, [1 / count] * count)[people]) for _ in range(_RESAMPLES)]
    draws, result = [metrics(labels[chosen], predictions[chosen]) for chosen in resamples], {}
    groups = {"sensitivity": labels == 1, "specificity": labels == 0, "precision": predictions > 0.5}
    behind = {"accuracy": count, **{name: len(set(people[group])) for name, group in groups.items()}}
    behind["f1"] = len(set(people[groups["sensitivity"] | groups["precision"]]))
    for name, value in metrics(labels, predictions).items():
        found = [draw[name] for draw in draws if np.isfinite(draw[name])]
        ends = list(np.quantile(found, [0.025, 0.975])) if found else [nan, nan]
        if found and (rate := name.removeprefix("flag_")) in behind:
            ends += _score_interval(value, 1 / behind[rate])
        elif found and name == "auc":
            ends += _score_interval(value, _auc_spread(behind["sensitivity"], behind["specificity"]))
        result[name] = [value, float(min(ends)), float(max(ends))]
    return result


def predictive_values(sensitivity: float, specificity: float, prevalence: float) -> tuple[float, float]:
    """The share of flags that are right, and the share of those not flagged who are indeed negative."""
    true_yes, true_no = sensitivity * prevalence, specificity * (1 - prevalence)
    return _ratio(true_yes, true_yes + 1 - prevalence - true_no), _ratio(true_no, true_no + prevalence - true_yes)


def _score_interval(value: float, spread: float | np.ndarray) -> list[float]:
    """The truths t from which `value` is not too far, if its variance is t (1 - t) spread. For a rate, Wilson's."""
    plausible = _TRUTHS[(value - _TRUTHS) ** 2 <= _Z**2 * _TRUTHS * (1 - _TRUTHS) * spread]
    return [plausible.min(initial=value), plausible.max(initial=value)]


def _auc_spread(positives: int, negatives: int) -> np.ndarray:
    """Hanley and McNeil's, made symmetric in the two groups."""
    shared = (1 - _TRUTHS) / (2 - _TRUTHS) + _TRUTHS / (1 + _TRUTHS)
    return (1 + ((positives + negatives) / 2 - 1) * shared) / (positives * negatives)


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else nan
