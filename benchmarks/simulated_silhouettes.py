"""MoViNet's three heads, trained on the silhouettes of simulated walkers and tested on others.

No public data has patients' silhouettes, Schwab and England grades or falls, so the labels are invented: a grade
follows the step length, a faller stoops, and a patient hardly swings their arms. The three are drawn independently.

python benchmarks/simulated_silhouettes.py BUNDLE
"""

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from gait_pd.items.frame import Silhouette
from gait_pd.items.keypoints import Keypoints
from gait_pd.items.person import Person
from gait_pd.items.walk import Segment
from gait_pd.pipeline import Config, segments
from gait_pd.screening.history import History, Sample, stack
from gait_pd.screening.kinds.movinet import Options, samples
from gait_pd.simulator import HEALTHY, simulate
from gait_pd.skeleton import BONES, INDEX
from gait_pd.training.card import summary
from gait_pd.training.dataset import Dataset
from gait_pd.training.evaluation import evaluate
from gait_pd.training.files import write_bundle
from gait_pd.training.fitting import fit

_OPTIONS = Options(head_units=256, epochs=3, epoch_size=640)
_PEOPLE, _TESTED = 130, 30


def silhouette(frame: Keypoints, girth: float, size: int = 96) -> Silhouette:
    """Thick limbs and a round head."""
    mask, points = np.zeros((size, size), np.uint8), frame.points[:, :2]
    if np.isfinite(points[np.array(BONES)]).all():
        low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
        places = np.nan_to_num((points - (low + high) / 2) * 0.75 * size / (high - low)[1] + size / 2).astype(np.int32)
        cv2.polylines(mask, list(places[np.array(BONES)]), False, [255], round(girth * size))
        cv2.circle(mask, places[INDEX["left_ear"]].tolist(), size // 16, [255], -1)
    return Silhouette(frame.stamp_ns, frame.view, mask)


def person(seed: int) -> tuple[list[Sample], dict[str, float]]:
    rng = np.random.default_rng(seed)
    patient, faller, grade = rng.integers(2), rng.integers(2), rng.choice([80, 90, 100])
    walker = replace(
        HEALTHY,
        cadence_spm=rng.uniform(95, 120),
        step_length_m=0.015 * grade - 0.83 + rng.normal(0, 0.03),
        arm_swing_deg=tuple(rng.uniform(2, 14, 2) if patient else rng.uniform(22, 45, 2)),
        trunk_lean_deg=rng.normal(3 + 9 * faller, 2.5),
    )
    frames, girth = list(simulate(walker, seed=seed).keypoints()), rng.uniform(0.04, 0.07)
    history, found = History(Person()), []
    for item in segments([one for frame in frames for one in (silhouette(frame, girth), frame)], Config(), Person()):
        history.add(item)
        if isinstance(item, Segment):
            found += samples(history, _OPTIONS)
    return found, {"parkinson": patient, "schwab_england": grade, "fall_history": faller}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path, help="the folder to write the model to")
    folder = parser.parse_args().bundle
    rows = [(clip, truth, seed) for seed, (clips, truth) in enumerate(map(person, range(_PEOPLE))) for clip in clips]
    labels = {name: np.array([row[1][name] for row in rows], np.float32) for name in rows[0][1]}
    seeds = np.array([row[2] for row in rows])
    info = {"subject": seeds.astype(str), "recording": seeds.astype(str), "unit": np.full(len(rows), "clip")}
    data = Dataset(stack([row[0] for row in rows]), labels, info)
    train, test = data[seeds >= _TESTED], data[seeds < _TESTED]
    model = fit("movinet", _OPTIONS, train)
    tasks = evaluate(test, model.predict(test.inputs), model.tasks)
    figures = {"protocol": f"{_TESTED} other simulated people.", "split": "person", "tasks": tasks}
    print(summary(figures))
    write_bundle(folder, "movinet", _OPTIONS, model, train, figures, "Simulated walkers.", simulated=True)
