import numpy as np
import pytest

from gait_pd.screening.bundle import novelty
from gait_pd.training.calibration import fit_novelty, platt
from gait_pd.training.dataset import Dataset


def test_calibration_recovers_the_likelihood_ratio_whatever_the_cohort_s_mix():
    labels = 1.0 * (np.arange(6000) < 1000)
    evidence = np.random.default_rng(0).normal(labels - 0.5)  # its own log likelihood ratio
    assert platt(3 * evidence + 2, labels, np.arange(6000)) == pytest.approx((1 / 3, -2 / 3), abs=0.07)


def test_four_people_cannot_make_a_model_certain():
    people = np.repeat(np.arange(4), 500)
    assert platt(people % 2 - 0.5, people % 2, people)[0] < 2


def test_new_people_are_familiar_and_a_broken_correlation_is_not():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(600, 1)) + 0.1 * rng.normal(size=(600, 6))
    arrays = fit_novelty(features[:300], Dataset({}, {}, {"subject": np.arange(300)}))
    assert np.mean(novelty(features[300:], arrays) > 1) < 0.02
    assert novelty(np.array([1, -1, 1, -1, 1, -1]), arrays) > 1
