"""A linear model of a turn's or a sit-to-stand's duration, postures and joint speeds.

It answers MS-TATNet's questions from the same skeletons with few enough weights to be learnt from two dozen people.
"""

from dataclasses import dataclass, replace

import numpy as np

from gait_pd.items.keypoints import Clip
from gait_pd.items.walk import Episode
from gait_pd.parameters import Settings, parameter
from gait_pd.screening.bundle import Bundle
from gait_pd.screening.history import Arrays, History, Sample
from gait_pd.screening.kinds import ms_tatnet


@dataclass(frozen=True)
class Options(Settings):
    penalty: float = parameter(50.0, "Strength of the L2 penalty on the weights.", limits=(0.001, 1e6))


def samples(history: History, options: Options) -> list[Sample]:
    return [one for episode in history.segment.episodes for one in episode_samples(history.lateral, episode)]


def episode_samples(clip: Clip, episode: Episode) -> list[Sample]:
    return [
        replace(one, inputs={"kinematics": kinematics(one.inputs["points"], episode), "is_turn": one.inputs["is_turn"]})
        for one in ms_tatnet.episode_samples(clip, episode)
    ]


def kinematics(points: np.ndarray, episode: Episode) -> np.ndarray:
    """Numbers that are the same in a mirror, from MS-TATNet's points. NaN where a joint was never seen."""
    joints = points[..., 0] + 1j * points[..., 1]
    joints = joints[np.isfinite(joints).any(axis=(1, 2))]
    shoulder, elbow, wrist, hip, knee, ankle = joints.transpose(1, 0, 2)
    trunk = shoulder.mean(axis=1, keepdims=True)
    each_frame = (
        *((joint - shoulder).imag for joint in (wrist, elbow)),
        *(np.abs(np.diff(joint)) for joint in (wrist, elbow, ankle)),
        *(np.abs(np.angle((c - b) * (b - a).conj())) for a, b, c in ((shoulder, elbow, wrist), (hip, knee, ankle))),
        np.abs(np.angle(1j * trunk)),
        np.abs(trunk),
    )
    postures = np.transpose([signal.mean(axis=1) for signal in each_frame])
    early, late = (half.mean(axis=0) for half in np.array_split(postures, 2))
    speeds = np.abs(np.diff(joints, axis=0)).mean(axis=(0, 2))
    arms = np.abs(np.diff(wrist - shoulder, axis=0)).mean(axis=0)
    duration_s, angle_deg = episode.end_s - episode.start_s, np.nan_to_num(episode.angle_deg)
    pace = np.r_[np.r_[speeds, arms.min(), arms.max()] * ms_tatnet.RATE_HZ, duration_s, (angle_deg + 1) / duration_s]
    return np.r_[np.log(pace + 0.01), angle_deg / 100, early, late, postures.std(axis=0)].astype(np.float32)


def standardised(inputs: Arrays, arrays: Arrays) -> np.ndarray:
    """Z-scores among the training episodes of the same kind, with 0 for what is unknown."""
    kind = inputs["is_turn"].astype(int)
    return np.nan_to_num((inputs["kinematics"] - arrays["mean"][kind]) / arrays["deviation"][kind])


def run(inputs: Arrays, arrays: Arrays) -> Arrays:
    """`arrays` holds a line, (rise or turn, weights and intercept), for each task; NaN where none was learnt."""
    scores = standardised(inputs, arrays)
    terms, kind = np.c_[scores.clip(-3, 3), np.ones(len(scores))], inputs["is_turn"].astype(int)
    lines = {name.removeprefix("line_"): line for name, line in arrays.items() if name.startswith("line_")}
    return {task: (terms * line[kind]).sum(axis=1) for task, line in lines.items()} | {"features": scores}


def predict(bundle: Bundle, inputs: Arrays) -> Arrays:
    return run(inputs, bundle.arrays)
