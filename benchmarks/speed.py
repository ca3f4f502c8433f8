"""Time `gait-pd analyze` beside myogait and stock ultralytics, and against its floor.

usage: python benchmarks/speed.py [--peers FOLDER] [--clip VIDEO] [--yolo-weights FOLDER]

The peers folder holds the virtual environments `myogait` and `ultralytics`; docs/performance.md says how to
make them. Each row is a whole process, start-up included. Run it on an otherwise idle machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from gait_pd import assets

JOBS = Path(__file__).with_name("speed_jobs.py")
ANALYZE = [Path(sys.executable).with_name("gait-pd"), "analyze", "--json", "--height=1.65"]


@dataclass
class Run:
    wall_s: float
    cpu_s: float
    peak_mb: float
    output: str


def timed(*command):
    """A child's peak memory starts from its parent's, so this process leaves all heavy work to jobs."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start_s = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s, process.returncode = time.perf_counter() - start_s, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()[-2000:]}")
        return Run(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def job(*arguments, python=sys.executable):
    return timed(python, JOBS, *arguments)


def row(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def table(*heads):
    print()
    row(*heads)
    print("|---" * len(heads) + "|")


def videos(clip, peers, yolo_weights):
    weights = assets.fetch(assets.YOLO_POSE, yolo_weights)
    runs = {}
    if peers:
        ultralytics = peers / "ultralytics/bin/python"
        runs["myogait"] = job("myogait", clip, python=peers / "myogait/bin/python")
        runs["stock ultralytics"] = job("ultralytics", clip, weights, python=ultralytics)
    table("Video", "Wall s", "CPU s", "Peak MB", *(f"Speed over {peer}" for peer in runs), "CPU over floor")
    for name, run in runs.items():
        row(name, run.wall_s, run.cpu_s, round(run.peak_mb), *[""] * (len(runs) + 1))
    for name, settings in {
        "`analyze`": [],
        "`analyze` in float32": ["reduced_precision=false"],
        "`analyze` with YOLO": ["backend=yolo", f"weights={weights.parent}"],
    }.items():
        floor = json.loads(job("floor", clip, *settings).output)  # which also fills the cache
        run = timed(*ANALYZE, clip, *(f"--set=pose.{setting}" for setting in settings))
        above = f"{run.cpu_s / (floor['decoder_s'] + floor['network_s']):.2f}"
        parts = f"decoder {floor['decoder_s']:.1f} s + network {floor['network_s']:.1f} s"
        speeds = (peer.wall_s / run.wall_s for peer in runs.values())
        row(name, run.wall_s, run.cpu_s, round(run.peak_mb), *speeds, f"{above} ({parts})")


def keypoint_files(folder):
    table("Keypoints", "Wall s", "CPU s", "Peak MB", "Times real time", "Steps")
    for name, length_s in {"A short walk": 8, "6 minutes": 360, "An hour": 3600}.items():
        job("walk", folder / "walk.npz", str(length_s))
        run = timed(*ANALYZE, folder / "walk.npz")
        steps = run.output.count('"heel_strike_s"')
        row(name, run.wall_s, run.cpu_s, round(run.peak_mb), round(length_s / run.wall_s), steps)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers", type=Path, help="without it, only gait-pd is timed")
    parser.add_argument("--clip", type=Path, help="default: the demo clip, repeated as 30 s of 1080p30 H.264")
    parser.add_argument("--yolo-weights", default="", help="a folder that holds yolo11n-pose.pt")
    args = parser.parse_args()
    videos(
        args.clip or assets.derived("demo-30s-1080p.mp4", lambda path: job("clip", path)), args.peers, args.yolo_weights
    )
    with tempfile.TemporaryDirectory() as folder:
        keypoint_files(Path(folder))


if __name__ == "__main__":
    main()
