"""CMSA-Net's inputs, and what the shipped weights make of them."""

from dataclasses import replace

import numpy as np
import pytest
from cohorts import samples_of

from gait_pd.items.keypoints import observed_state
from gait_pd.items.person import Person
from gait_pd.items.results import CLEAR_AT, FLAG_AT
from gait_pd.screening.bundle import load_bundle
from gait_pd.screening.history import stack
from gait_pd.screening.kinds import cmsa_net
from gait_pd.screening.kinds.cmsa_net import Options
from gait_pd.simulator import HEALTHY, SHUFFLING, simulate
from gait_pd.skeleton import COCO, MIRROR, pair
from gait_pd.sources.recording import read_recording

FILM = simulate(replace(HEALTHY, step_length_m=0.45), passes=1)


def inputs(frames):
    return stack(samples_of(cmsa_net, Options(), frames))


def changed(change):
    return [replace(one, points=(new := change(one.points)), state=observed_state(new)) for one in FILM.keypoints()]


def judged(frames):
    found = load_bundle("cmsa_net").predict(inputs(frames))
    return found["parkinson"].mean(), np.median(found["novelty"])


@pytest.mark.parametrize(
    "frames",
    [
        lambda: changed(lambda points: np.float32(points[MIRROR] * (-1, 1, 1) + (1920, 0, 0))),
        lambda: changed(lambda points: np.float32(points * (0.5, 0.5, 1) + (40, 70, 0))),
        lambda: changed(lambda points: np.float32(points * (1, 1, 0.8))),
        lambda: FILM.keypoints(start_ns=10**18),
    ],
    ids=["direction", "framing", "confidence", "clock"],
)
def test_the_recording_does_not_reach_the_network(frames):
    np.testing.assert_allclose(inputs(frames())["lateral"], inputs(FILM.keypoints())["lateral"], atol=0.01)


def test_an_unseen_arm_gives_no_sample():
    def hide(points):
        points[pair("wrist")] = np.nan
        return points

    assert samples_of(cmsa_net, Options(), changed(hide)) == []


def test_the_dual_form_needs_both_views_and_the_paper_s_inputs_can_be_had():
    options = Options(views="dual", all_points=True, priors=True)
    assert samples_of(cmsa_net, options, FILM.keypoints()) == []
    sample = samples_of(cmsa_net, options, FILM.items(), Person(height_m=2.0, weight_kg=80.0, sex="m"))[0]
    assert all(np.isfinite(sample.inputs[view]).sum() == 50 * 39 for view in ("lateral", "frontal"))
    np.testing.assert_allclose(sample.inputs["priors"], [1, np.nan, 2, 80, 20, np.nan, 1.09], atol=0.06)


@pytest.mark.parametrize(
    "walker",
    [
        HEALTHY,
        replace(HEALTHY, cadence_spm=73),
        replace(HEALTHY, cadence_spm=90, step_length_m=0.54, arm_swing_deg=(20, 20)),
        replace(HEALTHY, arm_swing_deg=(0, 0)),
    ],
    ids=["healthy", "a third slower in time", "a third slower in time and length", "hands in pockets"],
)
def test_healthy_walks_are_cleared(walker):
    probability, novelty = judged(simulate(walker).keypoints())
    assert probability < CLEAR_AT and novelty < 1


@pytest.mark.parametrize(("step_length_m", "least"), [(0.09, FLAG_AT), (0.2, 0.5)])
def test_a_stoop_does_not_hide_a_shuffle(step_length_m, least):
    walker = replace(SHUFFLING, step_length_m=step_length_m)
    assert judged(simulate(walker, passes=1, pass_length_m=2.5).keypoints())[0] > least


def test_the_frame_rate_and_the_skeleton_hardly_matter():
    walker = replace(HEALTHY, step_length_m=0.36, arm_swing_deg=(12, 12))
    found = [judged(simulate(walker, fps=fps).keypoints(joints=COCO))[0] for fps in (15, 60)]
    assert found == pytest.approx([judged(simulate(walker).keypoints())[0]] * 2, abs=0.1)


def test_a_walk_on_a_slant_is_novel():
    assert judged(changed(lambda points: np.float32(points + (points[:, 1:2] - 600) * (-0.6, 0, 0))))[1] > 1


def test_motion_capture_of_other_patients_is_flagged(data):
    walks = sorted((data / "walks").glob("*_pd_*/lateral.npz"))
    assert walks and all(judged(read_recording(path))[0] > 0.5 for path in walks)
