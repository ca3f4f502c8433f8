from dataclasses import replace

import numpy as np
import pytest

from gait_pd.items.frame import Silhouette
from gait_pd.items.keypoints import Clip, observed_state
from gait_pd.items.person import Person
from gait_pd.items.walk import TURNING, Quality, Scale, Segment
from gait_pd.screening.history import History
from gait_pd.screening.kinds.movinet import Options, samples, silhouette_images, skeleton_images
from gait_pd.simulator import simulate
from gait_pd.skeleton import COCO, MIRROR

SKELETON = Options(images="skeleton", size=32)
AT_S = 0.5 + np.arange(60) / 30


def clip_of(simulation, **filming):
    points = simulation.pixels(noise=0, **filming)
    return Clip(1920, 1080, simulation.time_s, points, observed_state(points))


def cut(clip, steps, options=SKELETON, ends_s=(), masks=()):
    history, found, start_s = History(Person()), [], -1
    for mask in masks:
        history.add(mask)
    for index, end_s in enumerate([*ends_s, np.inf]):
        new = tuple(step for step in steps if start_s < step.heel_strike_s <= end_s)
        history.add(Segment(0, 0, 0, index, False, Quality(), Scale(), clip.between(start_s, end_s), steps=new))
        found, start_s = found + samples(history, options), end_s
    return found


@pytest.fixture(scope="module")
def walk():
    return simulate(pass_length_m=6.0, turns_in_sight=True)


def test_clips_tile_each_pass_and_leave_out_the_turn_however_the_stream_is_split(walk):
    found = cut(clip_of(walk), walk.steps)
    assert [one.inputs["frames"].shape for one in found] == [(60, 32, 32)] * 4
    assert found[1].start_s == pytest.approx(found[0].end_s)
    turning = [step.heel_strike_s - 0.1 for step in walk.steps if step.excluded == TURNING]
    assert not any(one.start_s < time_s < one.end_s for one in found for time_s in turning)
    split = cut(clip_of(walk), walk.steps, ends_s=np.arange(0.41, 14, 0.7))
    assert [one.start_s for one in split] == [one.start_s for one in found]


def test_direction_and_framing_do_not_reach_the_images(walk):
    clip = clip_of(walk)
    mirrored = replace(clip, points=clip.points[:, MIRROR] * (-0.5, 0.5, 0.1) + (1000, 30, 0))
    steps = [replace(step, direction=-step.direction) for step in walk.steps]
    ours, theirs = (cut(*both)[0].inputs["frames"].astype(float) for both in ((clip, walk.steps), (mirrored, steps)))
    assert np.abs(ours - theirs).sum() < 0.15 * ours.sum()


def test_frame_rate_head_and_feet_do_not_reach_the_images():
    ours = skeleton_images(clip_of(simulate(fps=30)), AT_S, 48).astype(float)
    theirs = skeleton_images(clip_of(simulate(fps=50), joints=COCO[5:]), AT_S, 48)
    assert np.abs(ours - theirs).sum() < 0.05 * ours.sum()


def test_silhouettes_are_scaled_and_centred_and_a_gap_gives_no_clip():
    small, large = np.zeros((2, 128, 128), np.uint8)
    small[10:50, 90:100], large[20:100, 20:40] = 255, 255
    first, second = silhouette_images(np.array([0, 0.1]), [small, large], np.array([0, 0.1]), 32).astype(float)
    assert np.abs(first - second).sum() < 0.15 * first.sum()
    assert first[3:29, 14:18].min() == 255
    assert silhouette_images(np.array([0, 1.0]), [small, large], np.array([0, 0.5]), 32) is None


def test_the_silhouette_form_needs_masks(walk):
    masks = [Silhouette(round(time_s * 1e9), "lateral", np.full((8, 8), 255, np.uint8)) for time_s in walk.time_s]
    assert len(cut(clip_of(walk), walk.steps, Options(), masks=masks)) == 4
    assert cut(clip_of(walk), walk.steps, Options()) == []
