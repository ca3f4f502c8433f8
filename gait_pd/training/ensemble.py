"""Fitting a kind's networks, with each checkpoint and the calibration chosen on inner folds."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan
from pathlib import Path
from types import ModuleType

import numpy as np
import torch
from torch import Tensor, nn

from gait_pd.parameters import Settings
from gait_pd.screening.bundle import NETWORK
from gait_pd.screening.history import Arrays
from gait_pd.training.calibration import fit_novelty, platt
from gait_pd.training.dataset import Dataset, even_weights, take
from gait_pd.training.export import export_onnx
from gait_pd.training.folds import split
from gait_pd.training.loop import Schedule, Tensors, optimise, run, task_loss, tensors
from gait_pd.training.metrics import binary_metrics
from gait_pd.training.model import Model
from gait_pd.training.tasks import Task


class Ensemble(nn.Module):
    """The members' mean for each task, and the first member's other outputs."""

    def __init__(self, members: Sequence[nn.Module], tasks: Sequence[str]) -> None:
        super().__init__()
        self.members, self.tasks = nn.ModuleList(members), tasks

    def forward(self, **inputs: Tensor) -> Tensors:
        outputs = [member(**inputs) for member in self.members]
        return outputs[0] | {name: torch.stack([one[name] for one in outputs]).mean(0) for name in self.tasks}


def fit_networks(recipe: ModuleType, options: Settings, data: Dataset, tasks: Sequence[Task], seed: int) -> Model:
    schedule, names = recipe.schedule(options), [task.name for task in tasks]
    members, held_out = [], {name: np.full(len(data), nan) for name in names}
    folds = split(data, count=schedule.members if schedule.members > 2 else 5, seed=seed)[: schedule.members]
    for number, (train, test) in enumerate(folds):
        members.append(_train(recipe, options, data[train], data[test], tasks, 100 * seed + number))
        for name, values in run(members[-1], take(data.inputs, test), names, schedule.batch_size).items():
            held_out[name][test] = values.numpy()
    network = members[0] if len(members) == 1 else Ensemble(members, names).eval()

    def predict(inputs: Arrays) -> Arrays:
        outputs = run(network, inputs, [*names, "features", "novelty"], schedule.batch_size)
        return {name: values.numpy() for name, values in outputs.items()}

    def export(folder: Path) -> None:
        if hasattr(recipe, "export"):
            recipe.export(network, example, folder)
        else:
            export_onnx(network, example, list(predict(example)), folder / NETWORK)

    example, subjects = take(data.inputs, slice(3)), data.info["subject"]
    arrays = fit_novelty(predict(data.inputs)["features"], data) if "features" in predict(example) else {}
    lines = {t.name: platt(held_out[t.name], data.labels[t.name], subjects) for t in tasks if not t.graded}
    return Model(predict, arrays, lines, export)


def _train(
    recipe: ModuleType, options: Settings, train: Dataset, test: Dataset, tasks: Sequence[Task], seed: int
) -> nn.Module:
    torch.manual_seed(seed)
    network, first = recipe.build(options, train), tasks[0]
    schedule: Schedule = recipe.schedule(options)
    chances = _weights(train, first) if schedule.balance else None
    weights, truth = _weights(test, first), tensors(test.labels, torch.device("cpu"))

    def draw(rng: np.random.Generator, size: int) -> Arrays:
        rows = rng.choice(len(train), size, p=chances)
        return take(train.inputs, rows) | {f"label {name}": values[rows] for name, values in train.labels.items()}

    def loss(network: nn.Module, batch: Tensors) -> Tensor:
        inputs, labels = {name: batch[name] for name in train.inputs}, {n: batch[f"label {n}"] for n in train.labels}
        outputs = network(**(recipe.augment(inputs, options) if hasattr(recipe, "augment") else inputs))
        if hasattr(recipe, "loss"):
            return recipe.loss(network, outputs, labels, options)
        return task_loss(outputs, labels, tasks)

    def error(network: nn.Module) -> float:
        outputs = run(network, test.inputs, [task.name for task in tasks], max(schedule.batch_size, 16))
        mean_loss = task_loss(outputs, truth, tasks, torch.as_tensor(weights)).item()
        if schedule.choose_by == "loss":
            return mean_loss
        f1 = binary_metrics(test.labels[first.name], outputs[first.name].sigmoid().numpy())["f1"]
        return 1e-4 * mean_loss - np.nan_to_num(f1)  # the loss breaks ties

    phase: Schedule | None = schedule
    while phase:
        size = phase.epoch_size or max(len(train), phase.least_epoch_size)
        optimise(
            network, replace(phase, epoch_size=size, batch_size=min(phase.batch_size, size)), draw, loss, error, seed
        )
        phase = phase.then
    return network


def _weights(data: Dataset, task: Task) -> np.ndarray:
    classes = np.zeros(len(data)) if task.graded else np.nan_to_num(data.labels[task.name], nan=-1)
    return even_weights(data.info["subject"], classes)
