"""Swapped legs before and after repair: on real walks, and on simulated ones whose true sides are known.

usage: python benchmarks/swaps.py DATA
"""

import csv
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path
from time import process_time

import numpy as np

from gait_pd.items.keypoints import LATERAL, Clip, Keypoints
from gait_pd.recovery.geometry import as_complex, pairs, pelvis, stature_px
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.recovery.stage import RecoveryStage
from gait_pd.simulator import HEALTHY, SHUFFLING, simulate
from gait_pd.skeleton import COCO, JOINTS, MIRROR, pair
from gait_pd.sources.recording import read_recording

STAGE = RecoveryStage(RecoverySettings())
LEGS = pairs("knee", "ankle", "heel", "toe")


def repaired(frames: list[Keypoints]) -> list[Keypoints]:
    return [out for frame in frames for out in STAGE.push(frame)] + STAGE.flush()


def lead(frames: list[Keypoints]) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's time, and how many statures the left ankle is to the right of the right one."""
    clip = Clip.of(frames, 0)
    xy = as_complex(clip.points)
    left, right = xy[:, pair("ankle")].real.T
    return clip.time_s, (left - right) / stature_px(clip.time_s, xy)


def jumps(time_s: np.ndarray, spread: np.ndarray) -> int:
    """How often the feet change places from well apart, at over 4 statures a second."""
    apart = np.abs(spread) > 0.07
    change = np.diff(spread[apart])
    return int(np.sum((np.diff(spread[apart] > 0)) & (np.abs(change) > 4 * np.diff(time_s[apart]))))


def real(folder: Path) -> None:
    strikes, counts, cpu_s, duration_s = defaultdict(list), np.zeros((2, 2), int), 0.0, 0.0
    for row in csv.DictReader((folder / "events.csv").read_text().splitlines()):
        if row["event"] == "heel_strike":
            strikes[row["lateral"]].append((float(row["time_s"]), 1 if row["side"] == "left" else -1))
    for path in sorted(folder.glob("*.npz")):
        raw = [item for item in read_recording(path) if isinstance(item, Keypoints)]
        started = process_time()
        fixed = repaired(raw)
        cpu_s, duration_s = cpu_s + process_time() - started, duration_s + raw[-1].stamp_ns / 1e9
        clip = Clip.of(fixed, 0)
        path_px = pelvis(clip.time_s, as_complex(clip.points))[:, 0].real
        for count, frames in zip(counts, (raw, fixed), strict=True):
            time_s, spread = lead(frames)
            count[0] += jumps(time_s, spread)
            for at_s, side in strikes[path.name]:
                direction = np.diff(np.interp([at_s - 1, at_s + 1], time_s, path_px))[0]
                count[1] += side * direction * spread[np.abs(time_s - at_s).argmin()] < 0
    print(f"Feet jump past each other: {counts[0, 0]} times before, {counts[1, 0]} after")
    print(f"The striking foot is behind: {counts[0, 1]} before, {counts[1, 1]} after", end=", ")
    print(f"of {sum(map(len, strikes.values()))} labelled heel strikes")
    print(f"CPU: {1e3 * cpu_s / duration_s:.2f} ms for each second of recording")


def simulated() -> None:
    """Bursts of up to 0.2 s begin 0.6 times a second, and 3% of the frames are dropped."""
    rng = np.random.default_rng(0)
    for name, walker in {"healthy": HEALTHY, "shuffling": SHUFFLING}.items():
        counts = np.zeros(4, int)
        for fps, joints in product((15, 30, 60), (JOINTS, COCO)):
            walk = simulate(walker, passes=4, fps=fps, turns_in_sight=True, stand_s=1)
            true = [frame for frame in walk.keypoints(LATERAL, noise=0.005, joints=joints) if rng.random() > 0.03]
            swapped = [replace(frame, points=frame.points.copy()) for frame in true]
            for start in np.flatnonzero(rng.random(len(true)) < 0.6 / fps):
                for row in range(start, min(len(true), start + rng.integers(1, fps // 5 + 1))):
                    swapped[row].points[LEGS] = true[row].points[MIRROR][LEGS]
            outcomes = swapped, repaired(swapped), repaired(true)
            counts += [len(true), *(np.sum(np.abs(lead(frames)[1] - lead(true)[1]) > 0.04) for frames in outcomes)]
        print("Simulated, {}: of {} frames, {} wrong before, {} after; {} harmed without swaps".format(name, *counts))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    real(parser.parse_args().data / "koa_pd_nm")
    simulated()
