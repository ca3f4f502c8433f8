"""The nodes as separate processes, against `analyze`."""

import json
import signal
import subprocess
import sys

import psutil
import pytest
from ros_graph import PATIENCE_S, World, empty_room, new_namespace, until
from rosbags.highlevel import AnyReader
from simulated_tug import simulate_tug

from gait_pd import assets
from gait_pd.cli.main import main
from gait_pd.errors import InputError
from gait_pd.items.keypoints import LATERAL, VIEWS
from gait_pd.nodes import topics
from gait_pd.nodes.base import message_type
from gait_pd.simulator import HEALTHY, simulate
from gait_pd.sources.camera_file import write_camera_file
from gait_pd.sources.keypoint_file import write_keypoint_file


def result(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def world():
    world = World(new_namespace())
    yield world
    world.close()


def test_the_demo_clip_shows_on_every_topic_and_gives_the_result_of_analyze(world, capsys, tmp_path):
    try:
        options = assets.demo_clip(), "--height", 1.65, "--set", "pose.silhouette=true"
    except InputError as error:
        pytest.skip(str(error))
    expected = result(capsys, "analyze", *options)
    watched = topics.KEYPOINTS, topics.SILHOUETTE, topics.RECOVERED, topics.STEPS, topics.CLASSIFICATION
    heard = {topic: world.listen(topic, LATERAL) for topic in watched}
    images = []
    world.node.create_subscription(
        message_type(topics.IMAGE), topics.IMAGE.of(LATERAL), lambda data: images.append(len(data)), 1, raw=True
    )
    assert result(capsys, "graph", *options, "--namespace", world.namespace, "--record", tmp_path / "bag") == expected
    assert len(expected["steps"]) >= 4
    until(lambda: all(heard.values()) and images and world.heard["assessment"] and world.heard["/diagnostics"])
    raw, recovered = (
        [m.header.stamp for m in heard[t] if not m.flow.end] for t in (topics.KEYPOINTS, topics.RECOVERED)
    )
    assert raw == recovered

    with AnyReader([tmp_path / "bag"]) as bag:
        assert {"Keypoints", "Step", "Assessment"} <= {c.msgtype.rpartition("/")[2] for c in bag.connections}
        assert not any("Image" in connection.msgtype for connection in bag.connections)
        (*_, (connection, _, data)) = bag.messages([c for c in bag.connections if c.msgtype.endswith("Assessment")])
        assert bag.deserialize(data, connection.msgtype).status
    replayed = result(capsys, "analyze", tmp_path / "bag")  # with the height that it recorded
    assert (replayed["steps"], replayed["screening"]) == (expected["steps"], expected["screening"])


def test_two_calibrated_views_give_the_result_of_analyze_and_its_files(capsys, tmp_path):
    simulation = simulate(passes=4)
    for view in VIEWS:
        write_keypoint_file(tmp_path / f"{view}.npz", list(simulation.keypoints(view)))
        write_camera_file(tmp_path / f"{view}.yaml", simulation.cameras[view])
    options = [tmp_path / "lateral.npz", "--frontal", tmp_path / "frontal.npz"]
    options += [word for view in VIEWS for word in (f"--{view}-camera", tmp_path / f"{view}.yaml")]
    expected = result(capsys, "analyze", *options)
    assert expected["measures"]["step_width_m"]["value"]
    assert result(capsys, "graph", *options, "--out", tmp_path / "out") == expected
    assert list((tmp_path / "out").glob("*.png"))


def test_one_process_publishes_episodes_and_the_rate_changes_nothing(world, capsys, tmp_path):
    write_keypoint_file(tmp_path / "tug.npz", list(simulate_tug(HEALTHY)[0].keypoints(LATERAL)))
    episodes = world.listen(topics.EPISODES)
    options = "--one-process", "--rate", 8, "--namespace", world.namespace
    assert result(capsys, "graph", tmp_path / "tug.npz", *options) == result(capsys, "analyze", tmp_path / "tug.npz")
    until(lambda: {"sit_to_stand", "stand_to_sit"} <= {episode.kind for episode in episodes})


def test_a_recording_in_which_nobody_walks_is_a_result(capsys, tmp_path):
    write_keypoint_file(tmp_path / "empty.npz", empty_room(next(simulate().keypoints(LATERAL)), 2))
    assert result(capsys, "graph", tmp_path / "empty.npz", "--one-process")["status"] == "nobody"


def test_a_nodes_refusal_is_one_line_and_exit_2(capsys, tmp_path):
    write_keypoint_file(tmp_path / "walk.npz", list(simulate(passes=1).keypoints(LATERAL)))
    assert main(["graph", str(tmp_path / "walk.npz"), "--one-process", "--set", "classifier.models=absent"]) == 2
    error = capsys.readouterr().err
    assert error.count("\n") == 1 and "absent" in error


@pytest.mark.parametrize(("victim", "sent", "code"), [(0, signal.SIGINT, 130), (0, signal.SIGKILL, -9), (1, 9, 1)])
def test_no_process_is_left_behind(world, tmp_path, victim, sent, code):
    write_keypoint_file(tmp_path / "walk.npz", list(simulate(passes=20).keypoints(LATERAL)))
    words = "graph", tmp_path / "walk.npz", "--rate", "0.1", "--one-process", "--namespace", world.namespace
    with subprocess.Popen(
        [sys.executable, "-m", "gait_pd.cli", *words],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as command:
        try:
            until(lambda: world.session_active)
            family = [psutil.Process(command.pid), *psutil.Process(command.pid).children()]
            family[victim].send_signal(sent)
            assert b"Traceback" not in command.communicate(timeout=PATIENCE_S)[1]
        finally:
            command.kill()
    assert command.returncode == code
    until(lambda: not family[1].is_running() or family[1].status() == psutil.STATUS_ZOMBIE, "the nodes to end")
