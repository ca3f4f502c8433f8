"""The episode finder against REMAP's raters and in straight walks, and Timed Up and Go against motion capture.

python benchmarks/episodes.py DATA
"""

import argparse
from collections.abc import Iterable
from itertools import product
from pathlib import Path

import numpy as np
from motion_capture import read_amc
from scipy.spatial.transform import Rotation

from gait_pd.items.person import Person
from gait_pd.items.walk import Episode, Segment
from gait_pd.pipeline import Config, Item, assessments, segments
from gait_pd.simulator import Simulation, tripod
from gait_pd.skeleton import COCO, JOINTS, pair
from gait_pd.sources.cohort import read_cohort
from gait_pd.sources.recording import read_recording
from gait_pd.steps.episodes.finder import TURN
from gait_pd.training.cohort import Recording
from gait_pd.training.episodes import only_episode

_MOCAP_FPS = 120


def against_raters(cohort: Path) -> None:
    """Every other person, by number, set the finder's thresholds; the rest are the test."""
    entries = read_cohort(cohort)
    unseen = sorted({entry.subject for entry in entries})[1::2]
    rows = []
    for entry in entries:
        kind, row = entry.row.text("activity"), entry.row
        _, found = only_episode(Recording(entry, Config(), Path()).clip(), kind)
        rated = map(row.number, ("duration_s", "final_attempt_s", "turn_angle_deg"))
        rows.append((entry.subject in unseen, kind == TURN, found.end_s - found.start_s if found else np.nan, *rated))
    test, turn, ours, whole, final, angle = np.array(rows).T
    test, turn = test > 0, turn > 0
    lift = ours - np.nanmedian((ours - final)[~test & ~turn])
    print("| Episodes | Found | Mean error, s | Bias, s | 95% within, s | Always the median, s |\n" + "|---" * 6 + "|")
    for name, kept, estimate, rated_s in (
        ("Turns", turn, ours, whole),
        ("Turns of 135 degrees or more", turn & (angle >= 135), ours, whole),
        ("Sit-to-stands, whole", ~turn, ours, whole),
        ("Sit-to-stands, final attempt", ~turn, lift, final),
    ):
        found = kept & test & np.isfinite(estimate)
        error = (estimate - rated_s)[found]
        guess = np.abs(rated_s[found] - np.median(rated_s[kept & ~test])).mean()
        figures = np.abs(error).mean(), error.mean(), np.percentile(np.abs(error), 95), guess
        print(f"| {name} | {found.sum()} of {(kept & test).sum()} |", *(f"{figure:.2f} |" for figure in figures))


def episodes_of(items: Iterable[Item]) -> list[Episode]:
    found = segments(items, Config(), Person())
    return [episode for segment in found if isinstance(segment, Segment) for episode in segment.episodes]


def in_walks(paths: list[Path]) -> None:
    print(f"\nEpisodes in {len(paths)} walks:")
    for path in paths:
        for episode in episodes_of(read_recording(path)):
            print(f"  {path.parent.name}/{path.name}: {episode.kind}, {episode.start_s:.1f} to {episode.end_s:.1f} s")


def _heading(points: np.ndarray) -> np.ndarray:
    across = np.diff(points[:, pair("hip")], axis=1)[:, 0]
    return np.unwrap(np.arctan2(across[:, 1], across[:, 0]))


def _joined(first: np.ndarray, second: np.ndarray, overlap: int = 40) -> np.ndarray:
    """`second` moved and turned to take over from `first`, with a cross-fade."""
    shape = second.shape
    turn = Rotation.from_euler("z", _heading(first)[-overlap] - _heading(second)[0])
    second = turn.apply(second.reshape(-1, 3)).reshape(shape)
    second += (first[-overlap] - second[0])[pair("hip")].mean(axis=0) * (1, 1, 0)
    fade = np.linspace(0, 1, overlap)[:, None, None]
    return np.concatenate([first[:-overlap], first[-overlap:] * (1 - fade) + second[:overlap] * fade, second[overlap:]])


def captured_tug(folder: Path) -> tuple[np.ndarray, dict[str, float]]:
    """One person's rise and sit around another's walk with a turn, and the times that their 3D motion gives.

    The test starts when the shoulders pass 0.1 m/s, and ends when the hips are within 2 cm of the seat.
    """
    chair, walk = (read_amc(folder / name)[1] for name in ("14_32.amc", "29_01.amc"))
    rise, sit = chair[round(3.5 * _MOCAP_FPS) : round(7.0 * _MOCAP_FPS)], chair[: 4 * _MOCAP_FPS]
    points = _joined(_joined(rise, walk[: 10 * _MOCAP_FPS]), sit)
    speed = np.linalg.norm(points[12:] - points[:-12], axis=-1)[:, pair("shoulder")].mean(axis=1) * _MOCAP_FPS / 12
    hips = points[:, pair("hip"), 2].mean(axis=1)
    start = np.flatnonzero(speed[: (hips > 0.55).argmax()] < 0.1)[-1] + 6
    end = np.flatnonzero(hips > hips[-round(1.4 * _MOCAP_FPS)] + 0.02)[-1]
    heading = _heading(walk[3 * _MOCAP_FPS : 7 * _MOCAP_FPS])
    turning = np.abs((heading - heading[0]) / (heading[-1] - heading[0]) - 0.5) < 0.48
    return points, {"timed_up_and_go_s": (end - start) / _MOCAP_FPS, "tug_turn_s": turning.sum() / _MOCAP_FPS}


def against_motion_capture(folder: Path) -> None:
    points, truth = captured_tug(folder)
    path = points[:, pair("hip")].mean(axis=1) * (1, 1, 0)
    far = path[np.linalg.norm(path - path[0], axis=1).argmax()]
    middle, along_deg = (path[0] + far) / 2, np.degrees(np.arctan2(*(far - path[0])[1::-1]))
    found = []
    set_ups = list(product((60, 90, 120, 240, 270, 300), (0.5, 1.1, 2.2), (JOINTS, COCO)))
    for seed, (aside_deg, height_m, joints) in enumerate(set_ups):
        yaw = np.radians(along_deg + aside_deg)
        place = middle - 4.5 * np.array([np.cos(yaw), np.sin(yaw), 0]) + (0, 0, height_m)
        camera = tripod("lateral", place, np.degrees(yaw), np.degrees(np.arctan((height_m - 0.9) / 4.5)))
        frames = np.arange(0, len(points), (8, 4, 2)[seed // 6 % 3])
        filmed = Simulation(frames / _MOCAP_FPS, points[frames], (), {"lateral": camera}, 1.7, seed)
        results = list(assessments(filmed.keypoints(noise=0.006, joints=joints), Config(), Person()))
        found.append(max(results, key=lambda result: len(result.steps)))
    print(f"\nTimed Up and Go from {len(set_ups)} set-ups:")
    for name, true_s in truth.items():
        value, uncertainty = np.array([(one.measure(name).value, one.measure(name).uncertainty) for one in found]).T
        error = np.abs(value - true_s)
        print(
            f"  {name} {true_s:.2f}: given by {np.isfinite(value).sum()}, mean error {np.nanmean(error):.2f},",
            f"worst {np.nanmax(error):.2f}, uncertainty {np.nanmean(uncertainty):.2f}",
            {one.measure(name).reason for one in found} - {""} or "",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md describes")
    data = parser.parse_args().data
    against_raters(data / "remap" / "cohort.csv")
    in_walks(sorted([*data.glob("koa_pd_nm/*.npz"), *data.glob("walks/*/lateral.npz")]))
    against_motion_capture(data / "mocap_long")
