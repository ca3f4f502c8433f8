"""Privacy, and a graph split over two machines, between test hosts in network namespaces."""

import pytest
from hosts import two_hosts

from gait_pd import pipeline
from gait_pd.assets import cache_folder, demo_clip
from gait_pd.items.keypoints import LATERAL
from gait_pd.items.person import Person
from gait_pd.simulator import simulate
from gait_pd.sources.keypoint_file import write_keypoint_file
from gait_pd.sources.recording import read_recording

KEYPOINTS = "/gait_pd/lateral/keypoints"
ANALYSIS = "recovery_lateral,steps,classifier,assessment"
ON_THE_CABLE = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "GAIT_PD_DISTRIBUTED": "1"}


@pytest.fixture
def hosts():
    with two_hosts() as pair:
        yield pair


def outcome(client, **goal):
    assert client.ask(**goal).answer() == "begun"
    return client.answer()


def strikes(walk):
    return [walk["origin_ns"] / 1e9 + step["heel_strike_s"] for step in walk["steps"]]


def test_a_static_peer_gets_nothing_while_stock_nodes_on_this_host_work(hosts):
    robot, other = hosts
    robot.start("graph", lateral_topic="/camera/image_raw", mode="continuous")
    driver = robot.start("stock", camera=True, heard=[KEYPOINTS])
    assert driver.ask().answer()[KEYPOINTS] >= 20
    # The driver has only ROS's own LOCALHOST setting, so its chatter shows that this peer can get in.
    seen = other.start("stock", {"ROS_STATIC_PEERS": robot.address}, heard=["/chatter"]).ask().answer()
    assert seen["/chatter"] >= 20
    assert KEYPOINTS not in seen
    assert sorted(seen["nodes"]) == ["driver", "echo"]


def test_an_assessment_sends_nothing_outside_and_stores_no_image(hosts, tmp_path):
    robot, _ = hosts
    clip, before = demo_clip(), robot.sent_bytes()
    list(zip(range(2), pipeline.with_poses(read_recording(clip), pipeline.Config()), strict=False))  # first use
    cached = set(cache_folder().rglob("*"))
    places = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "XDG_CACHE_HOME": str(cache_folder().parent)}
    places["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SUBNET"  # ROS's own default
    robot.start("graph", places, tmp_path, lateral=str(clip), rate=0.0)
    assert strikes(outcome(robot.start("client", places, tmp_path))["walk"])
    assert robot.sent_bytes() == before
    assert sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()) < 10_000
    assert set(cache_folder().rglob("*")) == cached


def test_pose_beside_the_camera_sends_only_keypoints_and_loss_changes_nothing(hosts):
    robot, other = hosts
    clip = demo_clip()
    walks = pipeline.assessments(read_recording(clip), pipeline.Config(), Person(height_m=1.65))
    expected = [step.heel_strike_s for walk in walks for step in walk.steps]
    for host in hosts:
        host.drop(5)
    robot.start("graph", ON_THE_CABLE, lateral=str(clip), nodes="camera,pose", distributed=True, rate=0.0)
    other.start("graph", ON_THE_CABLE, nodes=ANALYSIS, distributed=True)
    result = outcome(other.start("client", ON_THE_CABLE))
    assert result["error"] == ""
    assert strikes(result["walk"]) == pytest.approx(expected, abs=0.01)
    assert robot.sent_bytes() < 3_000_000  # less than one of the clip's images


def test_a_partition_gives_no_verdict_and_the_next_walk_works(hosts, tmp_path):
    robot, other = hosts
    write_keypoint_file(tmp_path / "walk.npz", simulate(passes=12).keypoints(LATERAL))
    robot.start("graph", ON_THE_CABLE, lateral=str(tmp_path / "walk.npz"), nodes="camera", distributed=True, rate=3.0)
    other.start("graph", ON_THE_CABLE, nodes=ANALYSIS, distributed=True)
    client = other.start("client", ON_THE_CABLE)
    assert client.ask(target_steps=100).answer() == "begun"
    for host in hosts:
        host.drop(100)
    cut = client.answer()
    assert cut["walk"], cut["message"]
    assert (cut["error"], cut["walk"]["screening"]["label"]) == ("broken_walk", "inconclusive")
    for host in hosts:
        host.drop(0)
    healed = outcome(client, target_steps=8)
    assert healed["error"] == ""
    assert len(strikes(healed["walk"])) >= 8
