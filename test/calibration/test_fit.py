from dataclasses import replace

import numpy as np
import pytest
from photographed import CAMERAS, PLACES, on_floor, project

from gait_pd.calibration.board import CORNERS
from gait_pd.calibration.fit import Sightings, calibrate
from gait_pd.errors import InputError
from gait_pd.simulator import tripod

SIDE, FRONT = CAMERAS.values()


def sighted(camera, places=PLACES, numbers=range(12), lens=None, lifted_m=0.0):
    rng = np.random.default_rng(0)
    points = {n: on_floor(0.16 * CORNERS, n, places) + np.array([0, 0, lifted_m * (n % 3 == 0)]) for n in numbers}
    corners = {n: project(sheet, camera) + rng.normal(0, 0.1, (4, 2)) for n, sheet in points.items()}
    inside = {n: pixels for n, pixels in corners.items() if ((pixels > 0) & (pixels < [1920, 1080])).all()}
    return Sightings(camera.view, (1920, 1080), lens, inside)


@pytest.mark.parametrize(
    "camera",
    [
        replace(SIDE, distortion=np.array([-0.15, 0.02, 0, 0, 0])),
        tripod("lateral", (0, -3.8, 2.4), 80, pitch_deg=30, roll_deg=-4, focal_px=900),
        tripod("lateral", (0, -5, 1.5), 85, pitch_deg=14, focal_px=2100),
    ],
    ids=["barrel", "on the wall", "long lens"],
)
def test_an_unknown_lens_is_estimated_with_the_mounting(camera):
    (found,) = calibrate([sighted(camera)], 0.16)
    assert found.camera.matrix[0, 0] == pytest.approx(camera.matrix[0, 0], rel=0.025)
    assert found.camera.distortion[0] == pytest.approx(camera.distortion[0], abs=0.04)
    assert found.camera.translation == pytest.approx([0, 0, camera.translation[2]], abs=0.015)


@pytest.mark.parametrize(
    ("views", "cause"),
    [
        ([sighted(SIDE, numbers=[2, 3, 9])], "shows 3 sheets"),
        ([sighted(SIDE, [(0.2 * (n % 2), 0.3 * (n // 2)) for n in range(4)], range(4))], "uncertain by"),
        ([sighted(SIDE, lifted_m=0.4)], "fits poorly"),
        ([sighted(SIDE, lens=replace(SIDE, matrix=SIDE.matrix * [[0.6, 1, 1], [1, 0.6, 1], [1, 1, 1]]))], "poorly"),
        ([sighted(SIDE, numbers=[0, 2, 3, 5, 7]), sighted(FRONT, numbers=range(7, 12))], "seen by both"),
        ([sighted(SIDE), sighted(FRONT, [*PLACES[:9], (1.2, -0.1), *PLACES[10:]])], "moved between"),
    ],
    ids=["few", "huddled", "on a table", "wrong lens", "unshared", "moved"],
)
def test_a_poor_fit_is_refused(views, cause):
    with pytest.raises(InputError, match=cause):
        calibrate(views, 0.16)
