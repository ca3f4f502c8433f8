"""The graph on keypoints: how fast it plays a bag, and whether memory stays flat over a long day.

    python benchmarks/graph_keypoints.py bag [--minutes 10]
    python benchmarks/graph_keypoints.py soak [--hours 8]

Simulated people walk back and forth one after another, at 30 fps, with the default models running.
"""

import json
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import StoragePlugin, Writer

from gait_pd.items.keypoints import LATERAL, NOBODY, Keypoints
from gait_pd.nodes.convert import to_message
from gait_pd.nodes.graph import GraphSettings
from gait_pd.nodes.replay import replay
from gait_pd.simulator import HEALTHY, PARKINSONIAN, simulate
from gait_pd.sources.bags import KEYPOINTS, typestore
from gait_pd.sources.recording import Recording

FPS = 30


def passers_by(seconds: float) -> Iterator[Keypoints]:
    walks = [list(simulate(walker, passes=6).keypoints(LATERAL)) for walker in (HEALTHY, PARKINSONIAN)]
    frames = ((person, frame) for person, walk in enumerate(cycle(walks)) for frame in walk)
    for index, (person, frame) in enumerate(islice(frames, round(seconds * FPS))):
        yield replace(frame, stamp_ns=index * 10**9 // FPS, track_id=NOBODY if frame.track_id == NOBODY else person)


def bag(minutes: float) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "bag")
        with Writer(path, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
            connection = writer.add_connection("/gait_pd/lateral/keypoints", KEYPOINTS, typestore=typestore())
            for frame in passers_by(minutes * 60):
                writer.write(connection, frame.stamp_ns, serialize_message(to_message(frame)))
        start_s = time.monotonic()
        command = [sys.executable, "-m", "gait_pd.cli", "graph", str(path), "--height", "1.7", "--json"]
        result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        wall_s, used = time.monotonic() - start_s, psutil.Process().cpu_times()
    walks = [result, *result["other_walks"]]
    dropped = sum(walk["quality"]["frames_dropped"] for walk in walks)
    print(f"{minutes:g} min of keypoints in {wall_s:.1f} s with start-up: {minutes * 60 / wall_s:.0f}x real time")
    print(f"{used.children_user + used.children_system:.1f} s of CPU; {len(walks)} walks; {dropped} frames dropped")


def soak(hours: float) -> None:
    def sampled() -> Iterator[Keypoints]:
        every = round(hours * 3600 * FPS / 8)
        for index, frame in enumerate(passers_by(hours * 3600), 1):
            yield frame
            if index % every == 0:
                nodes = psutil.Process().children()
                sizes = ", ".join(f"{node.cmdline()[3]} {node.memory_info().rss / 1e6:.1f}" for node in nodes)
                print(f"after {index / FPS / 3600:.2f} h, resident MB: {sizes}", flush=True)

    start_s = time.monotonic()
    walks = replay(Recording(sampled, hours * 3600, (LATERAL,)), GraphSettings(namespace="", rate=0.0), {})
    frames, speed = sum(walk.quality.frames for walk in walks), hours * 3600 / (time.monotonic() - start_s)
    print(f"{len(walks)} walks; {frames} of {round(hours * 3600 * FPS)} frames assessed; {speed:.0f}x real time")


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=("bag", "soak"))
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--hours", type=float, default=8)
    args = parser.parse_args()
    bag(args.minutes) if args.what == "bag" else soak(args.hours)


if __name__ == "__main__":
    main()
