import numpy as np
import pytest

pytest.importorskip("sklearn")

from gait_pd.training.dataset import Dataset
from gait_pd.training.evaluation import evaluate, pool
from gait_pd.training.tasks import PARKINSON


def test_a_baseline_exposes_a_cohort_that_its_frame_rate_gives_away():
    rng, people = np.random.default_rng(0), np.arange(60)
    labels = people % 2 * 1.0
    info = {"subject": people, "frame_rate_hz": 30 + 20 * labels, "age_y": rng.uniform(50, 80, 60)}
    figures = evaluate(Dataset({}, {"parkinson": labels}, info), {"parkinson": 0.1 + 0.8 * labels}, [PARKINSON], 0.1)
    baselines = figures["parkinson"]["baselines"]
    assert set(baselines) == {"age", "recording"}
    assert baselines["recording"]["person"]["auc"][0] == 1
    assert baselines["age"]["person"]["auc"][0] < 0.7
    value, low, _ = figures["parkinson"]["predictive_value"]["positive"]
    assert value == pytest.approx(1) and low < 0.5


@pytest.mark.parametrize(("unit", "expected"), [("cycle", [0.4, 0.9]), ("clip", [2 / 3, 1])])
def test_cycles_are_averaged_and_clips_vote(unit, expected):
    info = {"subject": np.array(list("bbbac")), "unit": np.full(5, unit)}
    data = Dataset({}, {"parkinson": np.array([0, 0, 0, 1, np.nan])}, info)
    people = pool(data, {"parkinson": np.array([0.6, 0.6, 0.0, 0.9, 0.5])}, PARKINSON, "person")
    assert people.labels.tolist() == [0, 1]
    assert people.predictions == pytest.approx(expected)
