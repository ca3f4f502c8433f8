import json
from pathlib import Path

import pytest
import yaml

from gait_pd.errors import InputError
from gait_pd.nodes import topics
from gait_pd.nodes.graph import PARAMETERS, ROLES, GraphSettings, plan
from gait_pd.nodes.privacy import DISTRIBUTED
from gait_pd.simulator import simulate
from gait_pd.sources.keypoint_file import write_keypoint_file

CONFIG = Path(__file__).parents[2] / "config"
AFTER = ["steps", "classifier", "assessment"]


def names(**arguments):
    return [process.name for process in plan(GraphSettings(**arguments))]


def test_views_and_sources_choose_the_nodes(tmp_path):
    assert names(lateral="/dev/video0") == ["camera", "pose_lateral", "recovery_lateral", *AFTER]
    both = ["pose_lateral", "pose_frontal", "recovery_lateral", "recovery_frontal", *AFTER]
    assert names(lateral_topic="/a/image_raw", frontal_topic="/b/image_raw") == both
    write_keypoint_file(tmp_path / "walk.npz", list(simulate(passes=1).keypoints("lateral")))
    assert names(lateral=str(tmp_path / "walk.npz")) == ["player", "recovery_lateral", *AFTER]


def test_the_graph_splits_across_machines():
    assert names(frontal="/dev/video0", nodes="camera,pose") == ["camera", "pose_frontal"]
    assert names(nodes="recovery,steps,classifier,assessment") == ["recovery_lateral", "recovery_frontal", *AFTER]


def test_one_process_holds_all_but_the_page():
    together, page = plan(GraphSettings(lateral="0", one_process=True, operator=True, markers=True))
    assert together.arguments[:7] == ("camera", "pose_lateral", "recovery_lateral", *AFTER, "viewer")
    assert page.name == "operator"


def test_a_drivers_topic_brings_its_camera_info():
    arguments = plan(GraphSettings(lateral_topic="/cam/image_raw/compressed", odom_topic="/odom"))[0].arguments
    remaps = "lateral/image_raw:=/cam/image_raw/compressed", "lateral/camera_info:=/cam/camera_info", "odom:=/odom"
    assert set(remaps) <= set(arguments)


def test_a_password_stays_off_the_command_line_and_with_the_camera():
    camera, *others = plan(GraphSettings(lateral="rtsp://user:secret@camera.invalid/"))
    assert "secret" in json.loads(camera.environment[PARAMETERS])["camera"]["lateral"]
    assert "secret" not in repr([camera.arguments, others])


def test_only_the_argument_distributes():
    for distributed in (False, True):
        processes = plan(GraphSettings(distributed=distributed, operator=True))
        assert {process.environment[DISTRIBUTED] for process in processes} == {str(int(distributed))}


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"nodes": "pose,stpes"}, "stpes"),
        ({"mode": "always"}, "mode"),
        ({"lateral": "0", "frontal": "walk.mp4"}, "clock"),
        ({"lateral": "absent.mp4"}, "absent.mp4"),
        ({"params_file": "absent.yaml"}, "params_file"),
        ({"record": "."}, "already exists"),
        ({"record_images": True}, "needs record"),
    ],
)
def test_a_bad_argument_is_named(arguments, named):
    with pytest.raises(InputError, match=named):
        names(**arguments)


def test_the_parameter_file_holds_the_defaults():
    for node, section in yaml.safe_load((CONFIG / "params.yaml").read_text()).items():
        kinds = ROLES[topics.role_and_view(node.removeprefix("/**/"))[0]]
        defaults = {name: declared.default for kind in kinds for name, declared in kind.declarations().items()}
        assert section["ros__parameters"].items() <= defaults.items()


def test_rviz_shows_topics_that_exist():
    displays = yaml.safe_load((CONFIG / "gait_pd.rviz").read_text())["Visualization Manager"]["Displays"]
    shown = {display["Topic"]["Value"]: display["Enabled"] for display in displays if "Topic" in display}
    assert shown == {f"/gait_pd/{topics.MARKERS.name}": True, f"/gait_pd/{topics.OVERLAY.of('lateral')}": False}
