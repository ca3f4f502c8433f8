import numpy as np
import pytest

from gait_pd.pose.body import LOWER_LEGS
from gait_pd.pose.heat_maps import refined

FEET = LOWER_LEGS[:, 1:]
FOOT = np.array([[0, 0], [-1, 1], [3.5, 2]])  # ankle, heel and toe, in cells


def heat_at(places):
    down, across = np.mgrid[:64, :64]
    return 0.9 * np.exp(-((across - places[:, :1, None]) ** 2 + (down - places[:, 1:, None]) ** 2) / 6) + 1e-4


def logit(heat):
    return np.log(heat / (1 - heat)).astype(np.float32)


def standing(left_x, right_x):
    places = np.full((35, 2), 20.0)
    places[FEET] = FOOT + np.array([[[left_x, 52.3]], [[right_x, 53.1]]])
    return places


@pytest.mark.parametrize("gap", [0, 2, 4, 5.5, 7, 20])
def test_points_move_to_their_heat_however_close_the_feet_are(gap):
    truth = standing(25.4, 25.4 + gap)
    points, peak = refined((truth + np.random.default_rng(0).uniform(-1, 1, truth.shape)) / 64, logit(heat_at(truth)))
    assert points * 64 == pytest.approx(truth, abs=0.2) and peak.min() > 0.7


def test_feet_left_in_the_air_between_two_peaks_are_put_on_them():
    truth, swapped = standing(22, 40), standing(22, 40)
    swapped[FEET] = truth[FEET[::-1]]
    points, _ = refined(standing(30, 32) / 64, logit((heat_at(truth) + heat_at(swapped)) / 2))
    assert points * 64 == pytest.approx(truth, abs=0.2)


def test_a_point_without_heat_stays_and_has_no_confidence():
    rough = standing(-30, 200) / 64
    points, peak = refined(rough, np.full((39, 64, 64), -9, np.float32))
    assert points == pytest.approx(rough) and peak.max() < 0.01
