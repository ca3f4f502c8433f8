"""MS-TATNet, the Multi-Scale Temporal Attention-Transformer Network.

Three parallel branches of dilated causal convolutions, scaled dot-product attention over their 288 joined channels,
three Transformer layers over up to 8 tokens, temporal pooling, and a linear layer for each task. The paper leaves
these open, so they are ours: a token is the mean of 8 frames, the convolutions have residual connections and
layer normalisation, and dropout is 0.1. Its two-class softmax is the equivalent single logit.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

_BRANCHES = (3, 64), (5, 96), (5, 128)  # kernel size and channels
_DILATIONS = 1, 2, 4, 8
_WIDTH, _TOKEN_FRAMES, _DROPOUT = 128, 8, 0.1


class Branch(nn.Module):
    def __init__(self, inputs: int, kernel: int, channels: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Conv1d(channels if dilation > 1 else inputs, channels, kernel, dilation=dilation)
            for dilation in _DILATIONS
        )
        self.reaches = [(kernel - 1) * dilation for dilation in _DILATIONS]
        self.norm = nn.LayerNorm(channels)

    def forward(self, series: Tensor) -> Tensor:
        series = series.transpose(1, 2)
        for number, (layer, reach) in enumerate(zip(self.layers, self.reaches, strict=True)):
            change = layer(functional.pad(series, (reach, 0))).relu()
            series = series + change if number else change
        return self.norm(series.transpose(1, 2))


class Attention(nn.Module):
    def __init__(self, inputs: int, heads: int) -> None:
        super().__init__()
        self.project, self.heads = nn.Linear(inputs, 3 * _WIDTH), heads

    def forward(self, series: Tensor, present: Tensor) -> Tensor:
        query, key, value = self.project(series).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        scores = query @ key.transpose(-1, -2) / key.shape[-1] ** 0.5
        return (scores.masked_fill(~present[:, None, None], -1e4).softmax(-1) @ value).transpose(1, 2).flatten(2)


class EncoderLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention, self.norm = Attention(_WIDTH, 4), nn.LayerNorm(_WIDTH)
        self.merge = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.Dropout(_DROPOUT))
        self.feed = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 256), nn.ReLU(), nn.Linear(256, _WIDTH), nn.Dropout(_DROPOUT)
        )

    def forward(self, tokens: Tensor, present: Tensor) -> Tensor:
        tokens = tokens + self.merge(self.attention(self.norm(tokens), present))
        return tokens + self.feed(tokens)


class MsTatNet(nn.Module):
    """`mean` and `deviation` standardise a frame. `applies` is (rise or turn, tasks): whether to answer."""

    mean: Tensor
    deviation: Tensor
    applies: Tensor

    def __init__(self, mean: Tensor, deviation: Tensor, frames: int, tasks: Sequence[str], applies: Tensor) -> None:
        super().__init__()
        for name, values in (("mean", mean), ("deviation", deviation), ("applies", applies)):
            self.register_buffer(name, values)
        self.tasks = tasks
        self.branches = nn.ModuleList(Branch(mean.numel() + 1, *shape) for shape in _BRANCHES)
        joined = sum(channels for _, channels in _BRANCHES)
        self.attention, self.shortcut = Attention(joined, 1), nn.Linear(joined, _WIDTH)
        self.places = nn.Parameter(0.02 * torch.randn(frames // _TOKEN_FRAMES, _WIDTH))
        self.encoder = nn.ModuleList(EncoderLayer() for _ in range(3))
        self.norm, self.heads = nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, len(tasks))

    def forward(self, points: Tensor, is_turn: Tensor) -> dict[str, Tensor]:
        """`points` is (batch, frames, ...), NaN where unknown and after the episode; `is_turn` is (batch,) 0 or 1."""
        series = ((points - self.mean) / self.deviation).flatten(2)
        present = (~series.isnan()).any(-1)
        series = torch.cat([series.nan_to_num(), is_turn[:, None, None].expand(-1, series.shape[1], 1)], -1)
        series = torch.cat([branch(series) for branch in self.branches], -1)
        series = (self.shortcut(series) + self.attention(series, present)) * present[..., None]
        tokens = series.unflatten(1, (-1, _TOKEN_FRAMES)).mean(2) + self.places
        present = present[:, ::_TOKEN_FRAMES]
        for layer in self.encoder:
            tokens = layer(tokens, present)
        weights = present[..., None].float()
        features = (self.norm(tokens) * weights).sum(1) / weights.sum(1)
        answers = self.heads(features).masked_fill(~self.applies[is_turn.long()], torch.nan)
        return {task: answers[:, number] for number, task in enumerate(self.tasks)} | {"features": features}
