import re
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from rosbags.rosbag2 import StoragePlugin, Writer

from gait_pd.errors import InputError
from gait_pd.items.camera import Odometry
from gait_pd.items.frame import Frame
from gait_pd.items.keypoints import FRONTAL, LATERAL, NOBODY
from gait_pd.simulator import simulate
from gait_pd.sources.bags import DEFINITIONS, typestore
from gait_pd.sources.recording import Inputs, read_inputs, read_recording

TYPES = typestore().types
WALK = simulate(passes=1)
START_NS = 1_800_000_000_123_456_789


def header(stamp_ns):
    return TYPES["std_msgs/msg/Header"](TYPES["builtin_interfaces/msg/Time"](*divmod(stamp_ns, 10**9)), "")


def keypoints(view, end=False):
    flow = TYPES["gait_pd/msg/Flow"](0, 0, end, "")
    return [
        TYPES["gait_pd/msg/Keypoints"](
            header(k.stamp_ns), view, k.track_id, 1920, 1080, k.points.ravel(), k.state, flow
        )
        for k in WALK.keypoints(view, start_ns=START_NS)
    ]


def image(frame, size=32 * 16 * 3):
    data = np.full(size, frame, np.uint8)
    return TYPES["sensor_msgs/msg/Image"](header(START_NS + frame * 10**8), 16, 32, "rgb8", 0, 32 * 3, data)


def write_bag(path, topics, storage=StoragePlugin.MCAP):
    with Writer(path, version=9, storage_plugin=storage) as writer:
        for topic, messages in topics.items():
            kind = messages[0].__msgtype__
            connection = writer.add_connection(topic, kind, typestore=typestore())
            for number, message in enumerate(messages):
                writer.write(connection, START_NS + number * 10**7, typestore().serialize_cdr(message, kind))
    return path


@pytest.mark.parametrize("storage", [StoragePlugin.MCAP, StoragePlugin.SQLITE3])
def test_replays_both_views_of_our_own_recording(tmp_path, storage):
    topics = {f"/gait_pd/{view}/keypoints": keypoints(view) for view in (LATERAL, FRONTAL)}
    topics |= {"/gait_pd/lateral/keypoints_recovered": keypoints(LATERAL)[:3], "/gait_pd/lateral/image_raw": [image(0)]}
    items = list(read_inputs(Inputs(write_bag(tmp_path / "bag", topics, storage))))
    for view in (LATERAL, FRONTAL):
        read = [item for item in items if item.view == view]
        for ours, true in zip(read, WALK.keypoints(view, start_ns=START_NS), strict=True):
            assert ours.stamp_ns == true.stamp_ns
            assert_array_equal(ours.points, true.points)


def test_reads_a_bag_without_definitions_by_its_file(tmp_path):
    (file,) = write_bag(tmp_path / "bag", {"/points": keypoints(LATERAL)}, StoragePlugin.SQLITE3).glob("*.db3")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("DELETE FROM message_definitions")
        database.execute("UPDATE schema SET schema_version = 3")
    assert len(list(read_recording(file))) == len(WALK.time_s)


def test_definitions_are_those_in_msg():
    for name, text in DEFINITIONS.items():
        source = (Path(__file__).parents[2] / "msg" / f"{name.rpartition('/')[2]}.msg").read_text()
        fields = [line.split() for line in re.sub("#.*", "", source).splitlines() if line.strip() and "=" not in line]
        assert [line.removeprefix("gait_pd/").split() for line in text.splitlines()] == fields


def test_people_in_two_streams_stay_apart(tmp_path):
    messages = [*keypoints(LATERAL), keypoints(LATERAL, end=True)[0], *keypoints(LATERAL)]
    frames = list(read_recording(write_bag(tmp_path / "bag", {"/keypoints": messages})))
    assert len(frames) == len(messages) - 1
    assert len({frame.track_id for frame in frames} - {NOBODY}) == 2


def test_images_with_odometry_and_a_corrupt_one(tmp_path):
    def make(name, *values):
        return TYPES[f"geometry_msgs/msg/{name}"](*values)

    pose = make("Pose", make("Point", 1.0, 2.0, 0.0), make("Quaternion", 0.0, 0.0, np.sin(0.25), np.cos(0.25)))
    twist = make("Twist", make("Vector3", 0.0, 0.0, 0.0), make("Vector3", 0.0, 0.0, 0.0))
    parts = make("PoseWithCovariance", pose, np.zeros(36)), make("TwistWithCovariance", twist, np.zeros(36))
    odometry = TYPES["nav_msgs/msg/Odometry"](header(START_NS), "base_link", *parts)
    topics = {"/cam/color": [image(0), image(1, size=5), image(2)], "/cam/depth": [image(0)], "/odom": [odometry]}
    recording = read_recording(write_bag(tmp_path / "bag", topics))
    items = list(recording)
    assert [item.rgb()[0, 0, 0] for item in items if isinstance(item, Frame)] == [0, 2]
    assert [(item.x_m, item.yaw_rad) for item in items if isinstance(item, Odometry)] == [(1, pytest.approx(0.5))]
    assert "1 messages" in recording.notes[0]


def test_asks_which_of_several_cameras(tmp_path):
    bag = write_bag(tmp_path / "bag", {"/a/image": [image(1)], "/b/image": [image(2)]})
    with pytest.raises(InputError, match="--topic: /a/image, /b/image"):
        read_recording(bag)
    with pytest.raises(InputError, match="topics that have: /a/image"):
        read_recording(bag, topic="/c/image")
    assert [frame.rgb()[0, 0, 0] for frame in read_recording(bag, topic="b/image")] == [2]


@pytest.mark.parametrize("name", ["a.mcap", "a.db3"])
def test_refuses_what_is_no_bag(tmp_path, name):
    (tmp_path / name).write_bytes(b"hello" * 100)
    with pytest.raises(InputError, match="not a readable bag"):
        read_recording(tmp_path / name)
