"""The default gap filler's network and its training."""

from collections.abc import Sequence
from math import cos, pi

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gait_pd.recovery.inpainting import BODY
from gait_pd.training.loop import Schedule, Tensors, optimise
from gait_pd.training.recovery.examples import Walk, occluded_batch

_GAIN = 8.0  # brings offsets in statures near unit size
_DILATIONS = (1, 2, 4, 8, 16, 1, 3, 9, 1)


class GapFiller(nn.Module):
    """Dilated convolutions over time, which reach 2.3 s each way: a stride beyond the middle of the longest gap."""

    def __init__(self, width: int = 96, dropout: float = 0.05) -> None:
        super().__init__()
        self.enter = nn.Conv1d(5 * len(BODY) + 3, width, 3, padding=1)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in _DILATIONS)
        self.layers = nn.ModuleList(nn.Conv1d(width, width, 3, padding=step, dilation=step) for step in _DILATIONS)
        self.dropout = nn.Dropout1d(dropout)
        self.leave = nn.Linear(width, 3 * len(BODY))
        nn.init.zeros_(self.leave.weight)
        nn.init.zeros_(self.leave.bias)

    def forward(self, body: Tensor, travel: Tensor) -> Tensor:
        """Takes `inpainting.network_inputs`, batched and padded with zeros, and gives (batch, grid, BODY, 2)."""
        guess, seen, present = body[..., :2], body[..., 2:], travel[..., 2:]
        usual = (guess * seen).sum(1, keepdim=True) / seen.sum(1, keepdim=True).clamp(min=1)
        joints = torch.cat([2 * guess, _GAIN * (guess - usual), seen], -1)
        state = self.enter((torch.cat([joints.flatten(2), travel], -1) * present).mT).mT
        for norm, layer in zip(self.norms, self.layers, strict=True):
            state = state + self.dropout(layer((functional.relu(norm(state)) * present).mT)).mT
        shift, trust = self.leave(state).unflatten(-1, (-1, 3)).split(2, -1)
        # The sightings at a gap's ends are often the worst, so the network says how far to trust the line between them.
        return usual + trust.sigmoid() * (guess - usual) + shift / _GAIN


def mean_distance(network: nn.Module, batch: Tensors) -> Tensor:
    misses = network(batch["body"], batch["travel"]) - batch["truth"]
    distances = (misses.square().sum(-1) + 1e-5).sqrt()
    return 100 * (distances * batch["weight"]).sum() / batch["weight"].sum().clamp(min=1)


def train_filler(walks: Sequence[Walk], steps: int, seed: int) -> GapFiller:
    """The last checkpoint is kept: the examples never repeat, and the rate has fallen to nothing by then."""

    def rate(done: float) -> float:
        return 3e-3 * min(done / 0.03, (1 + cos(pi * done)) / 2)

    def draw(rng: np.random.Generator, size: int) -> dict[str, np.ndarray]:
        return occluded_batch(walks, size, rng)

    torch.manual_seed(seed)
    network, epochs = GapFiller(), min(steps, 50)
    schedule = Schedule(epochs, 32, rate, weight_decay=0.1, betas=(0.9, 0.98), epoch_size=32 * steps // epochs)
    optimise(network, schedule, draw, mean_distance, seed=seed)
    return network
