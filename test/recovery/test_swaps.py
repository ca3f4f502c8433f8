from dataclasses import replace

import numpy as np
import pytest
from occlusions import LEGS, hidden, misses, recovered, swapped, walk

from gait_pd.items.keypoints import FRONTAL, LATERAL, OBSERVED, RECOVERED, Clip
from gait_pd.recovery.geometry import pairs
from gait_pd.simulator import HEALTHY, SHUFFLING
from gait_pd.skeleton import BLAZEPOSE, COCO, pair

ANKLES = pair("ankle")


def spread(frames):
    return np.diff(Clip.of(frames, 0).points[:, ANKLES, 0])[:, 0]


def full_stride(frames):
    return 45 + int(np.abs(spread(frames)[45:75]).argmax())


@pytest.mark.parametrize("joints", [BLAZEPOSE, COCO], ids=["feet", "coco"])
@pytest.mark.parametrize("fps", [15, 30, 60])
@pytest.mark.parametrize("walker", [HEALTHY, SHUFFLING], ids=["healthy", "shuffling"])
def test_bursts_of_swaps_are_undone_though_frames_are_dropped(walker, fps, joints):
    rng = np.random.default_rng(fps)
    true = [frame for frame in walk(walker, fps, joints=joints)[: 12 * fps] if rng.random() > 0.05]
    starts = range(fps // 2, len(true) - fps // 2, fps * 4 // 5)
    faulty = swapped(true, [start + row for start in starts for row in range(rng.integers(1, fps // 5 + 1))])
    assert np.nanmax(misses(Clip.of(faulty, 0), true)) > 0.04
    assert np.nanmax(misses(recovered(faulty), true)) < 0.03


def test_legs_that_seem_to_bounce_off_each_other_for_a_whole_step_are_crossed_again():
    true = walk()
    first, second = np.flatnonzero(np.diff(spread(true)[40:] > 0))[:2] + 41
    assert np.nanmax(misses(recovered(swapped(true, range(first, second))), true)) < 0.04


def test_a_step_to_gait_keeps_its_leading_foot():
    still = walk()[60]
    time_s = np.arange(180) / 30
    frames = [replace(still, stamp_ns=round(time * 1e9), points=still.points.copy()) for time in time_s]
    for frame, time in zip(frames, time_s, strict=True):
        frame.points[LEGS[::2]] = frame.points[LEGS[1::2]]
        frame.points[LEGS[::2], 0] += 90 * max(0, np.sin(2 * np.pi * time / 1.5) + 0.6) / 1.6
    assert np.nanmax(misses(recovered(frames), frames)) == 0


@pytest.mark.parametrize("joints", [pairs("knee"), pairs("ankle", "heel", "toe"), pairs("shoulder", "elbow", "wrist")])
def test_part_of_the_body_may_swap_alone(joints):
    true = walk()
    at = full_stride(true)
    assert np.nanmax(misses(recovered(swapped(true, [at, at + 1], joints)), true)) == 0


def test_a_lone_leg_with_the_wrong_name_is_renamed():
    true = walk()
    at = full_stride(true)
    result = recovered(swapped(hidden(true, slice(at, at + 2), LEGS[::2]), [at, at + 1]))
    assert result.state[at, ANKLES].tolist() == [RECOVERED, OBSERVED]
    assert np.nanmax(misses(result, true)) < 0.03


def test_both_legs_drawn_on_one_do_not_pass_for_a_crossing():
    true = walk()
    at = full_stride(true)
    faulty = swapped(true, range(at + 1, at + 6))
    faulty[at].points[LEGS[::2]] = faulty[at].points[LEGS[1::2]]
    assert np.nanmax(misses(recovered(faulty), true)) < 0.03


def test_the_majority_of_the_labels_names_the_sides():
    true = walk()
    result = recovered(swapped(true, [row for row in range(len(true)) if row % 10 != 5]))
    assert np.nanmean(misses(result, swapped(true, range(len(true))))) < 0.001


@pytest.mark.parametrize("view", [LATERAL, FRONTAL])
def test_standing_turning_and_frontal_views_pass_untouched(view):
    true = walk(view=view, turns=True)
    result, source = recovered(true), Clip.of(true, 0)
    seen = source.state == OBSERVED
    assert np.array_equal(result.points[seen], source.points[seen])
