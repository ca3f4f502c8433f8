from dataclasses import replace

import cv2
import numpy as np
import pytest
from floor_scenes import lens_of, placed, seen_from, walk
from scipy.spatial.transform import Rotation

from gait_pd.items.keypoints import LATERAL
from gait_pd.steps.floor.optics import rays, rotation

LENSES = [
    ("plumb_bob", [-0.28, 0.09, 0.002, -0.003, -0.01]),
    ("rational_polynomial", [0.5, -0.1, 0.001, 0.002, 0.01, 0.8, -0.05, 0.02]),
    ("equidistant", [-0.03, 0.01, -0.004, 0.001]),
]


def distorted(directions, camera):
    project = cv2.fisheye.projectPoints if camera.distortion_model == "equidistant" else cv2.projectPoints
    pixels, _ = project(directions.reshape(-1, 1, 3), np.zeros(3), np.zeros(3), camera.matrix, camera.distortion)
    return pixels.reshape(-1, 2)


@pytest.mark.parametrize(("model", "coefficients"), LENSES)
def test_rays_undo_opencvs_lens_models(model, coefficients):
    camera = replace(walk().cameras[LATERAL], distortion_model=model, distortion=np.array(coefficients))
    directions = np.c_[np.random.default_rng(0).uniform([-0.8, -0.45], [0.8, 0.45], (200, 2)), np.ones(200)]
    np.testing.assert_allclose(rays(distorted(directions, camera), (1920, 1080), camera), directions, atol=1e-4)


def test_a_wide_lens_is_taken_out_of_the_steps():
    sim = seen_from(walk(), distance_m=3, focal_px=950)
    plain = sim.cameras[LATERAL]
    wide = replace(plain, distortion=np.array(LENSES[0][1]))
    frames = list(sim.keypoints())
    for frame in frames:
        frame.points[:, :2] = distorted(rays(frame.points, (1920, 1080), plain), wide)
    for camera, ideal in ((wide, plain), (lens_of(wide), lens_of(plain))):
        assert placed(sim, camera, lateral=frames).length_error_m == pytest.approx(
            placed(sim, ideal).length_error_m, abs=1e-3
        )


def test_rotation_matches_scipy():
    quaternion = np.random.default_rng(0).normal(size=4)
    np.testing.assert_allclose(rotation(quaternion), Rotation.from_quat(quaternion).as_matrix(), atol=1e-12)
