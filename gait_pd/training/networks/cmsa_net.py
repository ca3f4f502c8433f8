"""CMSA-Net (section 3.3 and table 2 of its paper): self-attention and Mamba-2 in turn, joined by cross-attention.

The paper does not say how time reaches its linear classifier. Here it is averaged, which needs the fewest weights.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from gait_pd.steps.cycles import CYCLE_FRAMES
from gait_pd.training.networks.mamba2 import Mamba2

WIDTH, HEADS, LAYERS, FEED_FORWARD, STATE, DROPOUT = 39, 3, 4, 64, 32, 0.2


class Attention(nn.Module):
    """Equations 5 to 8, with a residual connection and layer normalisation."""

    def __init__(self, dropout: float = 0.0) -> None:
        super().__init__()
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.dropout, self.norm = nn.Dropout(dropout), nn.LayerNorm(WIDTH)

    def forward(self, own: Tensor, other: Tensor) -> Tensor:
        parts = self.query(own), self.key(other), self.value(other)
        mixed = functional.scaled_dot_product_attention(*(x.unflatten(-1, (HEADS, -1)).transpose(1, 2) for x in parts))
        return self.norm(own + self.dropout(self.out(mixed.transpose(1, 2).flatten(2))))


class SelfAttentionBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention, self.norm = Attention(DROPOUT), nn.LayerNorm(WIDTH)
        self.feed_forward = nn.Sequential(
            nn.Linear(WIDTH, FEED_FORWARD), nn.ReLU(), nn.Linear(FEED_FORWARD, WIDTH), nn.Dropout(DROPOUT)
        )

    def forward(self, x: Tensor) -> Tensor:
        x = self.attention(x, x)
        return self.norm(x + self.feed_forward(x))


class MambaBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mixer = Mamba2(WIDTH, STATE, HEADS, kernel=1, expand=1)
        self.dropout, self.norm = nn.Dropout(DROPOUT), nn.LayerNorm(WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(x + self.dropout(self.mixer(x)))


class Backbone(nn.Module):
    """From one or two views of (batch, frames, WIDTH) to two logits, and each layer's features of each stream."""

    def __init__(self, views: int, parallel: bool = True, cross_attention: bool = True, mamba: bool = True) -> None:
        super().__init__()
        streams = views if parallel else 1
        self.join = nn.Linear(views * WIDTH, WIDTH) if streams < views else None
        self.position = nn.Parameter(0.02 * torch.randn(CYCLE_FRAMES, WIDTH))
        self.layers = nn.ModuleList(
            nn.ModuleList(MambaBlock() if mamba and layer % 2 else SelfAttentionBlock() for _ in range(streams))
            for layer in range(LAYERS)
        )
        crossed = LAYERS if cross_attention and streams == 2 else 0
        self.crossings = nn.ModuleList(nn.ModuleList([Attention(), Attention()]) for _ in range(crossed))
        self.classifier = nn.Linear(streams * WIDTH, 2)

    def forward(self, views: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        streams = [x + self.position for x in ([self.join(torch.cat(list(views), -1))] if self.join else views)]
        features = []
        for number, blocks in enumerate(self.layers):
            streams = [block(x) for block, x in zip(blocks.children(), streams, strict=True)]
            features.append(torch.stack([x.mean(1) for x in streams]))
            if self.crossings:
                pairs = zip(self.crossings[number].children(), streams, reversed(streams), strict=True)
                streams = [attend(own, other) for attend, own, other in pairs]
        return self.classifier(torch.cat(streams, -1).mean(1)), torch.stack(features)


def discrepancy(x: Tensor, y: Tensor) -> Tensor:
    """The maximum mean discrepancy between two batches of equal size (equations 15 and 16)."""
    count, both = len(x), torch.cat([x, y])
    norms = both.square().sum(1)
    squared = (norms[:, None] + norms - 2 * both @ both.T).clamp(min=0)
    apart = ~torch.eye(2 * count, dtype=torch.bool, device=x.device)
    kernel = (-squared / squared.detach()[apart].median().clamp(min=1e-9)).exp() * apart
    within = (kernel[:count, :count].sum() + kernel[count:, count:].sum()) / max(count * (count - 1), 1)
    return (within - 2 * kernel[:count, count:].mean()).clamp(min=1e-8).sqrt()  # the estimate can fall below zero
