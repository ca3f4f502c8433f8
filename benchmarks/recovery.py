"""RecovGait's ablation beside our gap filler, on unseen people, then the shipped filler on other skeletons and views.

usage: python benchmarks/recovery.py DATA --models DIR [--also RECORDING ...]

The error is the mean distance to the points that were hidden, as a percentage of stature.
"""

from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path

import numpy as np
from hiding import LENGTHS, Case, held_out, print_table
from scipy.interpolate import PchipInterpolator

from gait_pd.items.keypoints import Clip, Keypoints
from gait_pd.pipeline import Config, recovered
from gait_pd.recovery.filling import Filler
from gait_pd.recovery.gaps import PARTS
from gait_pd.recovery.geometry import as_complex, as_pairs, pelvis, stature_px
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.sources.recording import read_recording
from gait_pd.training.recovery.bundle import read_walks
from gait_pd.training.recovery.examples import Walk

PAPER = {"Tracking": "tracking", "Gated": "gated", "RecovGait": "recovgait"}


def cubic(case: Case) -> np.ndarray:
    """PCHIP of each joint's offset from the pelvis."""
    origin, xy = pelvis(case.time_s, case.xy), case.xy.copy()
    for joint in np.flatnonzero(case.wanted.any(axis=0)):
        offsets = xy[:, joint] - origin[:, 0]
        seen = np.isfinite(offsets)
        if seen.sum() > 1:
            curve = PchipInterpolator(case.time_s[seen], as_pairs(offsets[seen]))
            xy[:, joint] = origin[:, 0] + as_complex(curve(case.time_s.clip(*case.time_s[seen][[0, -1]])))
    return xy


def errors(case: Case, xy: np.ndarray) -> np.ndarray:
    """For each hidden point. As in the paper, one that is left missing lies at (0, 0)."""
    distances = np.abs(np.nan_to_num(xy) - case.truth) / stature_px(case.time_s, case.truth)[:, None]
    return 100 * distances[case.wanted & np.isfinite(case.truth)]


def gap_end_s(walk: Walk, share: float) -> float:
    return float(walk.time_s[walk.whole[int(share * len(walk.whole))]])


def ablation(cohort: Path, models: Path) -> None:
    people, rng = read_walks(cohort), np.random.default_rng(0)
    found: dict[str, dict[str, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
    unseen, model = held_out(people, models), str(models)
    paper, ours = {name: Filler(method, model) for name, method in PAPER.items()}, Filler("network", model)
    for walk in (walk for name in unseen for walk in people[name]):
        for part in PARTS:
            for frames in LENGTHS:
                end_s = gap_end_s(walk, rng.uniform(0.6, 0.9))
                case, last = Case.of(walk, part, end_s, frames), Case.of(walk, part, end_s, frames, after_s=0)
                row = found[f"{part}, {frames}"]
                row["None"].append(errors(case, case.xy))
                for name, filler in paper.items():
                    row[name].append(errors(case, case.filled(filler)))
                row["Ours, nothing after"].append(errors(last, last.filled(ours)))
                row["Cubic"].append(errors(case, cubic(case)))
                row["Ours"].append(errors(case, case.filled(ours)))
    means = {name: [np.concatenate(values).mean() for values in row.values()] for name, row in found.items()}
    print_table("Part, frames", list(found["legs, 10"]), means, 1)


def elsewhere(groups: dict[str, list[Path]]) -> None:
    config, ours, means = Config(recovery=RecoverySettings(method="none")), Filler("network", ""), {}
    for group, paths in groups.items():
        found = defaultdict(list)
        for path in paths:
            frames = [item for item in recovered(read_recording(path), config) if isinstance(item, Keypoints)]
            walk = Walk.of(Clip.of(frames, frames[0].stamp_ns))
            for share in np.linspace(0.5, 0.9, 5 if len(paths) > 1 else 15) if len(walk.whole) > 30 else ():
                for part in ("legs", "hips", "body"):
                    for length in LENGTHS:
                        case = Case.of(walk, part, gap_end_s(walk, share), length)
                        found[f"{part}, cubic"].append(errors(case, cubic(case)))
                        found[f"{part}, ours"].append(errors(case, case.filled(ours)))
        means[group] = [np.concatenate(values).mean() for values in found.values()]
    print_table("Recordings", list(found), means, 1)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--models", type=Path, help="keeps the networks; without it the ablation is skipped")
    parser.add_argument("--also", type=Path, nargs="*", default=[], help="further videos or keypoint files")
    args = parser.parse_args()
    if args.models:
        ablation(args.data / "koa_pd_nm" / "cohort.csv", args.models)
    patterns = {
        "Motion capture, side": "walks/*/lateral.npz",
        "Motion capture, front": "walks/*/frontal.npz",
        "REMAP turns": "remap/turns/*.npz",
        "REMAP sit-to-stands": "remap/sit_to_stand/*.npz",
    }
    groups = {name: sorted(args.data.glob(pattern)) for name, pattern in patterns.items()}
    groups = {name: paths[:: len(paths) // 20] for name, paths in groups.items()}
    elsewhere(groups | {path.name: [path] for path in args.also})


if __name__ == "__main__":
    main()
