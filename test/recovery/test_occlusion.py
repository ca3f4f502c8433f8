import numpy as np
import pytest
from occlusions import LEGS, copied, misses, recovered, walk

from gait_pd.items.keypoints import FRONTAL, MISSING, OBSERVED, RECOVERED
from gait_pd.skeleton import INDEX, pair

ANKLE, KNEE, HIP = (INDEX[f"left_{part}"] for part in ("ankle", "knee", "hip"))


@pytest.mark.parametrize(
    "point", [(0, 0, 0.9), (np.inf, 5, 0.9), (-np.inf, np.inf, 0.9), (np.nan, 5, 0.9), (3e38, 3e38, 1), (900, 700, 0.2)]
)
@pytest.mark.filterwarnings("error")
def test_unusable_points_are_replaced(point):
    true = walk()
    faulty = copied(true)
    for frame in faulty[60:63]:
        frame.points[ANKLE] = point
    result = recovered(faulty)
    assert (result.state[60:63, ANKLE] == RECOVERED).all()
    assert np.nanmax(misses(result, true)) < 0.03


@pytest.mark.parametrize("frames", [1, 2])
def test_a_point_that_jumps_away_and_back_is_replaced(frames):
    true = walk()
    faulty = copied(true)
    for frame in faulty[60 : 60 + frames]:
        frame.points[HIP, 0] += 70
    assert np.nanmax(misses(recovered(faulty), true)) < 0.03


@pytest.mark.parametrize(("joints", "onto"), [([ANKLE], KNEE), (LEGS[::2], HIP)])
def test_a_collapsed_limb_is_hidden_however_confident(joints, onto):
    faulty = walk()
    for frame in faulty[55:70]:
        frame.points[joints, :2] = frame.points[onto, :2] + 3
    state = recovered(faulty, method="none").state
    assert (state[55:70, joints] == MISSING).all()
    assert (state[55:70, onto] == OBSERVED).all()


def test_thighs_that_point_at_the_camera_are_no_fault():
    seated = walk(view=FRONTAL)[:80]
    for frame in seated:
        frame.points[LEGS, :2] -= np.tile(
            0.9 * (frame.points[pair("knee"), :2] - frame.points[pair("hip"), :2]), (4, 1)
        )
    assert (recovered(seated, method="none").state[20:-20, LEGS] == OBSERVED).all()
