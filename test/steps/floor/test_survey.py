"""Camera files that contradict the images."""

from dataclasses import replace

import numpy as np
import pytest
from floor_scenes import frontal, lens_of, placed, walk

from gait_pd.items.keypoints import FRONTAL, LATERAL
from gait_pd.simulator import tripod
from gait_pd.steps.floor.floor import MISFIT

pytestmark = pytest.mark.filterwarnings("error")
SIM = walk()
SIDE, FRONT = SIM.cameras[LATERAL], SIM.cameras[FRONTAL]


def tilted(degrees):
    return tripod(LATERAL, SIDE.translation, 90, pitch_deg=3 + degrees)


def honest(found):
    if found.scale.no_length:
        return np.isnan(found.column("step_length_m")).all()
    return abs(found.relative_error) < 2.5 * found.scale.relative_sd


@pytest.mark.parametrize("degrees", [-20, -3, -1, 0.5, 1, 2, 4, 8, 60])
def test_a_camera_that_was_tilted_gives_no_confident_wrong_metres(degrees):
    assert honest(placed(SIM, tilted(degrees)))
    assert honest(placed(SIM, tilted(degrees), FRONT, *frontal(SIM)))


@pytest.mark.parametrize("degrees", [-20, -3, 3, 8, 60])
def test_without_a_height_a_gross_tilt_is_still_caught(degrees):
    found = placed(SIM, tilted(degrees), height_m=0.0)
    assert "calibrate it again" in found.scale.no_length
    assert np.isfinite(found.column("step_length_statures")).all()


def test_a_height_that_clashes_with_one_camera_withholds_metres_but_a_pair_stands():
    alone = placed(SIM, SIDE, height_m=1.45)
    assert "not 1.45 m" in alone.scale.no_length
    assert np.isnan(alone.column("step_length_m")).all()
    both = placed(SIM, SIDE, FRONT, *frontal(SIM), height_m=1.45)
    assert "not 1.45 m" in both.scale.warning
    assert abs(both.relative_error) < 0.005


def test_a_file_for_another_resolution_is_set_aside():
    small = replace(SIDE, image_width=1280, image_height=720)
    found = placed(SIM, small)
    assert found.scale.source == "height"
    assert "1280x720" in found.scale.warning
    assert "1280x720" in placed(SIM, small, height_m=0.0).scale.no_length


@pytest.mark.parametrize(
    "cameras",
    [(SIDE, tripod(FRONTAL, FRONT.translation, 184)), (replace(FRONT, view=LATERAL), replace(SIDE, view=FRONTAL))],
    ids=["turned", "exchanged"],
)
def test_files_that_do_not_fit_each_other_give_no_width(cameras):
    found = placed(SIM, *cameras, *frontal(SIM))
    assert found.scale.no_width == MISFIT
    assert found.scale.frontal_offset_s == pytest.approx(0, abs=0.01)
    assert honest(found)


@pytest.mark.parametrize("order", [1, -1])
def test_a_lens_from_the_driver_joins_the_mounting_from_the_file(order):
    stale = replace(SIDE, image_width=640, image_height=480)
    assert placed(SIM, *[stale, lens_of(SIDE)][::order], height_m=0.0).scale.source == "camera"


def test_the_file_may_come_again_after_the_drivers_lens():
    stale = replace(SIDE, image_width=640, image_height=480)
    assert placed(SIM, stale, lens_of(SIDE), stale, height_m=0.0).scale.source == "camera"
