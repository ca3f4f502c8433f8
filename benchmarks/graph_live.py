"""The live graph with two 1080p30 cameras, and the same graph idle.

    python benchmarks/graph_live.py [--seconds 40] [--source topics|mjpeg] [--one-process]

Both cameras show the demo clip, scaled to 1080p, and then an empty picture for two seconds, over and over.
With `topics` this process is their driver, and publishes raw images. With `mjpeg` it serves JPEGs on loopback,
which the camera node decodes as it would a USB camera's. Either way it shares the cores with the graph.
"""

import secrets
import struct
import threading
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import cv2
import numpy as np
import psutil
from rclpy.node import Node
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image

from gait_pd import assets, msg
from gait_pd.items.frame import Frame
from gait_pd.items.keypoints import LATERAL, VIEWS
from gait_pd.nodes import topics
from gait_pd.nodes.camera import image_message
from gait_pd.nodes.convert import stamp_ns
from gait_pd.nodes.graph import GraphSettings, plan
from gait_pd.nodes.host import Host
from gait_pd.nodes.processes import Running, running
from gait_pd.sources.video import Video

SIZE, FPS = (1920, 1080), 30


def pictures(encode: Callable[[np.ndarray], bytes]) -> list[bytes]:
    clip = [encode(cv2.resize(frame.rgb(), SIZE)) for frame in Video(assets.demo_clip())]
    return clip + [encode(np.full((*SIZE[::-1], 3), 110, np.uint8))] * (2 * FPS)


def as_image(rgb: np.ndarray) -> bytes:
    packed = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_UYVY)
    return serialize_message(image_message(Frame(0, LATERAL, *SIZE, "yuv422", packed)))


def as_jpeg(rgb: np.ndarray) -> bytes:
    data = cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
    return b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(data), data)


def film(frames: list[bytes], send: Callable[[bytes], object], stop: threading.Event, phase: float) -> None:
    """Like a camera, it skips the frames for which it comes too late."""
    while not stop.is_set():
        index = int(time.time() * FPS - phase) + 1
        time.sleep(max((index + phase) / FPS - time.time(), 0))
        send(frames[index % len(frames)])


@contextmanager
def cameras(source: str, node: Node) -> Iterator[dict[str, str]]:
    """Start both, half a frame apart, and give the launch arguments that name them."""
    stop, phases = threading.Event(), {view: index / 2 for index, view in enumerate(VIEWS)}
    frames = pictures(as_image if source == "topics" else as_jpeg)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")
            with suppress(OSError):
                film(frames, self.wfile.write, stop, phases[self.path[1:]])

    def drive(view: str) -> None:
        publisher = node.create_publisher(Image, f"driver/{view}/image_raw", 4)

        def send(data: bytes) -> None:
            if publisher.get_subscription_count():  # the stamp follows the four bytes that name the encoding
                publisher.publish(data[:4] + struct.pack("<iI", *divmod(time.time_ns(), 10**9)) + memoryview(data)[12:])

        film(frames, send, stop, phases[view])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if source == "topics":
            threads = [threading.Thread(target=drive, args=(view,)) for view in VIEWS]
            arguments = {f"{view}_topic": f"driver/{view}/image_raw" for view in VIEWS}
        else:
            threads = [threading.Thread(target=server.serve_forever)]
            arguments = {view: f"http://127.0.0.1:{server.server_port}/{view}" for view in VIEWS}
        for thread in threads:
            thread.start()
        try:
            yield arguments
        finally:
            stop.set()
            if source != "topics":
                server.shutdown()
            for thread in threads:
                thread.join()


def load(graph: Running, seconds: float) -> dict[str, tuple[float, float]]:
    """Each process's share of a core over the next `seconds`, in percent, and its resident megabytes."""
    processes = {name: psutil.Process(child.pid) for name, child in graph.children.items()}
    processes["(this benchmark)"] = psutil.Process()
    for process in processes.values():
        process.cpu_percent()
    time.sleep(seconds)
    assert graph.check()
    return {name: (process.cpu_percent(), process.memory_info().rss / 1e6) for name, process in processes.items()}


def print_load(loads: dict[str, tuple[float, float]]) -> None:
    for name, (percent, megabytes) in loads.items():
        print(f"  {name:18} {percent:5.1f}% of a core {megabytes:6.0f} MB")


def wait_for(condition: Callable[[], object], graph: Running) -> None:
    while not condition():
        assert graph.check()
        time.sleep(0.1)


def live(settings: GraphSettings, source: str, seconds: float, host: Host, node: Node) -> None:
    heard: dict[str, list[tuple[int, Any]]] = {name: [] for name in (*VIEWS, "assessment")}
    for name, arrivals in heard.items():
        kind, topic = (msg.Keypoints, topics.KEYPOINTS.of(name)) if name in VIEWS else (msg.Assessment, name)
        node.create_subscription(kind, topic, lambda message, to=arrivals: to.append((time.time_ns(), message)), 512)
    host.spin()
    with ExitStack() as stack:
        settings = replace(settings, mode="continuous", **stack.enter_context(cameras(source, node)))
        graph = stack.enter_context(running(plan(settings)))
        wait_for(lambda: all(len(heard[view]) > 2 * FPS for view in VIEWS), graph)
        start_ns = time.time_ns()
        loads = load(graph, seconds)
        end_ns = time.time_ns()
        time.sleep(1)
    print(f"Two {SIZE[0]}x{SIZE[1]} cameras at {FPS} fps from {source}, for {seconds:g} s")
    for view in VIEWS:
        delays_ms = [(at - stamp_ns(m)) / 1e6 for at, m in heard[view] if start_ns <= stamp_ns(m) < end_ns]
        used = min(len(delays_ms) / ((end_ns - start_ns) / 1e9 * FPS), 1)
        median, p95 = np.percentile(delays_ms, [50, 95])
        print(f"  {view}: {used:.1%} of frames used; image to keypoints {median:.0f} ms, 95th percentile {p95:.0f} ms")
    for at_ns, walk in heard["assessment"]:
        seen = [stamp_ns(m) for _, m in heard[LATERAL] if m.track_id == walk.track_id and stamp_ns(m) <= stamp_ns(walk)]
        if max(seen) > start_ns + 8 * 10**9:
            print(f"  a walk of {len(walk.steps)} steps: result {(at_ns - max(seen)) / 1e9:.2f} s after its last frame")
    print_load(loads)


def idle(settings: GraphSettings, node: Node) -> None:
    for one_process in (True, False):
        idling = replace(settings, one_process=one_process, lateral_topic="a/image_raw", frontal_topic="b/image_raw")
        with running(plan(idling)) as graph:
            wait_for(lambda: node.count_publishers(node.resolve_topic_name(topics.ASSESSMENT.name)), graph)
            time.sleep(10)
            loads = load(graph, 15)
        del loads["(this benchmark)"]
        percent, megabytes = np.sum(list(loads.values()), axis=0)
        layout = "one process" if one_process else "a process for each node"
        print(f"Idle with two views, {layout}: {percent:.1f}% of a core, {megabytes:.0f} MB")


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=40, help="how long to measure live; 0 for idle alone")
    parser.add_argument("--source", choices=("topics", "mjpeg"), default="topics")
    parser.add_argument("--one-process", action="store_true")
    parser.add_argument("--no-idle", action="store_true")
    args = parser.parse_args()
    namespace = f"benchmark_{secrets.token_hex(4)}"
    settings = GraphSettings(namespace=namespace, one_process=args.one_process, log_level="error")
    with Host([], publishes_images=True) as host:
        node = host.add(lambda context: Node("benchmark", namespace=namespace, context=context))
        if args.seconds:
            live(settings, args.source, args.seconds, host, node)
        if not args.no_idle:
            idle(settings, node)


if __name__ == "__main__":
    main()
