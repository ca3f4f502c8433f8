"""MoViNet-A0 in its streaming form (Kondratyuk et al. 2021), with a classification head for each task.

Filters, kernels and strides are A0's. Each depthwise convolution is split into a spatial and a causal temporal one,
and squeeze-and-excitation sees the mean of the frames so far, so a clip fed in pieces, with the stream buffers
handed on, gives the same answer as the clip fed whole. Images have one channel.
"""

from collections.abc import Mapping
from math import prod

import torch
from torch import Tensor, nn
from torch.nn import functional

# Output channels, expanded channels, temporal kernel, spatial kernel and spatial stride of each block.
_A0 = (
    (8, 24, 1, 5, 2),
    *((32, 80, 3, 3, 2), (32, 80, 3, 3, 1), (32, 80, 3, 3, 1)),
    *((56, 184, 5, 3, 2), (56, 112, 3, 3, 1), (56, 184, 3, 3, 1)),
    *((56, 184, 5, 3, 1), (56, 184, 3, 3, 1), (56, 184, 3, 3, 1), (56, 184, 3, 3, 1)),
    *((104, 384, 5, 3, 2), (104, 280, 1, 5, 1), (104, 280, 1, 5, 1), (104, 344, 1, 5, 1)),
)
_STEM, _FEATURES = 8, 480


class Stream:
    """The buffers of all layers, packed in one (batch, numbers) state. Whatever the state lacks is zero."""

    def __init__(self, state: Tensor | None, batch: int, frames: int, device: torch.device) -> None:
        self.batch, self.frames, self.kept = batch, frames, list[Tensor]()
        self._state, self._used, self._device = state, 0, device
        self._counts = self._take(1) + torch.arange(1, frames + 1, device=device)
        self.kept.append(self._counts[:, -1:])

    def with_past(self, series: Tensor, frames: int) -> Tensor:
        """(batch, frames, ...) with the `frames` before it in front."""
        joined = torch.cat([self._take(frames, *series.shape[2:]), series], 1)
        self.kept.append(joined[:, -frames:].flatten(1))
        return joined

    def running_mean(self, series: Tensor) -> Tensor:
        """For each frame of (batch, frames, channels), the mean of the stream up to it."""
        totals = self._take(1, series.shape[2]) + series.cumsum(1)
        self.kept.append(totals[:, -1])
        return totals / self._counts[..., None]

    def _take(self, *shape: int) -> Tensor:
        if self._state is None:
            return torch.zeros(self.batch, *shape, device=self._device)
        first, self._used = self._used, self._used + prod(shape)
        part = functional.pad(self._state[:, first : self._used], (0, prod(shape)))
        return part[:, : prod(shape)].reshape(self.batch, *shape)


def _convolution(inputs: int, outputs: int, kernel: int = 1, stride: int = 1, groups: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs))


class Block(nn.Module):
    """An inverted bottleneck over images of shape (batch * frames, channels, height, width)."""

    def __init__(self, inputs: int, outputs: int, expanded: int, frames: int, kernel: int, stride: int) -> None:
        super().__init__()
        self.frames = frames
        self.expand = _convolution(inputs, expanded)
        self.spatial = _convolution(expanded, expanded, kernel, stride, expanded)
        if frames > 1:
            self.temporal = nn.Conv2d(expanded, expanded, (frames, 1), groups=expanded, bias=False)
            self.norm = nn.BatchNorm2d(expanded)
        narrow = 8 * max(1, round(expanded / 32))
        self.gate = nn.Sequential(nn.Linear(expanded, narrow), nn.SiLU(), nn.Linear(narrow, expanded), nn.Sigmoid())
        self.project = _convolution(expanded, outputs)
        nn.init.constant_(self.project[1].weight, 0.2)  # type: ignore[arg-type]
        self.shortcut = nn.Sequential(
            *([nn.AvgPool2d(3, stride, 1)] if stride > 1 else []),
            *([_convolution(inputs, outputs)] if stride > 1 or inputs != outputs else []),
        )

    def forward(self, images: Tensor, stream: Stream) -> Tensor:
        wide = functional.silu(self.spatial(functional.silu(self.expand(images))))
        _, channels, height, width = wide.shape
        if self.frames > 1:
            series = wide.permute(0, 2, 3, 1).reshape(stream.batch, stream.frames, height * width, channels)
            series = self.norm(self.temporal(stream.with_past(series, self.frames - 1).permute(0, 3, 1, 2)))
            wide = functional.silu(series).permute(0, 2, 3, 1).reshape(-1, height, width, channels).permute(0, 3, 1, 2)
        gate = self.gate(stream.running_mean(wide.mean((2, 3)).unflatten(0, (stream.batch, stream.frames))))
        return self.shortcut(images) + self.project(wide * gate.reshape(-1, channels, 1, 1))


class MoViNet(nn.Module):
    """`classes` gives the values of each graded task's classes, and none for a yes-or-no task.

    A graded task's output is the mean of its values under the softmax, whose logits are "<task> classes".
    """

    def __init__(self, classes: Mapping[str, tuple[float, ...]], head_units: int = 2048) -> None:
        super().__init__()
        self.classes = classes
        self.stem = _convolution(1, _STEM, 3, 2)
        inputs = _STEM, *(block[0] for block in _A0)
        self.blocks = nn.ModuleList(Block(before, *block) for before, block in zip(inputs, _A0, strict=False))
        self.project = _convolution(inputs[-1], _FEATURES)
        # After pooling, the paper's 1 x 1 x 1 convolutions are linear layers.
        self.heads = nn.ModuleList(
            nn.Sequential(nn.Linear(_FEATURES, head_units), nn.SiLU(), nn.Linear(head_units, len(values) or 1))
            for values in classes.values()
        )

    def forward(self, frames: Tensor, state: Tensor | None = None) -> dict[str, Tensor]:
        """`frames` is (batch, frames, height, width) from 0 to 255. Given a `state`, it also returns the next one."""
        stream = Stream(state, frames.shape[0], frames.shape[1], frames.device)
        images = (frames.flatten(0, 1)[..., None].float() / 255).permute(0, 3, 1, 2)
        images = functional.silu(self.stem(images)).contiguous(memory_format=torch.channels_last)
        for block in self.blocks:
            images = block(images, stream)
        pooled = functional.silu(self.project(images)).mean((2, 3)).unflatten(0, (stream.batch, stream.frames))
        outputs = {"features": stream.running_mean(pooled)[:, -1]}
        for (task, values), head in zip(self.classes.items(), self.heads, strict=True):
            logits = outputs[f"{task} classes"] = head(outputs["features"])
            outputs[task] = logits.softmax(-1) @ logits.new_tensor(values) if values else logits[:, 0]
        return outputs if state is None else outputs | {"next_state": torch.cat(stream.kept, 1)}
