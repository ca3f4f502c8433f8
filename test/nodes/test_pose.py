"""The pose and camera nodes, with a stand-in for the networks. test/cli/test_graph.py runs the real ones."""

import contextlib
import itertools
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest
from ros_graph import PATIENCE_S, graph, until

from gait_pd.items.frame import Frame, Silhouette
from gait_pd.items.keypoints import LATERAL, Keypoints
from gait_pd.nodes import topics
from gait_pd.nodes.camera import image_message
from gait_pd.nodes.convert import set_stamp, stamp_ns
from gait_pd.nodes.pose import PoseNode
from gait_pd.simulator import simulate
from gait_pd.sources.recording import read_recording

from rclpy.duration import Duration  # isort: skip
from rclpy.qos import qos_profile_sensor_data  # isort: skip
from sensor_msgs.msg import CompressedImage, Image  # isort: skip

PIXELS = np.full((48, 64, 3), 128, np.uint8)
JPEG = cv2.imencode(".jpg", PIXELS)[1].tobytes()
POSED = max(simulate(passes=1).keypoints(LATERAL), key=lambda frame: frame.state.sum())
STAMPS = itertools.count(10**9, 33_333_333)
ALL = "pose_lateral,recovery_lateral,steps,classifier,assessment"


class StandIn:
    device = "abacus"

    def __init__(self):
        self.silhouette, self.frames, self.free = False, 0, threading.Event()
        self.free.set()

    def push(self, frame):
        self.frames += 1
        self.free.wait(PATIENCE_S)
        mask = [Silhouette(frame.stamp_ns, frame.view, np.full((32, 32), 255, np.uint8))] * self.silhouette
        return [*mask, Keypoints(frame.stamp_ns, frame.view, 0, 1920, 1080, POSED.points, POSED.state)]

    def flush(self):
        return []


@pytest.fixture(autouse=True)
def stage(monkeypatch):
    stage = StandIn()
    monkeypatch.setattr(PoseNode, "make_stage", lambda node: stage)
    return stage


def raw():
    return image_message(Frame(next(STAMPS), LATERAL, 64, 48, "rgb8", PIXELS))


def compressed():
    return set_stamp(CompressedImage(format="jpeg", data=JPEG), next(STAMPS))


def show(publisher, heard, make=raw):
    """Publish images until one of them gives keypoints."""
    before = len(heard)
    until(lambda: publisher.publish(make()) or time.sleep(0.05) or len(heard) > before, "keypoints")


@pytest.mark.parametrize(
    ("name", "kind", "make", "qos"),
    [("image_raw", Image, raw, qos_profile_sensor_data), ("image_raw/compressed", CompressedImage, compressed, 5)],
    ids=["raw and best effort", "compressed and reliable"],
)
def test_a_drivers_topic_is_read_as_it_comes(name, kind, make, qos):
    with graph(nodes="pose,assessment", mode="continuous", lateral_topic=f"driver/{name}") as world:
        heard = world.listen(topics.KEYPOINTS, LATERAL)
        assert "nothing publishes" in world.health("pose_lateral")[0].message
        show(world.publisher(kind, f"driver/{name}", qos), heard, make)
        assert heard[-1].view == LATERAL and stamp_ns(heard[-1]) >= 10**9
        assert world.health("pose_lateral")[1]["device"] == "abacus"
        world.health("pose_lateral", lambda status, _: "world has sent nothing" in status.message)


def test_no_pose_work_is_done_while_idle(stage):
    with graph(nodes=ALL) as world:
        heard, camera = world.listen(topics.KEYPOINTS, LATERAL), world.publisher(Image, topics.IMAGE.of(LATERAL), 5)
        client = world.client()
        world.health("pose_lateral", lambda status, _: camera.publish(raw()) or status.message == "idle")
        assert (stage.frames, camera.get_subscription_count()) == (0, 0)
        run = client.start("resident")
        show(camera, heard)
        run.cancel()
        until(lambda: camera.get_subscription_count() == 0, "the pose node to unsubscribe")


def test_corrupt_images_and_a_slow_pose_node_are_survived_and_reported(stage):
    with graph(nodes="pose,assessment", mode="continuous") as world:
        heard, camera = world.listen(topics.KEYPOINTS, LATERAL), world.publisher(Image, topics.IMAGE.of(LATERAL))
        show(camera, heard)
        short, unknown = raw(), raw()
        short.data, unknown.encoding = short.data[:100], "32FC1"
        for image in (short, unknown):
            camera.publish(image)
        status, values = world.health("pose_lateral", lambda _, values: values["corrupt"] == "2")
        assert "32FC1" in status.message

        dropped, done = int(values["lateral/image_raw dropped"]), stage.frames
        stage.free.clear()
        camera.publish(raw())
        until(lambda: stage.frames > done)
        burst = [raw() for _ in range(50)]
        for image in burst:
            camera.publish(image)
        until(lambda: camera.wait_for_all_acked(Duration(seconds=0)))
        stage.free.set()
        until(lambda: stamp_ns(heard[-1]) == stamp_ns(burst[-1]), "the newest frame")
        assert stage.frames - done == 1 + topics.IMAGE.depth
        expected = str(dropped + 50 - topics.IMAGE.depth)
        status, _ = world.health("pose_lateral", lambda _, values: values["lateral/image_raw dropped"] == expected)
        assert "too slow" in status.message


def test_a_failing_stage_is_replaced_and_breaks_its_stream(stage, monkeypatch):
    with graph(nodes="pose,assessment", mode="continuous") as world:
        heard, camera = world.listen(topics.KEYPOINTS, LATERAL), world.publisher(Image, topics.IMAGE.of(LATERAL))
        with monkeypatch.context() as patch:
            patch.setattr(stage, "push", lambda frame: 1 / 0)
            show(camera, heard)
        assert heard[0].flow.end and "division by zero" in heard[0].flow.fault
        until(lambda: camera.publish(raw()) or not heard[-1].flow.end, "keypoints again")


def test_the_viewer_gives_markers_and_an_overlay_and_pose_a_silhouette_on_demand(stage):
    with graph(nodes="pose,assessment", mode="continuous", overlay=True) as world:
        camera = world.publisher(Image, topics.IMAGE.of(LATERAL))
        show(camera, markers := world.listen(topics.MARKERS))
        assert len(markers[0].markers[0].points) == len(markers[0].markers[0].colors) > 20 and not stage.silhouette
        for topic, encoding in ((topics.OVERLAY, "rgb8"), (topics.SILHOUETTE, "mono8")):
            show(camera, heard := world.listen(topic, LATERAL))
            assert heard[0].encoding == encoding


def test_images_are_recorded_when_asked_for_and_the_bag_can_be_read(tmp_path):
    with graph(nodes="pose,assessment", mode="continuous", record=str(tmp_path / "bag"), record_images=True) as world:
        camera = world.publisher(Image, topics.IMAGE.of(LATERAL))
        world.wait_for_reader(topics.IMAGE.of(LATERAL), "recorder")
        show(camera, world.listen(topics.KEYPOINTS, LATERAL))
        world.health("recorder", lambda _, values: camera.publish(raw()) or int(values["written"]) > 4)
    frame = next(iter(read_recording(tmp_path / "bag", topic=f"/{world.namespace}/lateral/image_raw")))
    assert np.array_equal(frame.rgb(), PIXELS)
    assert (tmp_path / "bag").stat().st_mode & 0o077 == 0


@pytest.fixture
def webcam():
    """An MJPEG camera on loopback, which gives pictures while `plugged` is set."""
    plugged = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if plugged.is_set() else 503)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(JPEG), JPEG)
            with contextlib.suppress(OSError):
                while plugged.is_set():
                    self.wfile.write(part)
                    time.sleep(0.03)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        plugged.set()
        yield f"http://127.0.0.1:{server.server_port}/video", plugged
        plugged.clear()
        server.shutdown()


def test_a_camera_unplugged_is_named_and_picked_up_again(webcam):
    address, plugged = webcam
    with graph(nodes="camera,pose,assessment", mode="continuous", lateral=address) as world:
        heard = world.listen(topics.KEYPOINTS, LATERAL)
        until(lambda: heard)
        plugged.clear()
        status, _ = world.health("camera", lambda status, _: status.level == status.ERROR)
        assert "lateral: http://127.0.0.1" in status.message
        back_ns = time.time_ns()
        plugged.set()
        until(lambda: stamp_ns(heard[-1]) > back_ns, "keypoints again")
        assert float(world.health("pose_lateral")[1]["latency_p95_ms"]) > 0
