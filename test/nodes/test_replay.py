from dataclasses import replace

import numpy as np
import pytest
from ros_graph import graph, new_namespace, until

from gait_pd import pipeline
from gait_pd.document import to_document
from gait_pd.items.camera import Odometry
from gait_pd.items.keypoints import LATERAL
from gait_pd.items.person import Person
from gait_pd.nodes.graph import GraphSettings
from gait_pd.nodes.replay import replay
from gait_pd.simulator import HEALTHY, simulate
from gait_pd.sources.camera_file import write_camera_file
from gait_pd.sources.recording import Recording


def offline(items):
    return list(pipeline.assessments(items, pipeline.Config(), Person()))


def test_the_lens_the_mounting_and_odometry_take_a_robots_motion_out(tmp_path):
    simulation, speed_mps = simulate(passes=1), 0.3
    camera, forwards_m = simulation.cameras[LATERAL], speed_mps * simulation.time_s
    seen = replace(simulation, points_m=simulation.points_m - forwards_m[:, None, None] * np.array([1, 0, 0]))
    items = [camera]
    for frame, x_m in zip(seen.keypoints(LATERAL), forwards_m, strict=True):
        items += [Odometry(frame.stamp_ns, x_m, 0.0, 0.0), frame]
    # The file's lens is wrong, so only camera_info can give the right lengths.
    write_camera_file(tmp_path / "camera.yaml", replace(camera, matrix=camera.matrix * [[1.3], [1.3], [1]]))
    settings = GraphSettings(namespace=new_namespace(), lateral_camera=str(tmp_path / "camera.yaml"), rate=0.0)
    (walk,) = replay(Recording(lambda: iter(items), 0, (LATERAL,)), replace(settings, one_process=True), {})
    assert walk.measure("step_length_m").value == pytest.approx(HEALTHY.step_length_m, abs=0.03)
    assert to_document(walk)["steps"] == to_document(offline(items)[0])["steps"]


def test_a_bag_played_by_another_player_gives_its_result_when_it_stops():
    frames = list(simulate(passes=2).keypoints(LATERAL))
    with graph(mode="recording") as world:
        world.wait_for_session()
        world.feed(frames)
        recovery = world.nodes["recovery_lateral"]
        until(lambda: recovery.newest_stamp_ns == frames[-1].stamp_ns)
        world.node.destroy_subscription(next(s for s in world.node.subscriptions if s.topic_name.endswith("progress")))
        recovery._silence_s = 0.5
        assert to_document(world.walks(1)[0]) == to_document(offline(frames)[0])
