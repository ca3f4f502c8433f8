from dataclasses import replace

import numpy as np
import pytest
from stepping import column, delayed, errors, nearest, steady, steps_of

from gait_pd.simulator import HEALTHY, PARKINSONIAN, SHUFFLING, simulate
from gait_pd.skeleton import COCO, JOINTS, MIRROR

TIMES = "start_s", "toe_off_s", "heel_strike_s"


@pytest.mark.parametrize(
    ("walker", "fps", "joints", "dropped", "step_error_s"),
    [
        (HEALTHY, 30, JOINTS, 0, 0.008),
        (HEALTHY, 15, JOINTS, 0, 0.012),
        (HEALTHY, 60, JOINTS, 0, 0.008),
        (HEALTHY, 25, COCO, 0, 0.01),
        (HEALTHY, 30, JOINTS, 0.2, 0.01),
        (PARKINSONIAN, 30, JOINTS, 0, 0.01),
        (SHUFFLING, 30, JOINTS, 0, 0.016),
    ],
)
def test_steps_are_timed_between_frames(walker, fps, joints, dropped, step_error_s):
    walk, rng = simulate(walker, 4, min(4.5, 10 * walker.step_length_m), fps), np.random.default_rng(0)
    frames = list(walk.keypoints(joints=joints))
    steps = steady(steps_of(frames[:1] + [frame for frame in frames[1:] if rng.random() >= dropped]))
    assert len(steps) >= len(steady(walk.steps)) - 8  # a pass begins and ends in the very frame of a strike
    for name in ("side", "direction"):
        assert list(column(steps, name)) == list(column(nearest(steps, walk.steps), name))
    assert abs(errors(steps, walk.steps, "step_time_s")).mean() < step_error_s
    assert abs(errors(steps, walk.steps, "heel_strike_s")).mean() < 0.015
    assert abs(errors(steps, walk.steps, "toe_off_s")).mean() < 0.02


@pytest.mark.parametrize("noise", [0.002, 0.006])
def test_the_stated_noise_is_the_real_noise(noise):
    walk = simulate(PARKINSONIAN, 6)
    steps = steady(steps_of(walk.keypoints(noise=noise)))
    stated_s = np.sqrt(np.mean(column(steps, "heel_strike_sd_s") ** 2))
    assert 0.6 < errors(steps, walk.steps, "heel_strike_s").std() / stated_s < 1.6


@pytest.fixture(scope="module", params=[0, 1])
def frames(request):
    return list(simulate(stand_s=2, turns_in_sight=True, seed=request.param).keypoints())


def assert_same_times(found, wanted):
    assert list(column(found, "excluded")) == list(column(wanted, "excluded"))
    for name in TIMES:
        np.testing.assert_allclose(column(found, name), column(wanted, name), atol=1e-4)


def test_mirroring_swaps_the_sides_and_nothing_else(frames):
    flipped = [replace(f, points=f.points[MIRROR] * (-1, 1, 1) + (1920, 0, 0), state=f.state[MIRROR]) for f in frames]
    steps, mirrored = steps_of(frames), steps_of(flipped)
    assert_same_times(mirrored, steps)
    assert (column(mirrored, "side") != column(steps, "side")).all()
    assert (column(mirrored, "direction") == -column(steps, "direction")).all()
    np.testing.assert_allclose(column(mirrored, "arm_swing_left_deg"), column(steps, "arm_swing_right_deg"), atol=0.01)


def test_scaling_the_image_changes_nothing(frames):
    halved = [replace(f, points=f.points * (0.5, 0.5, 1), image_width=960, image_height=540) for f in frames]
    assert_same_times(steps_of(halved), steps_of(frames))


def test_shifting_the_clock_changes_nothing(frames):
    assert_same_times(steps_of(delayed(frames, 1_800_000_000)), steps_of(frames))
