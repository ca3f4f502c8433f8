"""Images cross to and from the real cv_bridge, which runs in a Python of its own."""

import json
import subprocess
import sys
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from gait_pd.items.frame import Frame, Silhouette
from gait_pd.items.keypoints import LATERAL
from gait_pd.sources.images import from_compressed, from_image, image_fields, mask_fields
from gait_pd.sources.video import Video

# Turns each request's Image into `wanted`, and gives the Image or CompressedImage that cv_bridge makes of that.
BRIDGE = """
import json, sys
from cv_bridge import CvBridge
from sensor_msgs.msg import Image

answers = []
for fields, wanted in json.load(sys.stdin):
    image, bridge = Image(**dict(fields, data=bytes(fields["data"]))), CvBridge()
    if wanted == "png":
        answer = bridge.cv2_to_compressed_imgmsg(bridge.imgmsg_to_cv2(image, "bgr8"), "png")
    else:
        answer = bridge.cv2_to_imgmsg(bridge.imgmsg_to_cv2(image, wanted), wanted)
    names = "width", "height", "encoding", "is_bigendian", "step", "format"
    answers.append(dict({n: getattr(answer, n, None) for n in names}, data=list(bytes(answer.data))))
json.dump(answers, sys.stdout)
"""
PICTURE = cv2.resize(np.random.default_rng(0).integers(40, 215, (3, 4, 3), np.uint8), (64, 48))


@pytest.fixture(scope="module")
def bridge():
    for python in (sys.executable, "/usr/bin/python3"):
        if not subprocess.run(["env", python, "-c", BRIDGE], input=b"[]", capture_output=True).returncode:
            break
    else:
        pytest.skip("needs cv_bridge, such as Debian's python3-cv-bridge")

    def convert(fields, *encodings):
        requests = json.dumps([({**fields, "data": list(fields["data"])}, wanted) for wanted in encodings])
        answers = json.loads(subprocess.check_output([python, "-c", BRIDGE], input=requests, text=True))
        header = SimpleNamespace(stamp=SimpleNamespace(sec=0, nanosec=0))
        return [SimpleNamespace(**{**answer, "data": bytes(answer["data"])}, header=header) for answer in answers]

    return convert


def test_each_side_reads_what_the_other_writes(bridge):
    ours = image_fields(Frame(0, LATERAL, 64, 48, "rgb8", PICTURE))
    *colour, grey, png = bridge(ours, "rgb8", "bgr8", "rgba8", "bgra8", "rgb16", "mono8", "png")
    for message in colour:
        assert (from_image(message, LATERAL).rgb() == PICTURE).all(), message.encoding
    assert (from_image(grey, LATERAL).rgb()[..., 0] == cv2.cvtColor(PICTURE, cv2.COLOR_RGB2GRAY)).mean() > 0.95
    assert (from_compressed(png, LATERAL).rgb() == PICTURE).all()


def test_cv_bridge_reads_the_camera_nodes_frames(bridge, tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("mpeg4", 30, width=64, height=48, pix_fmt="yuv420p")
        for picture in (*(av.VideoFrame.from_ndarray(PICTURE, "rgb24") for _ in range(3)), None):
            container.mux(stream.encode(picture))
    frame, *_ = Video(tmp_path / "a.mp4", LATERAL)
    (theirs,) = bridge(image_fields(frame), "rgb8")
    assert abs(np.frombuffer(theirs.data, np.uint8).reshape(48, 64, 3) - frame.rgb().astype(int)).max() <= 2


def test_cv_bridge_reads_a_silhouette(bridge):
    mask = (PICTURE[:32, :32, 0] > 128).astype(np.uint8) * 255
    assert bridge(mask_fields(Silhouette(0, LATERAL, mask)), "mono8")[0].data == mask.tobytes()
