"""How RecovGait's LSTM classifier is trained (section 4.1): Adam, batches of 32, up to 50 epochs.

Departure: every epoch is run and the best is kept, where the paper stops after five without gain.
"""

import torch
from torch import nn

from gait_pd.screening.kinds.recovgait_lstm import Options
from gait_pd.training.dataset import Dataset
from gait_pd.training.loop import Schedule, Tensors
from gait_pd.training.networks.recovgait import LstmClassifier
from gait_pd.training.tasks import PARKINSON, Task


def tasks(options: Options) -> tuple[Task, ...]:
    return (PARKINSON,)


def build(options: Options, data: Dataset) -> nn.Module:
    pose = torch.as_tensor(data.inputs["pose"])
    return LstmClassifier(pose.mean(0), pose.std(0, correction=0).clamp(min=0.05))


def schedule(options: Options) -> Schedule:
    return Schedule(options.epochs, 32, lambda _: options.rate, epoch_size=224)  # the size of the paper's training set


def augment(inputs: Tensors, options: Options) -> Tensors:
    """The paper's scaling and translation. Its flip is of no use once every walk runs rightwards."""
    pose = inputs["pose"]
    scale = 1 + 0.05 * torch.randn_like(pose[:, :1, :1, :1])
    return {"pose": (pose * scale + 0.02 * torch.randn_like(pose[:, :1, :1])) * (pose != 0)}
