"""Each model's outputs, pooled over a walk."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import nan

import numpy as np

from gait_pd.items.results import Classification


def log_odds(probability: np.ndarray | float) -> np.ndarray:
    bounded = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(bounded / (1 - bounded))


def from_log_odds(value: np.ndarray | float) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(np.asarray(value) / 2)


def pool_findings(classifications: Iterable[Classification]) -> tuple[Classification, ...]:
    """One finding for each model and task.

    Probabilities and grades are averaged. Clips vote instead, as in MoViNet's paper, so their pooled
    probability is the share of clips that say yes. Novelty is the median: one odd cycle does not make a walk odd.
    """
    groups = defaultdict(list)
    for one in classifications:
        groups[one.model, one.version, one.task].append(one)
    return tuple(_pooled(group) for group in groups.values())


def _pooled(group: Sequence[Classification]) -> Classification:
    probabilities, values, novelties = (
        [number for one in group if np.isfinite(number := getattr(one, name))]
        for name in ("probability", "value", "novelty")
    )
    if group[-1].unit == "clip":
        probabilities = [float(probability > 0.5) for probability in probabilities]
    return replace(
        group[-1],
        start_s=min(one.start_s for one in group),
        end_s=max(one.end_s for one in group),
        probability=float(np.mean(probabilities)) if probabilities else nan,
        value=float(np.mean(values)) if values else nan,
        novelty=float(np.median(novelties)) if novelties else nan,
        samples=len(group),
    )
