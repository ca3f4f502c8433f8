"""The network that steps/events.py runs, and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_DILATIONS = 1, 2, 4, 8, 6, 2, 1  # with the first layer, 26 samples on either side


class EventNetwork(nn.Module):
    """(batch, side, channels, samples) to (batch, side, kind, 3, samples): nearness logit, offset and log deviation."""

    def __init__(self, channels: int, width: int = 48) -> None:
        super().__init__()
        self.first = nn.Conv1d(2 * channels, width, 5, padding=2)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.BatchNorm1d(width), nn.SiLU(), nn.Conv1d(width, width, 3, padding=step, dilation=step))
            for step in _DILATIONS
        )
        self.last = nn.Sequential(nn.BatchNorm1d(width), nn.SiLU(), nn.Conv1d(width, 6, 1))

    def forward(self, legs: Tensor) -> Tensor:
        hidden = self.first(torch.cat([legs, legs.flip(1)], dim=2).flatten(0, 1))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.last(hidden).reshape(-1, 2, 2, 3, legs.shape[-1])


def event_loss(output: Tensor, nearness: Tensor, offset: Tensor, weight: Tensor, label_sd: Tensor) -> Tensor:
    """Cross-entropy on nearness, and near each event a Laplace likelihood that allows for the label's own error."""
    logit, estimate, log_sd = output.float().unbind(3)
    finding = functional.binary_cross_entropy_with_logits(logit, nearness, reduction="none")
    scale = ((2 * log_sd.clamp(-4, 2)).exp() + label_sd**2).sqrt() / 2**0.5
    timing = ((estimate - offset).abs() / scale + scale.log()) * nearness * (offset.abs() < 3)
    return ((finding + 0.3 * timing) * weight).mean()
