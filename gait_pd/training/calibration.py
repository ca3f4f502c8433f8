"""What makes a model's output trustworthy: honest probabilities, and knowing an input unlike its training data."""

import numpy as np
from scipy.optimize import minimize

from gait_pd.screening.bundle import novelty
from gait_pd.screening.history import Arrays
from gait_pd.training.dataset import Dataset, even_weights, group_ids
from gait_pd.training.folds import split

_SHRINKAGE = 0.1
_NOVEL_BEYOND = 1.2  # times the distance within which 98% of unseen people's recordings lie


def platt(logits: np.ndarray, labels: np.ndarray, subjects: np.ndarray) -> tuple[float, float]:
    """The slope and intercept that turn held-out logits into log odds, at even prior odds.

    The evidence is counted in people, not samples, so with few people the result stays near the identity.
    """
    known = np.isfinite(logits) & np.isfinite(labels)
    logits, labels, subjects = logits[known].astype(float), labels[known], subjects[known]
    if len(set(labels)) < 2:
        return 1.0, 0.0
    weights = even_weights(subjects, labels) * 2 * min(len(set(subjects[labels == label])) for label in (0, 1))

    def cost(line: np.ndarray) -> float:
        errors = np.logaddexp(0, (1 - 2 * labels) * (line[0] * logits + line[1]))
        return weights @ errors + ((line[0] - 1) ** 2 + line[1] ** 2 / 4) / 2

    slope, intercept = minimize(cost, [1.0, 0.0], bounds=[(0.02, 10), (-20, 20)]).x
    return float(slope), float(intercept)


def fit_novelty(features: np.ndarray, data: Dataset) -> Arrays:
    """The arrays behind `novelty`, scaled on people left out of them."""
    distances = np.empty(len(data))
    for train, test in split(data):
        distances[test] = novelty(features[test], _gaussian(features[train], data.info["subject"][train]))
    recordings = group_ids(data.info["subject"], data.text("recording"))
    medians = [np.median(distances[recordings == number]) for number in range(recordings.max() + 1)]
    arrays = _gaussian(features, data.info["subject"])
    arrays["novelty_whitening"] /= max(_NOVEL_BEYOND * np.quantile(medians, 0.98), 1e-6)
    return arrays


def _gaussian(features: np.ndarray, subjects: np.ndarray) -> Arrays:
    weights = even_weights(subjects, np.zeros(len(subjects)))
    mean = weights @ features
    covariance = (features - mean).T * weights @ (features - mean)
    variances, axes = np.linalg.eigh(covariance)
    whitening = axes / np.sqrt(variances.clip(0) + _SHRINKAGE * variances.mean() + 1e-12)
    return {"novelty_mean": mean.astype(np.float32), "novelty_whitening": whitening.astype(np.float32)}
