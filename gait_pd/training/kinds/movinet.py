"""Training MoViNet with its three heads.

As in the paper, the loss is cross-entropy, the optimiser Adam and the batch 8 clips. With no pretrained weights to
start from, the rate is higher than its 5e-5 and decays. People and classes are drawn evenly, since one slow walk can
hold more clips than a dozen others. The grades run from 0 to 100%, where the paper's cohort had only 80 to 100%.
"""

from math import cos, pi
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gait_pd.screening.bundle import NETWORK
from gait_pd.screening.history import Arrays, Sample
from gait_pd.screening.kinds.movinet import CHUNK, Options, samples
from gait_pd.sources.table import Row
from gait_pd.training.cohort import Recording
from gait_pd.training.dataset import Dataset
from gait_pd.training.export import export_onnx
from gait_pd.training.loop import Schedule, Tensors, task_loss
from gait_pd.training.networks.movinet import MoViNet
from gait_pd.training.tasks import PARKINSON, Task, yes_or_no

_GRADES = tuple(map(float, range(0, 101, 10)))
_MAX_CLIPS = 16  # of one recording


def _grade(row: Row) -> float:
    if np.isfinite(grade := row.number("schwab_england")) and grade not in _GRADES:
        raise row.error(f"schwab_england is {grade:g}; it must be 0, 10, ... or 100")
    return grade


_GRADE = Task("schwab_england", _grade, graded=True)
_TASKS = PARKINSON, _GRADE, Task("fall_history", yes_or_no("fell_last_year"))


def tasks(options: Options) -> tuple[Task, ...]:
    return _TASKS


def read(recording: Recording, options: Options) -> list[Sample]:
    found = [one for history in recording.histories() for one in samples(history, options)]
    return [found[number] for number in np.linspace(0, len(found) - 1, min(len(found), _MAX_CLIPS)).astype(int)]


def build(options: Options, data: Dataset) -> MoViNet:
    labelled = [task for task in _TASKS if np.isfinite(data.labels.get(task.name, np.nan)).any()]
    return MoViNet({task.name: _GRADES if task.graded else () for task in labelled}, options.head_units)


def schedule(options: Options) -> Schedule:
    def rate(done: float) -> float:
        return options.rate * min(1, 10 * done) * (1 + cos(pi * done)) / 2

    return Schedule(options.epochs, 8, rate, epoch_size=options.epoch_size)


def loss(network: MoViNet, outputs: Tensors, labels: Tensors, options: Options) -> Tensor:
    yes_or_no_tasks = [task for task in _TASKS if task.name in outputs and not task.graded]
    total = [task_loss(outputs, labels, yes_or_no_tasks)] if yes_or_no_tasks else []
    if _GRADE.name in outputs:
        classes = (labels[_GRADE.name] / 10).nan_to_num(-1).round().long()
        errors = functional.cross_entropy(outputs[f"{_GRADE.name} classes"], classes, ignore_index=-1, reduction="sum")
        total.append(errors / (classes >= 0).sum().clamp(min=1))
    return torch.stack(total).sum()


def augment(inputs: Tensors, options: Options) -> Tensors:
    """Stretch, tilt and shift each clip a little, as another build and camera would."""
    frames = inputs["frames"].float()
    noise = torch.randn(len(frames), 2, 3, device=frames.device) * frames.new_tensor([[6, 3, 3], [3, 5, 3]]) / 100
    grid = functional.affine_grid(torch.eye(2, 3, device=frames.device) + noise, list(frames.shape), False)
    return {"frames": functional.grid_sample(frames, grid, align_corners=False)}


def export(network: nn.Module, example: Arrays, folder: Path) -> None:
    """The streaming form, which takes `CHUNK` frames and the state, of any length, that the last call returned."""
    assert isinstance(network, MoViNet)
    frames = np.ascontiguousarray(example["frames"][:1, :CHUNK])
    with torch.no_grad():
        state = network(torch.as_tensor(frames), torch.zeros(1, 2))["next_state"].numpy()
    outputs = [*network.classes, "features", "next_state"]
    export_onnx(network, {"frames": frames, "state": state}, outputs, folder / NETWORK, {"state": {1: "numbers"}})
