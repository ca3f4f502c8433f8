"""CMSA-Net's inputs: each gait cycle as 50 frames of 13 joints, from one view or both, and the prior information.

Departures from sections 3.2 and 5.2 of the paper, each of which keeps something other than gait from the network:

- A leftward cycle is mirrored, so the walking direction does not matter and the right side is always the near one.
- The body's steady progress is taken out, so a moving camera or a treadmill does not look like short steps.
- The head, the hidden far arm and the confidences are blank unless asked for: they tell of the pose network.
"""

from dataclasses import dataclass
from math import nan

import numpy as np

from gait_pd.items.keypoints import FRONTAL, LATERAL, OBSERVED, Clip
from gait_pd.items.person import Person
from gait_pd.items.walk import Cycle
from gait_pd.parameters import Settings, parameter
from gait_pd.screening.history import History, Sample
from gait_pd.skeleton import COCO, INDEX, MIRROR
from gait_pd.steps.cycles import CYCLE_FRAMES, standardise
from gait_pd.steps.signal import resample

JOINTS = tuple(name for name in COCO if not name.endswith(("eye", "ear")))
PRIORS = "sex", "age_y", "height_m", "weight_kg", "bmi", "shoe_size_eu", "cycle_s"
SWAPPED = [[INDEX[name] for name in JOINTS].index(MIRROR[INDEX[name]]) for name in JOINTS]
HIPS = [JOINTS.index("left_hip"), JOINTS.index("right_hip")]
_COLUMNS = np.array([INDEX[name] for name in JOINTS])
_TRUSTED = {
    LATERAL: ~np.isin(JOINTS, ["nose", "left_elbow", "left_wrist"]),
    FRONTAL: ~np.isin(JOINTS, ["nose"]),
}
_PLENTY_OF_STEPS = 100
_MIN_SEEN = 0.5  # of a cycle's frames
_PHASE = np.linspace(-0.5, 0.5, CYCLE_FRAMES, dtype=np.float32)


@dataclass(frozen=True)
class Options(Settings):
    views: str = parameter("lateral", "The cameras that it reads.", choices=("lateral", "frontal", "dual"))
    all_points: bool = parameter(
        False, "Show the network the nose, the far arm and the confidences, as the paper does."
    )
    posture: bool = parameter(True, "Show the network where each joint is, as the paper does, not just how it moves.")
    priors: bool = parameter(False, "Correct the output by sex, age, height, weight, BMI, shoe size and step duration.")
    parallel: bool = parameter(True, "Give each view a stream of its own, rather than joining them at the input.")
    cross_attention: bool = parameter(True, "Let the two streams attend to each other after every layer.")
    mamba: bool = parameter(True, "Make every second layer Mamba-2, rather than self-attention.")
    mmd_weight: float = parameter(0.01, "Weight of the discrepancy between the two streams.", limits=(0, 10))
    positive_weight: float = parameter(
        1.1, "Weight of a patient's cycle; the others get 2 minus it.", limits=(0.1, 1.9)
    )
    schedule: str = parameter("small", "The paper's schedule, or one for a small cohort.", choices=("small", "paper"))
    epochs: int = parameter(0, "Epochs; 0 for the schedule's own number.", limits=(1, 100_000))
    members: int = parameter(0, "Networks that are averaged; 0 for the schedule's own number.", limits=(1, 10))
    augment: bool = parameter(True, "Vary the body's proportions, the joints' placement and the camera in training.")


def views_of(options: Options) -> tuple[str, ...]:
    return (LATERAL, FRONTAL) if options.views == "dual" else (options.views,)


def samples(history: History, options: Options) -> list[Sample]:
    """One for each new cycle in which every view that is needed shows the trunk, the legs and the near arm.

    The two legs' cycles cover the same frames, so late in a long walk the far leg's are passed over.
    """
    found = []
    for cycle in history.segment.cycles:
        far = (cycle.side == "left") == (cycle.direction > 0)
        if far and len(history.steps) > _PLENTY_OF_STEPS:
            continue
        views = {view: _view(getattr(history, view), cycle, view, options) for view in views_of(options)}
        inputs = {view: points for view, points in views.items() if points is not None}
        if len(inputs) == len(views):
            priors = {"priors": _priors(history.person, cycle)} if options.priors else {}
            found.append(Sample("cycle", cycle.start_s, cycle.end_s, inputs | priors))
    return found


def _view(clip: Clip, cycle: Cycle, view: str, options: Options) -> np.ndarray | None:
    """(frames, joints, 3) x, y and confidence; NaN for what is blank or was not seen."""
    leftward = cycle.direction < 0
    columns = _COLUMNS[SWAPPED] if leftward else _COLUMNS
    near = clip.between(cycle.start_s, cycle.end_s)
    if len(near) < 5:
        return None
    covered = len(near) * np.median(np.diff(near.time_s)) / (cycle.end_s - cycle.start_s)
    seen = covered * (near.state[:, columns] == OBSERVED).mean(axis=0) >= _MIN_SEEN
    if not seen[_TRUSTED[view]].all():  # an arm that is not seen must not pass for one that does not swing
        return None
    if not options.all_points:
        seen &= _TRUSTED[view]
    names = [JOINTS[index] for index in (np.array(SWAPPED) if leftward else np.arange(len(JOINTS)))[seen]]
    points = np.full((CYCLE_FRAMES, len(JOINTS), 3), nan, np.float32)
    points[:, seen, :2] = standardise(clip, cycle.start_s, cycle.end_s, names)
    if options.all_points:
        at_s = np.linspace(cycle.start_s, cycle.end_s, CYCLE_FRAMES)
        points[..., 2] = resample(near.time_s, near.points[:, columns, 2], at_s)
    progress = np.median(points[-1, seen, :2] - points[0, seen, :2], axis=0)
    points[..., :2] -= _PHASE[:, None, None] * progress
    # From the front, the right hip is put on the image's left, whether the walker comes or goes.
    flipped = leftward if view == LATERAL else np.diff(points[:, HIPS, 0]).mean() > 0
    points[..., 0] *= -1 if flipped else 1
    return points


def _priors(person: Person, cycle: Cycle) -> np.ndarray:
    height_m, weight_kg = person.height_m or nan, person.weight_kg or nan
    sex = {"f": 0.0, "m": 1.0}.get(person.sex, nan)
    body = person.age_y or nan, height_m, weight_kg, weight_kg / height_m**2, person.shoe_size_eu or nan
    return np.array([sex, *body, cycle.end_s - cycle.start_s], np.float32)
