from dataclasses import replace

import numpy as np
import pytest
from simulated_tug import simulate_sit_to_stands
from stepping import column, errors, nearest, segments_of, steady, steps_of

from gait_pd.items import walk as reasons
from gait_pd.items.keypoints import FRONTAL, LATERAL, MISSING, RECOVERED
from gait_pd.simulator import HEALTHY, PARKINSONIAN, RUNNER, simulate
from gait_pd.skeleton import pair

LEGS = [*pair("knee"), *pair("ankle"), *pair("heel"), *pair("toe")]


@pytest.mark.parametrize("walker", [HEALTHY, PARKINSONIAN])
@pytest.mark.parametrize("stand_s", [0.5, 3])
def test_starts_turns_and_stops_are_left_out(walker, stand_s):
    walk = simulate(walker, stand_s=stand_s, turns_in_sight=True)
    steps = steps_of(walk.keypoints())
    assert not any(column(nearest(steady(steps), walk.steps), "excluded"))
    assert len(steady(steps)) >= len(steady(walk.steps)) - 3
    assert {reasons.TURNING, reasons.STOPPING} <= set(column(steps, "excluded"))


def test_a_stall_is_a_hesitation():
    walk = simulate(PARKINSONIAN, 1)
    row = round(30 * walk.steps[5].heel_strike_s) + 3
    points = np.insert(walk.points_m, row, walk.points_m[[row] * 60], axis=0)
    steps = steps_of(replace(walk, points_m=points, time_s=np.arange(len(points)) / 30).keypoints())
    (stall,) = (step for step in steps if step.excluded == reasons.HESITATION)
    assert stall.step_time_s == pytest.approx(2.5, abs=0.15)
    assert column(steady(steps), "step_time_s").max() < 0.7


@pytest.mark.parametrize("state", [MISSING, RECOVERED])
def test_no_step_rests_on_legs_that_were_not_seen(state):
    walk = simulate(PARKINSONIAN, 1)
    frames = list(walk.keypoints())
    for frame in frames[90:120]:
        frame.state[LEGS] = state
        frame.points[LEGS] *= np.nan if state == MISSING else 1
    steps = steps_of(frames)
    assert reasons.HIDDEN in column(steps, "excluded")
    assert not any(3.15 < step.heel_strike_s < 4.2 for step in steady(steps))
    assert len(steady(steps)) >= 5
    assert abs(errors(steady(steps), walk.steps, "step_time_s")).max() < 0.03


def standing(noise):
    walk = simulate(stand_s=1)
    return replace(walk, points_m=walk.points_m[[0] * 600], time_s=np.arange(600) / 30).keypoints(noise=noise)


@pytest.mark.parametrize(
    ("frames", "status"),
    [
        (lambda: standing(0.008), "no_walking"),
        (lambda: standing(np.nan), "nobody"),
        (lambda: simulate_sit_to_stands().keypoints(), "no_walking"),
        (lambda: simulate(RUNNER, 4).keypoints(), "running"),
        (lambda: (replace(frame, view=LATERAL) for frame in simulate().keypoints(FRONTAL)), "frontal_view"),
    ],
)
def test_what_is_not_a_walk_seen_from_the_side_has_no_steady_step(frames, status):
    segments = segments_of(frames())
    assert segments[-1].quality.status == status
    assert not any(steady(segment.steps) or segment.cycles for segment in segments)
