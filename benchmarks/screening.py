"""What must not move the default verdict: `python benchmarks/screening.py DATA [KEYPOINTS ...]`.

DATA is as in docs/data.md. KEYPOINTS are any further recordings, such as one clip through each pose back end.
The shipped models have seen koa_pd_nm, so its rows show how far a change moves them, not how accurate they are.
"""

import csv
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from gait_pd.items.keypoints import MISSING, Keypoints
from gait_pd.items.person import Person
from gait_pd.items.results import Assessment, Classification, Measure, Screening
from gait_pd.items.walk import Step
from gait_pd.pipeline import Config, assessments, with_poses
from gait_pd.screening.bundle import load_bundle
from gait_pd.screening.findings import log_odds
from gait_pd.screening.refine import judged
from gait_pd.screening.rules import CLEARED, FLAGGED
from gait_pd.screening.settings import FOOTFALLS, SIGNS
from gait_pd.screening.verdict import screen
from gait_pd.skeleton import COCO, JOINTS, MIRROR, pair
from gait_pd.sources.recording import read_recording
from gait_pd.training.public_tables import gaitpdb, weargait

Frames = list[Keypoints]


def mirrored(frames: Frames) -> Frames:
    return [
        replace(
            one,
            points=one.points[MIRROR] * np.float32([-1, 1, 1]) + np.float32([one.image_width, 0, 0]),
            state=one.state[MIRROR],
        )
        for one in frames
    ]


def thinned(frames: Frames) -> Frames:
    return frames[::2]


def without_feet(frames: Frames) -> Frames:
    kept = np.isin(JOINTS, COCO)
    return [
        replace(
            one,
            points=np.where(kept[:, None], one.points, np.float32(np.nan)),
            state=np.where(kept, one.state, np.uint8(MISSING)),
        )
        for one in frames
    ]


def slowed(frames: Frames) -> Frames:
    return [replace(one, stamp_ns=one.stamp_ns * 3 // 2) for one in frames]


def still_arms(frames: Frames) -> Frames:
    """As with hands in pockets: the arms hang straight from the shoulders."""
    changed = [replace(one, points=one.points.copy()) for one in frames]
    for one in changed:
        shoulders, hips = one.points[pair("shoulder"), :2], one.points[pair("hip"), :2]
        for part, share in (("elbow", 0.55), ("wrist", 1.05)):
            one.points[pair(part), :2] = shoulders + share * (hips - shoulders)
            one.state = np.where(np.isnan(one.points[:, 0]), np.uint8(MISSING), one.state)
    return changed


CHANGES: dict[str, Callable[[Frames], Frames]] = {
    "as recorded": list,
    "mirrored": mirrored,
    "half the frame rate": thinned,
    "COCO's 17 points": without_feet,
    "slowed by a third": slowed,
    "arms held still": still_arms,
}


def read(path: Path) -> Frames:
    return [item for item in with_poses(read_recording(path), Config()) if isinstance(item, Keypoints)]


def assess(frames: Frames) -> Assessment:
    return max(assessments(frames, Config(), Person()), key=lambda walk: sum(not step.excluded for step in walk.steps))


def changes(name: str, paths: Iterable[Path]) -> None:
    recordings = [read(path) for path in paths]
    before: list[Screening] = []
    for change, apply in CHANGES.items():
        after = [assess(apply(frames)).screening for frames in recordings]
        before, labels = before or after, Counter(one.label for one in after)
        pairs = list(zip(before, after, strict=True))
        moved = np.array([log_odds(new.probability) - log_odds(old.probability) for old, new in pairs])
        moved = moved[np.isfinite(moved)]
        shift = f"{moved.mean():+.2f} ± {moved.std():.2f}" if len(moved) else "-"
        reversals = sum({old.label, new.label} == {FLAGGED, CLEARED} for old, new in pairs)
        print(f"| {name} ({len(pairs)}) | {change} | {labels[FLAGGED]} | {labels[CLEARED]} | {reversals} | {shift} |")


def as_if_filmed(name: str, walks: Iterable[dict]) -> None:
    """The camera's verdict on a table's measures, as if a side view had given them and had seen no arms or knees."""
    bundles, labels = [load_bundle(model) for model in (SIGNS, FOOTFALLS)], Counter[tuple[str, str]]()
    steps = (Step(0, 0, "left", 0, 0, 0, 0),) * 30
    for walk in walks:
        walk["step_length_statures"] = walk["step_length_m"] / walk["height_m"]
        measures = tuple(Measure(key, value) for key, value in walk.items() if isinstance(value, float))
        blank = Classification(0, 0, "", "", "parkinson", "walk", 0, 0)
        findings = tuple(judged(replace(blank, source=bundle.name), bundle, measures) for bundle in bundles)
        assessment = Assessment(0, 0, 0, "ok", steps=steps, measures=measures, findings=findings)
        labels[walk["diagnosis"], screen(assessment, Config().assessment).label] += 1
    print(f"{name} as if filmed: {', '.join(f'{key[0]} {key[1]} {n}' for key, n in sorted(labels.items()))}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("keypoints", type=Path, nargs="*")
    args = parser.parse_args()
    for path in args.keypoints:
        walk = assess(read(path))
        answers = ", ".join(f"{one.model} {one.probability:.2f} (novelty {one.novelty:.1f})" for one in walk.findings)
        print(
            f"{path.name}: {walk.screening.label} {walk.screening.probability:.2f} {walk.screening.reason}; {answers}"
        )
    print("| Walks | Change | Flagged | Cleared | Reversed | Shift in log odds |\n|---|---|---|---|---|---|")
    with (args.data / "koa_pd_nm" / "cohort.csv").open() as file:
        cohort = list(csv.DictReader(file))
    for diagnosis in ("healthy", "knee_osteoarthritis", "parkinson"):
        changes(
            diagnosis, (args.data / "koa_pd_nm" / row["lateral"] for row in cohort if row["diagnosis"] == diagnosis)
        )
    captured = sorted((args.data / "walks").glob("*/lateral.npz"))
    changes("captured, healthy", (path for path in captured if "_pd_" not in path.parent.name))
    changes("captured, parkinson", (path for path in captured if "_pd_" in path.parent.name))
    as_if_filmed("gaitpdb", gaitpdb(args.data / "gaitpdb"))
    as_if_filmed("weargait", weargait(args.data / "weargait"))


if __name__ == "__main__":
    main()
