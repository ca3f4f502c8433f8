"""Mamba-2 (Dao and Gu 2024) in plain torch, with the parameter names and shapes of mamba-ssm's `Mamba2`."""

import math
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

_FUSED_CHUNK = 64  # the fused scan needs a power of two; the result does not depend on it


class Mamba2(nn.Module):
    """Maps (batch, time, width) to the same shape, causally. It has one group: the heads share B and C."""

    def __init__(self, width: int, state: int, heads: int, kernel: int = 4, expand: int = 2) -> None:
        super().__init__()
        self.inner, self.state, self.heads = expand * width, state, heads
        mixed = self.inner + 2 * state
        self.in_proj = nn.Linear(width, self.inner + mixed + heads, bias=False)
        self.conv1d = nn.Conv1d(mixed, mixed, kernel, groups=mixed, padding=kernel - 1)
        step = torch.empty(heads).uniform_(math.log(0.001), math.log(0.1)).exp()
        self.dt_bias = nn.Parameter(step.expm1().log())
        self.A_log = nn.Parameter(torch.empty(heads).uniform_(1, 16).log())
        self.D = nn.Parameter(torch.ones(heads))
        self.norm = nn.RMSNorm(self.inner, eps=1e-5)
        self.out_proj = nn.Linear(self.inner, width, bias=False)

    def forward(self, sequence: Tensor) -> Tensor:
        gate, mixed, step = self.in_proj(sequence).split([self.inner, self.inner + 2 * self.state, self.heads], -1)
        x, b, c = functional.silu(self._convolve(mixed)).split([self.inner, self.state, self.state], -1)
        x = x.unflatten(-1, (self.heads, -1))
        step, decay = functional.softplus(step + self.dt_bias), -self.A_log.exp()
        if x.is_cuda and (fused := fused_scan()):
            y = fused(x, step, decay, b[:, :, None], c[:, :, None], _FUSED_CHUNK)
        else:
            y = scan(x, step, decay, b, c)
        return self.out_proj(self.norm((y + self.D[:, None] * x).flatten(2) * functional.silu(gate)))

    def _convolve(self, mixed: Tensor) -> Tensor:
        if self.conv1d.kernel_size == (1,):  # a product is many times quicker than the convolution that it equals
            weight, bias = self.conv1d.parameters()
            return mixed * weight.flatten() + bias
        return self.conv1d(mixed.mT)[..., : mixed.shape[1]].mT


def scan(x: Tensor, step: Tensor, decay: Tensor, b: Tensor, c: Tensor) -> Tensor:
    """The state space model in its dual form, y = M x, where M[t, s] = c[t] . b[s] step[s] exp(decay sum(step(s, t])).

    `x` is (batch, time, heads, width), `step` (batch, time, heads), `decay` (heads,), and `b` and `c` (batch, time,
    state). M is formed whole, which for a gait cycle's 50 frames is quicker than in blocks, and gives the same.
    """
    total = (step * decay).mT.cumsum(-1)
    weights = (total[..., :, None] - total[..., None, :]).clamp(max=0).exp() * (c @ b.mT).tril()[:, None]
    return (weights @ (x * step[..., None]).transpose(1, 2)).transpose(1, 2)


@cache
def fused_scan() -> Callable[..., Tensor] | None:
    """mamba-ssm's Triton kernel for `scan`, if it is installed."""
    try:
        from mamba_ssm.ops.triton.ssd_combined import mamba_chunk_scan_combined
    except ImportError:
        return None
    return mamba_chunk_scan_combined
