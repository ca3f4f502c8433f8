import numpy as np
import pytest
from stepping import column, segments_of

from gait_pd.items.keypoints import Clip
from gait_pd.simulator import simulate
from gait_pd.steps.cycles import standardise


def cycles_of(**settings):
    segments = segments_of(simulate(passes=1, pass_length_m=12).keypoints(), **settings)
    return [cycle for segment in segments for cycle in segment.cycles]


def test_a_cycle_is_a_stride_with_its_angles():
    cycles = cycles_of()
    assert set(column(cycles, "side")) == {"left", "right"}
    assert column(cycles, "end_s") - column(cycles, "start_s") == pytest.approx(120 / 110, abs=0.07)
    knee_deg, hip_deg = column(cycles, "knee_deg").mean(axis=0), column(cycles, "hip_deg").mean(axis=0)
    assert 0.6 < knee_deg.argmax() / len(knee_deg) < 0.8  # in swing
    assert 0.4 < hip_deg.argmin() / len(hip_deg) < 0.65  # before the toe leaves


def test_the_papers_segmenter_cuts_a_stride_and_a_half():
    cycles = cycles_of(segmenter="cmsa_net")
    assert len(cycles) >= 4
    assert (np.diff(column(cycles, "start_s")) > 0.6).all()
    assert np.median(column(cycles, "end_s") - column(cycles, "start_s")) == pytest.approx(180 / 110, abs=0.2)


def test_standardising_hides_the_frame_rate():
    slow, fast = (standardise(Clip.of(list(simulate(fps=fps).keypoints(noise=0)), 0), 1.2, 2.3) for fps in (25, 60))
    assert slow.shape == (50, 17, 2)
    assert (slow[..., 0].mean(), slow[..., 1].min(), slow[..., 1].max()) == pytest.approx((0, 0, 1), abs=1e-5)
    np.testing.assert_allclose(slow, fast, atol=0.01)


def test_an_unseen_cycle_is_missing():
    assert np.isnan(standardise(Clip(), 0, 1)).all()
