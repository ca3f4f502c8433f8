import numpy as np
import pytest

from gait_pd.screening.findings import from_log_odds
from gait_pd.screening.rules import CLEARED, FLAGGED
from gait_pd.training.dataset import Dataset
from gait_pd.training.rules import fit_rule, rules_out_of_fold

MODELS = "sharp", "blind"


@pytest.fixture
def answers():
    rng, diagnoses = np.random.default_rng(0), np.repeat(["healthy", "arthritis", "parkinson"], 100)
    logits = np.repeat([-4.0, 0.0, 2.0], 100) + rng.normal(size=300), rng.normal(0, 2, 300)
    inputs = {name: from_log_odds(values) for name, values in zip(MODELS, logits, strict=True)}
    inputs["sharp"][0] = np.nan
    return Dataset(
        inputs, {"parkinson": 1.0 * (diagnoses == "parkinson")}, {"subject": np.arange(300), "diagnosis": diagnoses}
    )


def test_a_rule_spares_the_hardest_negatives_and_clears_no_patient(answers):
    rule, diagnoses = fit_rule(answers, MODELS), answers.info["diagnosis"]
    labels = np.array([rule.label({name: answers.inputs[name][row] for name in MODELS}) for row in range(300)])
    assert rule.weights["sharp"] > 5 * rule.weights["blind"] >= 0
    assert 0.05 <= np.mean(labels[diagnoses == "arthritis"] == FLAGGED) <= 0.1
    assert CLEARED not in labels[diagnoses == "parkinson"] and FLAGGED not in labels[diagnoses == "healthy"]


def test_a_walk_has_no_say_in_the_rule_that_judges_it(answers):
    before = rules_out_of_fold(answers, MODELS, 3, 0)
    answers.inputs["sharp"][-1] = 1e-4
    after = rules_out_of_fold(answers, MODELS, 3, 0)
    assert after[-1].weights == before[-1].weights
    assert [rule.weights for rule in after] != [rule.weights for rule in before]
