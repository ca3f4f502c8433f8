"""Training MS-TATNet. The paper gives no schedule, loss or augmentation, so these are ours."""

from math import cos, pi

import numpy as np
import torch

from gait_pd.screening.history import Sample
from gait_pd.screening.kinds.ms_tatnet import FRAMES, Options, episode_samples
from gait_pd.training.cohort import Recording
from gait_pd.training.dataset import Dataset
from gait_pd.training.episodes import TASKS, read_episodes
from gait_pd.training.loop import Schedule, Tensors
from gait_pd.training.networks.ms_tatnet import MsTatNet
from gait_pd.training.tasks import Task


def tasks(options: Options) -> tuple[Task, ...]:
    return TASKS


def read(recording: Recording, options: Options) -> list[Sample]:
    return read_episodes(recording, episode_samples)


def build(options: Options, data: Dataset) -> MsTatNet:
    points = torch.as_tensor(data.inputs["points"]).flatten(0, 1)
    points = torch.cat([points, _mirrored(points)])
    mean = points.nanmean(0).nan_to_num()
    deviation = (points - mean).square().nanmean(0).nan_to_num().sqrt() + 0.05
    labelled = np.isfinite(np.transpose(list(data.labels.values())))
    applies = np.array([labelled[data.inputs["is_turn"] == kind].any(axis=0) for kind in (0, 1)])
    return MsTatNet(mean, deviation, FRAMES, list(data.labels), torch.as_tensor(applies))


def schedule(options: Options) -> Schedule:
    def rate(done: float) -> float:
        return 3e-4 * min(1, 20 * done) * (1 + cos(pi * done))

    return Schedule(options.epochs, 32, rate, weight_decay=0.05, members=options.members)


def augment(inputs: Tensors, options: Options) -> Tensors:
    """Another build, camera and side, so that the network cannot learn people by their proportions."""
    points = inputs["points"]

    def noise(*shape: int) -> torch.Tensor:
        return torch.randn(len(points), *shape, device=points.device)

    points = torch.where(noise(1, 1, 1, 1) > 0, points, _mirrored(points))
    points = points * (1 + 0.1 * noise(1, 1, 1, 2)) + 0.06 * noise(1, 1, 1, 2) * points.flip(-1)
    return inputs | {"points": points + 0.04 * noise(1, *points.shape[2:]) + 0.015 * noise(*points.shape[1:])}


def _mirrored(points: torch.Tensor) -> torch.Tensor:
    return points.flip(-2) * points.new_tensor([-1, 1])
