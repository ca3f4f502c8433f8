"""Fitting a verdict rule to models' out-of-fold answers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from gait_pd.items.results import CLEAR_AT
from gait_pd.screening.findings import from_log_odds, log_odds
from gait_pd.screening.rules import Rule
from gait_pd.training.dataset import Dataset, even_weights, group_ids
from gait_pd.training.folds import split

# The share of a group's walks that may be flagged wrongly, in those that a rule is fitted to.
HEALTHY_FLAGGED, OTHERS_FLAGGED = 0.08, 0.1
_EVEN_WEIGHTS = 10.0  # how firmly the weights are drawn towards a plain average, since patients are few


def fit_rule(answers: Dataset, models: Sequence[str]) -> Rule:
    """`answers.inputs` holds each model's probability for each walk, from a fit that did not see its person.

    It flags from the lowest probability that spares every group of negatives, a group being one diagnosis in one
    cohort. It clears up to midway between the healthy walks and the least affected patient.
    """
    answers = answers[np.flatnonzero(np.isfinite([answers.inputs[name] for name in models]).all(axis=0))]
    labels, subjects = answers.labels["parkinson"], answers.info["subject"]
    logits = np.transpose([log_odds(answers.inputs[name]) for name in models])
    counts = even_weights(subjects, labels) * 2 * min(len(set(subjects[labels == label])) for label in (0, 1))
    start = np.r_[np.full(len(models), 1 / len(models)), 0.0]

    def cost(line: np.ndarray) -> float:
        errors = np.logaddexp(0, (1 - 2 * labels) * (logits @ line[:-1] + line[-1]))
        return counts @ errors + _EVEN_WEIGHTS * np.sum((line - start) ** 2) / 2

    line = minimize(cost, start, bounds=[(0, None)] * len(models) + [(None, None)]).x.round(3)
    scores, groups = logits @ line[:-1] + line[-1], group_ids(answers.text("cohort"), answers.text("diagnosis"))
    well = answers.text("diagnosis") == "healthy"
    spared = [
        np.quantile(scores[rows], 1 - (HEALTHY_FLAGGED if well[rows].all() else OTHERS_FLAGGED), method="higher")
        for rows in (groups == group for group in set(groups[labels == 0]))
    ]
    healthy = np.quantile(scores[well], 0.9)
    return Rule(
        dict(zip(models, line[:-1].tolist(), strict=True)),
        float(line[-1]),
        flag_at=round(float(from_log_odds(max(*spared, 0.0))) + 1e-3, 3),
        clear_at=round(min(float(from_log_odds((healthy + scores[labels == 1].min()) / 2)), CLEAR_AT), 3),
    )


def rules_out_of_fold(answers: Dataset, models: Sequence[str], folds: int, seed: int) -> list[Rule]:
    """For each walk, a rule that was fitted without its person."""
    rules: dict[int, Rule] = {}
    for train, test in split(answers, "person", folds, seed):
        rules |= dict.fromkeys(test.tolist(), fit_rule(answers[train], models))
    return [rules[row] for row in range(len(answers))]


def with_rates(rule: Rule, labels: np.ndarray, flagged: np.ndarray) -> Rule:
    """`flagged` is, for each walk, the share of its out-of-fold verdicts that were flags."""
    rates = flagged[labels == 1].mean(), 1 - flagged[labels == 0].mean()
    return replace(rule, sensitivity=round(float(rates[0]), 3), specificity=round(float(rates[1]), 3))
