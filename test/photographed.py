"""Pictures of the calibration sheets on a floor, with a camera's blur, gamma and noise."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from gait_pd.calibration.board import SIDE_MM, page
from gait_pd.simulator import tripod

CAMERAS = {
    "lateral": tripod("lateral", (0, -3.8, 1.2), 92, pitch_deg=6, roll_deg=1, focal_px=1250),
    "frontal": tripod("frontal", (5.2, 0, 1.1), 178, pitch_deg=7, roll_deg=-1, focal_px=1400),
}
# Four sheets near each camera, and four that both see.
PLACES = [(-1.2, -1.5), (1.2, -1.6), (-2, -0.3), (-0.3, -0.2)]
PLACES += [(3, -0.9), (3, 0.9), (2, 1.3), (1.4, 0.6)]
PLACES += [(2, -0.9), (1.5, -0.3), (2.4, 0), (1.4, -1)]


def project(points_m, camera):
    turn = Rotation.from_quat(camera.rotation_xyzw).inv()
    optical = turn.apply(points_m - camera.translation)
    if (optical[:, 2] < 0.3).any():
        return np.full((len(points_m), 2), np.nan)
    return cv2.projectPoints(optical, np.zeros(3), np.zeros(3), camera.matrix, camera.distortion)[0][:, 0]


def on_floor(local_m, number, places=PLACES, seed=0):
    """Points of a sheet, which lies at a random angle, as (points, 3)."""
    turn = np.exp(1j * np.random.default_rng([seed, number]).uniform(0, 2 * np.pi))
    points = complex(*places[number]) + turn * (local_m @ [1, 1j])
    return np.c_[points.real, points.imag, np.zeros(len(points))]


def photograph(camera, side_mm=SIDE_MM, places=PLACES, seed=0, fine=5):
    light = np.full((camera.image_height, camera.image_width), 0.25, np.float32)
    outline = np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]]) * [0.105, 0.1485] * side_mm / SIDE_MM
    for number in range(len(places)):
        corners = project(on_floor(outline, number, places, seed), camera)
        if not ((corners > 3) & (corners < np.array(light.shape[::-1]) - 4)).all():
            continue
        low, high = corners.min(axis=0).astype(int) - 2, corners.max(axis=0).astype(int) + 3
        sheet = cv2.resize(page(number), (420, 594), interpolation=cv2.INTER_AREA).astype(np.float32) / 255 * 0.8 + 0.04
        edges = np.float32([[0, 0], [420, 0], [420, 594], [0, 594]]) - 0.5
        homography = cv2.getPerspectiveTransform(edges, np.float32((corners - low + 0.5) * fine - 0.5))
        patch = light[low[1] : high[1], low[0] : high[0]]
        large = cv2.resize(patch, None, fx=fine, fy=fine, interpolation=cv2.INTER_NEAREST)
        cv2.warpPerspective(sheet, homography, large.shape[::-1], large, borderMode=cv2.BORDER_TRANSPARENT)
        patch[:] = cv2.resize(large, patch.shape[::-1], interpolation=cv2.INTER_AREA)
    grey = 255 * cv2.GaussianBlur(light, (0, 0), 0.6) ** (1 / 2.2)
    return (grey + np.random.default_rng(seed).normal(0, 2, grey.shape)).clip(0, 255).astype(np.uint8)
