import numpy as np
from numpy import nan
from numpy.testing import assert_allclose

from gait_pd.steps.signal import mean, resample, smooth


def test_resampling_bridges_only_short_gaps():
    time_s, values = np.arange(7.0), np.array([0, nan, 2, nan, nan, nan, 6])
    assert_allclose(resample(time_s, values, np.array([-1, 0.5, 2, 4, 6, 7]), 2), [nan, 0.5, 2, nan, 6, nan])
    assert_allclose(resample(time_s, values, np.array([-1, 4, 7])), [0, 4, 6])


def test_a_missing_complex_point_has_neither_coordinate():
    found = resample(np.arange(2.0), np.array([1j, 1j]), np.array([5.0]), 1)
    assert np.isnan([found.real, found.imag]).all()


def test_means_skip_what_is_missing():
    assert_allclose(smooth(np.array([1, nan, 3, nan, nan, nan]), 1), [1, 2, 3, 3, nan, nan])
    assert_allclose(mean(np.array([[1, nan], [3, nan]])), [2, nan])
