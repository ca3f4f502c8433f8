import numpy as np
import pytest
from stepping import column, steady

from gait_pd.items.keypoints import FRONTAL, LATERAL, NOBODY
from gait_pd.simulator import HEALTHY, SHUFFLING, Walker, simulate
from gait_pd.skeleton import INDEX


@pytest.mark.parametrize("walker", [HEALTHY, SHUFFLING])
def test_heels_rest_on_their_prints(walker):
    walk = simulate(walker, passes=1, pass_length_m=10 * walker.step_length_m, fps=100, stand_s=1)
    for step in steady(walk.steps):
        planted = (walk.time_s > step.heel_strike_s + 0.05) & (walk.time_s < step.heel_strike_s + 0.25)
        assert abs(walk.points_m[planted, INDEX[f"{step.side}_heel"], :2] - (step.x_m, step.y_m)).max() < 1e-6


def test_the_steps_are_those_asked_for():
    steps = steady(simulate(Walker(cadence_spm=100, step_time_asymmetry_s=0.04), 1, 200, fps=1).steps)
    time_s, left = column(steps, "step_time_s"), column(steps, "side") == "left"
    assert time_s.mean() == pytest.approx(0.6, abs=0.004)
    assert time_s[left].mean() - time_s[~left].mean() == pytest.approx(0.04, abs=0.006)
    assert column(steps, "step_length_m").std() == pytest.approx(0.02, abs=0.003)


def test_only_the_frontal_view_shows_sway():
    still, swaying = simulate(Walker(sway_deg=0), 1), simulate(Walker(sway_deg=6), 1)
    side, front = (np.nanmean(abs(still.pixels(view) - swaying.pixels(view))[:, 0, 0]) for view in (LATERAL, FRONTAL))
    assert front > 1.5 * side


def test_the_walker_is_out_of_sight_between_passes():
    seen = np.array([frame.track_id != NOBODY for frame in simulate(passes=3).keypoints()])
    assert np.sum(np.diff(seen.astype(int), prepend=0) == 1) == 3
