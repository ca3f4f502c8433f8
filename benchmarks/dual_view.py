"""CMSA-Net's forms and ablations on a simulated two-camera cohort, in which one sign shows only from the front.

    python benchmarks/dual_view.py [--ablations] [--jobs N] [--keep DIR]

Half of the patients sway from side to side and are otherwise like the controls; the others swing their arms less.
"""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from joblib import Parallel, delayed

from gait_pd.items.keypoints import VIEWS
from gait_pd.screening.kinds.cmsa_net import Options
from gait_pd.simulator import Walker, simulate
from gait_pd.sources.keypoint_file import write_keypoint_file
from gait_pd.training.cohort import load_dataset
from gait_pd.training.dataset import Dataset
from gait_pd.training.evaluation import pool
from gait_pd.training.fitting import cross_validate
from gait_pd.training.metrics import auc
from gait_pd.training.tasks import PARKINSON

PEOPLE = 60
SIGNS = "control", "sway", "control", "arms"
DUAL = Options(views="dual", members=1)
FORMS = {
    "Lateral": replace(DUAL, views="lateral"),
    "Frontal": replace(DUAL, views="frontal"),
    "Dual": DUAL,
}
ABLATIONS = {
    "Dual, no MMD": replace(DUAL, mmd_weight=0.0),
    "Dual, no Mamba-2": replace(DUAL, mamba=False),
    "Dual, no Mamba-2 or cross-attention": replace(DUAL, mamba=False, cross_attention=False),
    "Dual, one stream of self-attention": replace(DUAL, mamba=False, parallel=False),
}


def write_cohort(folder: Path) -> Path:
    rng, lines = np.random.default_rng(0), ["subject,diagnosis,lateral,frontal"]
    for number in range(PEOPLE):
        sign, height_m = SIGNS[number % len(SIGNS)], rng.uniform(1.55, 1.85)
        swing_deg = rng.uniform(3, 12) if sign == "arms" else rng.uniform(18, 40)
        walker = Walker(
            height_m,
            cadence_spm=rng.uniform(95, 120),
            step_length_m=height_m * rng.uniform(0.28, 0.4),
            step_width_m=rng.uniform(0.06, 0.14),
            arm_swing_deg=(swing_deg, swing_deg),
            trunk_lean_deg=rng.uniform(0, 8),
            sway_deg=rng.uniform(4, 7) if sign == "sway" else rng.uniform(0.5, 2.5),
        )
        film, name = simulate(walker, seed=number), f"{sign}_{number}"
        for view in VIEWS:
            write_keypoint_file(folder / f"{name}_{view}.npz", film.keypoints(view))
        lines.append(f"{name},{'healthy' if sign == 'control' else 'parkinson'},{name}_lateral.npz,{name}_frontal.npz")
    (folder / "cohort.csv").write_text("\n".join(lines) + "\n")
    return folder / "cohort.csv"


def person_aucs(options: Options, data: Dataset) -> list[float]:
    """Against the controls: those who sway, those with little arm swing, and both."""
    people = pool(data, cross_validate("cmsa_net", options, data, folds=3), PARKINSON, "person")
    names = data.info["subject"][people.rows]
    groups = [(people.labels == 0) | np.char.startswith(names, sign) for sign in ("sway", "arms", "")]
    return [auc(people.labels[group], people.predictions[group]) for group in groups]


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--ablations", action="store_true", help="also those of the paper's tables 5 and 6")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the cohort here, to try gait-pd train on")
    args = parser.parse_args()
    forms = FORMS | ABLATIONS if args.ablations else FORMS
    with TemporaryDirectory() as scratch:
        (folder := args.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        data = load_dataset(write_cohort(folder), "cmsa_net", DUAL)
    print(f"{len(data)} cycles of {len(set(data.info['subject']))} simulated people; out-of-fold AUC for each person\n")
    print("| Form | Sway | Arm swing | Both |\n|---|---|---|---|")
    results = Parallel(args.jobs, max_nbytes=None)(delayed(person_aucs)(options, data) for options in forms.values())
    for name, aucs in zip(forms, results, strict=True):
        print(f"| {name} | {' | '.join(f'{value:.2f}' for value in aucs)} |")


if __name__ == "__main__":
    main()
