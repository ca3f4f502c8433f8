import itertools
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest
from videos import numbered_images

from gait_pd.errors import InputError
from gait_pd.sources.live import LiveCamera, Stamps, is_live, probe

PERIOD_NS = 33_333_333
needs_gstreamer = pytest.mark.skipif(not shutil.which("gst-launch-1.0"), reason="needs GStreamer")


@pytest.fixture
def network_camera():
    """A motion JPEG camera on loopback, which drops each connection after eight frames and refuses the second."""
    connections = itertools.count()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if next(connections) == 1 or "refuse" in self.path:
                self.send_error(401)
                return
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            for image in numbered_images(8):
                jpeg = cv2.imencode(".jpg", image)[1].tobytes()
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                self.wfile.write(head + jpeg + b"\r\n")
                time.sleep(0.02)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_cameras_are_told_from_files():
    cameras = ["0", "/dev/video2", "/dev/v4l/by-id/usb-cam", "rtsp://camera/1", "v4l2src device=/dev/video0 ! jpegdec"]
    assert all(map(is_live, cameras))
    assert not any(map(is_live, ["walk.mp4", "my walk ! 2.mp4", "/data/0", "src/walk.mp4"]))


def test_a_lost_camera_is_reconnected_on_the_callers_clock(network_camera):
    camera = LiveCamera(f"http://{network_camera}/", "frontal", lambda: time.monotonic_ns() + 10**18)
    frames = []
    for frame in camera:
        frames.append(frame)
        if len(frames) == 12:
            camera.close()
    stamps_ns = np.array([frame.stamp_ns for frame in frames])
    assert len(frames) == 12 and (frames[0].width, frames[0].view) == (160, "frontal")
    assert stamps_ns[0] > 10**18 and (np.diff(stamps_ns) > 0).all() and np.diff(stamps_ns).max() > 0.9e9


def test_passwords_are_never_shown(network_camera):
    with pytest.raises(InputError) as error:
        probe(f"http://nurse:hunter2@{network_camera}/refuse?password=hunter2")
    assert network_camera in str(error.value) and "401" in str(error.value) and "hunter2" not in str(error.value)
    for source in ("rtsp://u:hun/ter2@camera/1", "rtsp://u:hun@ter2@camera", "rtsp://camera/user=u&pw=hun@ter2"):
        name = LiveCamera(source, "lateral", time.time_ns).name  # which does not connect
        assert "hun" not in name and "ter2" not in name


def test_a_missing_device_is_named():
    with pytest.raises(InputError, match="/dev/video9999: No such file"):
        probe("9999")


def test_stamps_keep_the_cameras_intervals_whatever_the_delays():
    stamps, rng = Stamps(), np.random.default_rng(0)
    own_ns = np.arange(600) * PERIOD_NS
    arrivals_ns = np.maximum(own_ns + rng.exponential(8e6, 600).astype(int), 15 * PERIOD_NS)  # a backlog at first
    given = [stamps(int(own), int(arrival) + 10**18) for own, arrival in zip(own_ns, arrivals_ns, strict=True)]
    assert given[:15] == [None] * 15
    assert np.abs(np.array(given[60:]) - own_ns[60:] - 10**18).max() < 3e6


def test_a_camera_that_falls_behind_is_dropped():
    stamps = Stamps()
    with pytest.raises(InputError, match="late"):
        for index in range(100):
            stamps(index * PERIOD_NS, 2 * index * PERIOD_NS)


@needs_gstreamer
def test_a_gstreamer_pipeline_gives_its_frames_at_its_rate():
    pipeline = "videotestsrc pattern=red ! video/x-raw,width=322,height=242,framerate=50/1 ! appsink drop=true"
    frames = list(itertools.islice(LiveCamera(pipeline, "lateral", time.time_ns), 15))
    assert frames[0].rgb()[240, 320] == pytest.approx([255, 0, 0], abs=5)
    assert np.median(np.diff([frame.stamp_ns for frame in frames])) == pytest.approx(20e6, abs=2e6)


@needs_gstreamer
def test_gstreamers_complaint_is_passed_on_without_secrets():
    with pytest.raises(InputError, match='no element "nonsense"'):
        probe("videotestsrc ! nonsense")
    with pytest.raises(InputError, match="could not set property") as error:
        probe("videotestsrc ! identity drop-probability=hunter2 ! filesink location=hunter2")
    assert "hunter2" not in str(error.value)


def test_without_gstreamer_a_pipeline_fails_at_once(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="install gstreamer"):
        LiveCamera("v4l2src ! jpegdec", "lateral", time.time_ns)
