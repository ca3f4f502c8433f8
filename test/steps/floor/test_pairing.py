from dataclasses import replace

import numpy as np
import pytest
from floor_scenes import frontal, placed, walk

from gait_pd.simulator import HEALTHY, SHUFFLING
from gait_pd.steps.floor.pairing import GONE, MISMATCHED, UNCLEAR

pytestmark = pytest.mark.filterwarnings("error")
METRONOME = replace(HEALTHY, cadence_spm=125, step_time_sd_s=0, step_length_sd_m=0, step_width_sd_m=0)


@pytest.mark.parametrize("offset_s", [-1.0, -0.48, 0.0, 0.013, 0.96])
@pytest.mark.parametrize("walker", [METRONOME, SHUFFLING], ids=["metronome", "shuffling"])
@pytest.mark.parametrize("calibrated", [True, False])
def test_the_offset_is_found_even_a_whole_stride_off(offset_s, walker, calibrated):
    sim = walk(walker, pass_length_m=1.2 if walker is SHUFFLING else 4.5)
    found = placed(sim, *(sim.cameras.values() if calibrated else ()), *frontal(sim, offset_s))
    assert found.scale.frontal_offset_s == pytest.approx(offset_s, abs=0.01)
    frames = found.frontal[-1].time_s * 30
    assert np.abs(frames - frames.round()).max() < 0.3
    assert not calibrated or np.nanmean(np.abs(found.width_error_m)) < 0.004


def test_a_walk_that_repeats_exactly_is_not_paired_by_guess():
    sim = walk(METRONOME, passes=1, pass_length_m=9)
    lateral = list(sim.keypoints())[90:190]
    sim = replace(sim, steps=tuple(step for step in sim.steps if 3.2 < step.start_s < 5.5))
    found = placed(sim, *frontal(sim, 0.3), lateral=lateral)
    assert np.isnan(found.scale.frontal_offset_s)
    assert (found.scale.warning, len(found.frontal[0])) == (UNCLEAR, 0)


@pytest.mark.parametrize(
    ("other", "offset_s"), [(replace(HEALTHY, height_m=1.55, cadence_spm=98), 0.0), (HEALTHY, 1.7)], ids=["who", "when"]
)
def test_another_person_or_time_leaves_the_lateral_view_alone(other, offset_s):
    sim = walk(passes=4)
    found = placed(sim, *sim.cameras.values(), *frontal(walk(other, passes=4), offset_s))
    assert found.scale.source == "camera"
    assert found.scale.no_width in (MISMATCHED, UNCLEAR)
    assert found.scale.warning == found.scale.no_width
    assert np.abs(found.length_error_m).mean() < 0.012


def test_the_lateral_view_carries_on_when_the_frontal_goes():
    sim = walk()
    found = placed(sim, *sim.cameras.values(), *frontal(sim)[:170])
    assert (found.scale.warning, found.scale.frontal_share) == (GONE, 0.5)
    assert np.abs(found.length_error_m).mean() < 0.005
    assert np.isfinite(found.width_error_m).tolist() == 5 * [True] + 7 * [False]


def test_a_camera_that_restarts_with_another_offset_is_paired_again():
    sim = walk(passes=6)
    found = placed(sim, *sim.cameras.values(), *frontal(sim)[:190], *frontal(sim, 0.5)[200:])
    assert found.scale.frontal_offset_s == pytest.approx(0.5, abs=0.01)
    assert np.nanmax(np.abs(found.width_error_m)) < 0.01
