import numpy as np
import pytest

from gait_pd.training.metrics import binary_metrics, graded_metrics, predictive_values, with_intervals


def test_the_metrics_equal_scikit_learn_s():
    reference = pytest.importorskip("sklearn.metrics")
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=200)
    scores = (0.3 * labels + 0.7 * rng.random(200)).round(1)  # with ties
    found, called = binary_metrics(labels, scores) | graded_metrics(labels, scores), scores > 0.5
    expected = {
        "auc": reference.roc_auc_score(labels, scores),
        "accuracy": reference.accuracy_score(labels, called),
        "sensitivity": reference.recall_score(labels, called),
        "specificity": reference.recall_score(labels, called, pos_label=0),
        "precision": reference.precision_score(labels, called),
        "f1": reference.f1_score(labels, called),
        "mae": reference.mean_absolute_error(labels, scores),
        "r2": reference.r2_score(labels, scores),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_more_samples_of_the_same_people_do_not_narrow_an_interval():
    labels = np.arange(20) % 2
    columns = labels, 0.2 * labels + 0.8 * np.random.default_rng(0).random(20), np.arange(20)
    once = with_intervals(binary_metrics, *columns)
    tenfold = with_intervals(binary_metrics, *(np.repeat(column, 10) for column in columns))
    assert tenfold["auc"] == pytest.approx(once["auc"])
    assert once["auc"][1] < once["auc"][0] < once["auc"][2]


def test_a_perfect_score_on_a_few_people_is_not_certain():
    labels = np.arange(10) % 2
    found = with_intervals(binary_metrics, labels, 1.0 * labels, np.arange(10))
    assert found["sensitivity"] == found["precision"] == pytest.approx([1, 0.566, 1], abs=0.001)
    assert 0.6 < found["auc"][1] < 0.8


def test_most_flags_are_wrong_when_the_disease_is_rare():
    assert predictive_values(0.966, 0.922, 0.02) == pytest.approx((0.202, 0.999), abs=0.001)
