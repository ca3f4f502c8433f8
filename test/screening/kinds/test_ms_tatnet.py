from dataclasses import replace

import numpy as np
import pytest
from simulated_tug import simulate_tug

from gait_pd.items.keypoints import Clip, observed_state
from gait_pd.items.walk import Episode
from gait_pd.screening.kinds import episode_kinematics, ms_tatnet
from gait_pd.skeleton import MIRROR, pair

RISE = Episode(0, 0, "sit_to_stand", 2.0, 3.8)


def clip_at(fps):
    simulation = simulate_tug(fps=fps)[0]
    points = simulation.pixels(noise=0)
    return Clip(1920, 1080, simulation.time_s, points, observed_state(points))


def inputs(kind, clip, episode=RISE):
    return kind.episode_samples(clip, episode)[0].inputs


def test_place_size_and_frame_rate_do_not_reach_the_network():
    other = clip_at(60)
    other = replace(other, points=other.points * (0.4, 0.4, 0.5) + (300, -50, 0))
    np.testing.assert_allclose(inputs(ms_tatnet, other)["points"], inputs(ms_tatnet, clip_at(30))["points"], atol=0.02)


@pytest.mark.parametrize("end_s, frames", [(3.8, 34), (3.0, 22), (12.0, 64)])
def test_the_duration_is_kept(end_s, frames):
    points = inputs(ms_tatnet, clip_at(30), replace(RISE, end_s=end_s))["points"]
    assert np.isfinite(points).any(axis=(1, 2, 3)).sum() == frames


def test_no_sample_for_sitting_down_or_without_a_trunk():
    clip = clip_at(30)
    assert ms_tatnet.episode_samples(clip, replace(RISE, kind="stand_to_sit")) == []
    clip.points[:, pair("hip")] = np.nan
    assert ms_tatnet.episode_samples(clip, RISE) == []


def test_kinematics_are_the_same_in_a_mirror():
    clip = clip_at(30)
    mirrored = replace(clip, points=clip.points[:, MIRROR] * (-1, 1, 1))
    ours, theirs = (inputs(episode_kinematics, one)["kinematics"] for one in (clip, mirrored))
    assert np.isfinite(ours).all()
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
