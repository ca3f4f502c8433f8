"""Cameras that move."""

from dataclasses import replace

import numpy as np
import pytest
from floor_scenes import frontal, placed, walk

from gait_pd.items.camera import Odometry
from gait_pd.items.keypoints import LATERAL
from gait_pd.steps.floor.lengths import SLIDING

pytestmark = pytest.mark.filterwarnings("error")


def driven(sim, place, yaw):
    """The walk as seen from a base that is at `place` (x + iy) and `yaw` in each frame, and the base's odometry."""
    flat = (sim.points_m @ [1, 1j, 0] - place[:, None]) * np.exp(-1j * yaw)[:, None]
    points_m = np.stack([flat.real, flat.imag, sim.points_m[..., 2]], axis=-1)
    poses = zip(sim.time_s, place, np.angle(np.exp(1j * yaw)), strict=True)
    return replace(sim, points_m=points_m), [Odometry(round(t * 1e9), at.real, at.imag, y) for t, at, y in poses]


def drives(time_s):
    wave = np.sin(0.9 * time_s)
    return {"along": (0.7 * wave + 0j, 0 * wave), "weaving": (0.5 * wave + 0.4j * np.cos(time_s), 0.06 * wave)}


@pytest.mark.parametrize("drive", ["along", "weaving"])
def test_odometry_takes_the_robots_motion_out(drive):
    sim, odometry = driven(walk(), *drives(walk().time_s)[drive])
    alone = placed(sim, sim.cameras[LATERAL], *odometry)
    assert np.abs(alone.length_error_m).mean() < 0.008
    both = placed(sim, *sim.cameras.values(), *odometry, *frontal(sim))
    assert both.scale.source == "pair"
    assert np.abs(both.length_error_m).mean() < 0.005
    assert np.nanmean(np.abs(both.width_error_m)) < 0.005


def test_a_robot_may_face_any_way_in_its_odometry_frame():
    sim, odometry = driven(walk(), *drives(walk().time_s)["weaving"])
    turned = [Odometry(o.stamp_ns, 40 - o.x_m, -o.y_m, np.angle(-np.exp(1j * o.yaw_rad))) for o in odometry]
    lengths_m = [placed(sim, sim.cameras[LATERAL], *poses).column("step_length_m") for poses in (odometry, turned)]
    assert lengths_m[1] == pytest.approx(lengths_m[0], abs=1e-6)


@pytest.mark.parametrize("given", ["nothing", "mounting", "odometry"])
def test_motion_without_both_odometry_and_a_mounting_withholds_distances(given):
    sim, odometry = driven(walk(), *drives(walk().time_s)["along"])
    found = placed(sim, *{"nothing": [], "mounting": [sim.cameras[LATERAL]], "odometry": odometry}[given])
    assert found.scale.no_length == SLIDING
    assert np.isnan([found.column("step_length_m"), found.column("step_length_statures")]).all()


@pytest.mark.parametrize("speed_mps", [-0.1, 0.1, 1.2], ids=["back", "forth", "treadmill"])
def test_a_steady_slide_withholds_distances(speed_mps):
    time_s = walk(passes=1).time_s
    sim, _ = driven(walk(passes=1), speed_mps * (time_s - time_s.mean()) + 0j, 0 * time_s)
    assert placed(sim).scale.no_length == SLIDING
