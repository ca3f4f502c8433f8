"""RecovGait's gated initialiser (section 3.4.1, table 1): five values of a coordinate in, the next one out."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn import functional

from gait_pd.errors import InputError
from gait_pd.recovery.geometry import as_pairs
from gait_pd.recovery.recovgait import FRAME_S, WINDOW
from gait_pd.skeleton import COCO, INDEX
from gait_pd.steps.signal import resample
from gait_pd.training.loop import Schedule, Tensors, optimise
from gait_pd.training.networks.recovgait import ReluLstm
from gait_pd.training.recovery.examples import Walk

_GAIN = 30.0  # brings a frame's motion in statures near unit size


class GatedInitialiser(nn.Module):
    """50 units, as in the paper's ablation. It works on differences, so the place in the image does not matter."""

    def __init__(self, units: int = 50) -> None:
        super().__init__()
        self.gates, self.dense = ReluLstm(1, units), nn.Linear(units, 1)

    def forward(self, window: Tensor) -> Tensor:
        last = window[:, -1]
        return last + self.dense(self.gates(_GAIN * (window - last[:, None])[..., None])[:, -1])[:, 0] / _GAIN


def train_gated(walks: Sequence[Walk], steps: int, seed: int) -> GatedInitialiser:
    """Adam at 0.001 on the squared error, as published."""
    windows = [found for walk in walks if len(found := _windows(walk))]
    if not windows:
        raise InputError(f"no recording shows a joint for {WINDOW + 1} frames running")

    def draw(rng: np.random.Generator, size: int) -> dict[str, np.ndarray]:
        chosen = [windows[index] for index in rng.integers(len(windows), size=16)]
        values = np.concatenate([rng.choice(found, size // 16) for found in chosen])
        return {"values": values * rng.choice(np.array([-1, 1], np.float32), (size, 1))}

    def loss(network: nn.Module, batch: Tensors) -> Tensor:
        return _GAIN**2 * functional.mse_loss(network(batch["values"][:, :-1]), batch["values"][:, -1])

    torch.manual_seed(seed)
    network = GatedInitialiser()
    optimise(network, Schedule(1, 256, lambda _: 1e-3, epoch_size=256 * steps), draw, loss, seed=seed)
    return network


def _windows(walk: Walk) -> np.ndarray:
    """Every unbroken run of six values of a coordinate, in statures."""
    grid_s = np.arange(walk.time_s[walk.whole[0]], walk.time_s[walk.whole[-1]], FRAME_S)
    if len(grid_s) <= WINDOW:
        return np.empty((0, WINDOW + 1), np.float32)
    pixels = as_pairs(walk.xy[:, [INDEX[name] for name in COCO]])
    values = resample(walk.time_s, pixels, grid_s, 0.07) / np.median(walk.stature_px[walk.whole])
    windows = sliding_window_view(values, WINDOW + 1, axis=0).reshape(-1, WINDOW + 1)
    return windows[np.isfinite(windows).all(axis=1)].astype(np.float32)
