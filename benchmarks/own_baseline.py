"""Does comparing a patient with their own earlier episodes help to tell off from on medication?

REMAP gives no times, so "earlier" is the first half, by file number, of a person's episodes on medication.
Their mean is taken from the person's other episodes, and the model is trained on other people.

python benchmarks/own_baseline.py DATA
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from gait_pd.screening.kinds.episode_kinematics import Options
from gait_pd.training.cohort import load_dataset
from gait_pd.training.dataset import Dataset, group_ids
from gait_pd.training.evaluation import evaluate
from gait_pd.training.fitting import cross_validate, learnable

_KIND, _TASK = "episode_kinematics", "medication_off"


def later_episodes(data: Dataset) -> tuple[Dataset, Dataset]:
    """The episodes outside each baseline, as they are and with the baseline taken off."""
    kinematics, later = data.inputs["kinematics"].copy(), np.zeros(len(data), bool)
    numbers = np.array([int(Path(name).stem) for name in data.info["recording"]])
    groups = group_ids(data.info["subject"], data.info["unit"])
    for own in (groups == group for group in np.unique(groups)):
        on = own & (data.labels[_TASK] == 0)
        if on.sum() >= 4:
            earlier = on & (numbers < np.median(numbers[on]))
            kinematics[own] -= np.ma.masked_invalid(kinematics[earlier]).mean(axis=0).filled(np.nan)
            later |= own & ~earlier
    return data[later], replace(data, inputs=data.inputs | {"kinematics": kinematics})[later]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md describes")
    data = load_dataset(parser.parse_args().data / "remap" / "cohort.csv", _KIND, Options())
    data = replace(data, labels={_TASK: data.labels[_TASK]})[np.isfinite(data.labels[_TASK])]
    for name, part in zip(("As they are", "Less the person's baseline"), later_episodes(data), strict=True):
        predictions = cross_validate(_KIND, Options(), part)
        figures = evaluate(part, predictions, learnable(_KIND, Options(), part))[_TASK]
        print(name, {level: np.round(figures[level]["auc"], 2).tolist() for level in ("sample", "person")})
        people, off = part.info["subject"], part.labels[_TASK] == 1
        rises = [
            predictions[_TASK][(people == one) & off].mean() > predictions[_TASK][(people == one) & ~off].mean()
            for one in set(people[off])
        ]
        print(f"  off scores above on for {sum(rises)} of {len(rises)} people")
