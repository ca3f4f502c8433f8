"""How the default models' answers combine. `gait_pd.training.verdict` fits the rules, and they ship as JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import nan

from gait_pd.items.results import CLEAR_AT, FLAG_AT
from gait_pd.screening.bundle import SHIPPED
from gait_pd.screening.findings import from_log_odds, log_odds

RULES = SHIPPED / "verdict.json"
FLAGGED, CLEARED, INCONCLUSIVE = "parkinsonian", "not_parkinsonian", "inconclusive"


@dataclass(frozen=True)
class Rule:
    """A weighted sum of models' log odds, and the two probabilities between which it abstains."""

    weights: dict[str, float]  # by model
    intercept: float = 0.0
    flag_at: float = FLAG_AT
    clear_at: float = CLEAR_AT
    sensitivity: float = nan  # of a flag, among the walks that got as far as the rule, on people it did not see
    specificity: float = nan

    def probability(self, answers: Mapping[str, float]) -> float:
        return float(from_log_odds(self.intercept + sum(w * log_odds(answers[n]) for n, w in self.weights.items())))

    def label(self, answers: Mapping[str, float]) -> str:
        """Any one model can keep a walk from being cleared: each has seen patients that the others have not."""
        probability = self.probability(answers)
        if probability >= self.flag_at:
            return FLAGGED
        objection = any(answers[name] >= FLAG_AT for name in self.weights)
        return CLEARED if probability <= self.clear_at and not objection else INCONCLUSIVE


@cache
def shipped_rules() -> tuple[Rule, ...]:
    """The fullest first. The first whose models all answered is the one to use."""
    return tuple(Rule(**rule) for rule in json.loads(RULES.read_text(encoding="utf-8"))["rules"])
