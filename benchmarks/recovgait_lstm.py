"""RecovGait's classifier on unseen people, with each body part hidden, before and after recovery.

usage: python benchmarks/recovgait_lstm.py DATA --models DIR

The classifier is trained on complete samples, head included. The last frames of each test sample lose one part.
Accuracy is the mean of sensitivity and specificity, since one person in six has Parkinson's.
"""

from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from hiding import LENGTHS, Case, held_out, print_table

from gait_pd.items.keypoints import Clip
from gait_pd.recovery.filling import Filler
from gait_pd.recovery.gaps import PARTS
from gait_pd.recovery.geometry import as_pairs
from gait_pd.screening.kinds.recovgait_lstm import Options, pose_of
from gait_pd.sources.cohort import read_cohort
from gait_pd.training.cohort import load_dataset
from gait_pd.training.fitting import fit
from gait_pd.training.metrics import binary_metrics
from gait_pd.training.recovery.bundle import read_walk
from gait_pd.training.recovery.examples import Walk

KIND, OPTIONS = "recovgait_lstm", Options(head=True)
METHODS = {"Tracking": "tracking", "Gated": "gated", "RecovGait": "recovgait", "Ours": "network"}
SAMPLES_EACH = 4  # of a recording, so that long ones do not outweigh the rest


def pose(case: Case, xy: np.ndarray, end_s: float) -> np.ndarray:
    hips = case.truth[case.time_s <= end_s][:, PARTS["hips"][:2]].real.ravel()
    path = hips[np.isfinite(hips)]
    clip = replace(Clip(), time_s=case.time_s, points=as_pairs(xy), state=np.isfinite(xy))
    found = pose_of(clip, end_s, 1 if path[-1] > path[len(path) // 2] else -1, OPTIONS)
    return np.zeros((50, 17, 2), np.float32) if found is None else found


def variants(walk: Walk, end_s: float, fillers: dict[str, Filler]) -> dict[tuple[str, str], np.ndarray]:
    found = {}
    for part in PARTS:
        cases = {frames: Case.of(walk, part, end_s, frames) for frames in LENGTHS}
        longest = cases[LENGTHS[-1]]
        found[part, "Complete"] = pose(longest, longest.truth, end_s)
        found |= {(part, f"{frames} hidden"): pose(case, case.xy, end_s) for frames, case in cases.items()}
        found |= {(part, name): pose(longest, longest.filled(filler), end_s) for name, filler in fillers.items()}
    return found


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--models", type=Path, required=True, help="keeps the gap-filling networks")
    args = parser.parse_args()
    cohort = args.data / "koa_pd_nm" / "cohort.csv"
    data, walks, people = load_dataset(cohort, KIND, OPTIONS), {}, defaultdict(list)
    for entry in read_cohort(cohort):
        walks[entry.name] = read_walk(entry)
        people[entry.subject].append(walks[entry.name])
    labels, scores = [], defaultdict(list)
    unseen, model = held_out(people, args.models), str(args.models)
    tested = np.isin(data.info["subject"], unseen)
    classifier, test = fit(KIND, OPTIONS, data[~tested]), data[tested]
    fillers = {name: Filler(method, model) for name, method in METHODS.items()}
    for name in np.unique(test.info["recording"]):
        rows = np.flatnonzero(test.info["recording"] == name)
        for row in np.random.default_rng(0).permutation(rows)[:SAMPLES_EACH]:
            poses = variants(walks[name], test.info["end_s"][row], fillers)
            labels.append(test.labels["parkinson"][row])
            answers = classifier.predict({"pose": np.array(list(poses.values()))})["parkinson"]
            for key, probability in zip(poses, answers, strict=True):
                scores[key].append(probability)
    figures = {key: binary_metrics(np.array(labels), np.array(values)) for key, values in scores.items()}
    columns = [column for part, column in figures if part == "legs"]
    print(f"{len(labels)} samples, {int(sum(labels))} of them of patients")
    for title, names in {"Accuracy": ("sensitivity", "specificity"), "AUC": ("auc",)}.items():
        table = {part: [np.mean([figures[part, c][name] for name in names]) for c in columns] for part in PARTS}
        print_table(title, columns, table, 2)


if __name__ == "__main__":
    main()
