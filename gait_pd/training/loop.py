"""The one training loop."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from math import ceil, inf
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from gait_pd.errors import InputError
from gait_pd.training.tasks import Task

Tensors = dict[str, Tensor]


@dataclass(frozen=True)
class Schedule:
    """How long and how fast AdamW runs."""

    epochs: int
    batch_size: int
    rate: Callable[[float], float]  # the learning rate, from the share of training that is done
    weight_decay: float = 0.0
    betas: tuple[float, float] = (0.9, 0.999)
    epoch_size: int = 0  # samples drawn in an epoch; 0 for as many as there are
    least_epoch_size: int = 0  # with an `epoch_size` of 0, so that a small cohort is not undertrained
    members: int = 1  # networks that are averaged, each with its checkpoint chosen on another inner fold
    balance: bool = True  # draw people, and the classes of the first task, evenly
    choose_by: str = "loss"  # what a checkpoint is chosen by: "loss" or "f1"
    part: str = ""  # train only this submodule, with the rest frozen
    then: "Schedule | None" = None  # a later phase


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def tensors(arrays: Mapping[str, Any], device: torch.device) -> Tensors:
    return {name: torch.as_tensor(values, device=device) for name, values in arrays.items()}


def optimise(
    network: nn.Module,
    schedule: Schedule,
    draw: Callable[[np.random.Generator, int], Mapping[str, Any]],
    loss: Callable[[Any, Tensors], Tensor],
    error: Callable[[Any], float] | None = None,
    seed: int = 0,
) -> None:
    """Train `network` in place, on a GPU if there is one, and leave it on the CPU, in evaluation mode.

    `draw` gives a batch of the size asked for. `error` scores the network on held-out people after each
    epoch, and the checkpoint with the lowest is kept.
    """
    torch.manual_seed(seed)
    rng, device = np.random.default_rng(seed), best_device()
    trained = network.to(device).get_submodule(schedule.part)
    network.requires_grad_(False)
    trained.requires_grad_(True)
    optimiser = torch.optim.AdamW(
        trained.parameters(), betas=schedule.betas, weight_decay=schedule.weight_decay, fused=True
    )
    steps = max(1, ceil(schedule.epoch_size / schedule.batch_size))
    lowest, checkpoint = inf, None
    for epoch in (progress := trange(schedule.epochs, desc="Training", unit="epoch", leave=False, disable=None)):
        network.eval()
        trained.train()
        for step in range(steps):
            optimiser.param_groups[0]["lr"] = schedule.rate((epoch + (step + 0.5) / steps) / schedule.epochs)
            optimiser.zero_grad()
            value = loss(network, tensors(draw(rng, schedule.batch_size), device))
            value.backward()
            nn.utils.clip_grad_norm_(trained.parameters(), 5.0, foreach=True)
            optimiser.step()
        if not value.isfinite():
            raise InputError(f"training diverged in epoch {epoch + 1}: the loss is {value.item()}")
        with torch.no_grad():
            held_out = error(network.eval()) if error else inf
        if held_out < lowest:
            lowest, checkpoint = held_out, deepcopy(network.state_dict())
        progress.set_postfix({"loss": value.item()} | ({"held out": held_out} if error else {}), refresh=False)
    if checkpoint:
        network.load_state_dict(checkpoint)
    network.cpu().eval().requires_grad_(True)


def task_loss(outputs: Tensors, labels: Tensors, tasks: Sequence[Task], weights: Tensor | None = None) -> Tensor:
    """The sum over tasks of the mean cross-entropy, or squared error if graded, of the samples that have a label."""
    total = []
    for task in tasks:
        known = labels[task.name].isfinite() & outputs[task.name].isfinite()
        output, label = outputs[task.name].where(known, 0), labels[task.name].where(known, 0).float()
        measure = functional.mse_loss if task.graded else functional.binary_cross_entropy_with_logits
        weight = known if weights is None else known * weights
        total.append((measure(output, label, reduction="none") * weight).sum() / weight.sum().clamp(min=1e-9))
    return torch.stack(total).sum()


def run(network: nn.Module, inputs: Mapping[str, np.ndarray], names: Sequence[str], batch_size: int = 256) -> Tensors:
    """Those of the outputs in `names` that the network gives, for any number of samples, on the CPU."""
    device, parts = next(network.parameters()).device, []
    with torch.no_grad():
        for start in range(0, len(next(iter(inputs.values()))), batch_size):
            batch = {name: values[start : start + batch_size] for name, values in inputs.items()}
            outputs = network(**tensors(batch, device))
            parts.append({name: outputs[name].cpu() for name in names if name in outputs})
    return {name: torch.cat([part[name] for part in parts]) for name in parts[0]}
