import numpy as np
import pytest

from gait_pd.errors import InputError
from gait_pd.training.dataset import Dataset, even_weights
from gait_pd.training.folds import default_split, split


def cohort(seed, sites=1):
    people = np.random.default_rng(seed).permutation(
        np.r_[np.arange(40), np.random.default_rng(seed).integers(40, size=300)]
    )
    return Dataset({}, {"parkinson": 1.0 * (people < 10)}, {"subject": people.astype(str), "site": people % sites})


@pytest.mark.parametrize("seed", range(3))
def test_everyone_is_tested_once_unseen_and_patients_are_spread(seed):
    data = cohort(seed)
    folds, subjects = split(data, default_split(data), 5, seed), data.info["subject"]
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(data)))
    for train, test in folds:
        assert not set(subjects[train]) & set(subjects[test])
        assert len(set(subjects[test][data.labels["parkinson"][test] == 1])) == 2


def test_someone_seen_at_two_sites_is_not_learnt_from_for_either():
    data = cohort(0, sites=3)
    data.info["site"][0] = (data.info["site"][0] + 1) % 3
    folds = split(data, default_split(data))
    assert len(folds) == 3
    for train, test in folds:
        assert len(set(data.info["site"][test])) == 1
        assert not set(data.info["subject"][train]) & set(data.info["subject"][test])


def test_one_site_cannot_be_left_out():
    with pytest.raises(InputError, match="split by site"):
        split(cohort(0), "site")


def test_a_long_recording_weighs_no_more_than_a_short_one():
    weights = even_weights(np.array(list("aaabcc")), np.array([0, 0, 0, 0, 1, 1]))
    np.testing.assert_allclose(weights, [1 / 12, 1 / 12, 1 / 12, 1 / 4, 1 / 4, 1 / 4])
