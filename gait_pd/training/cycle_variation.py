"""Varying standardised gait cycles in the ways that say nothing of a diagnosis.

With a dozen patients, a network would sooner learn their build and posture, or the pose network's faults on their
clothes, than their gait. These are therefore exchanged between the cycles of a batch, whatever their labels.
"""

import torch
from torch import Tensor

from gait_pd.screening.kinds.cmsa_net import JOINTS

_HARMONICS = 3  # of the stride; what is quicker counts as the pose network's jitter
_OFFSET_SD = 0.015  # of a joint's placement, in heights from shoulder to ankle
_STILL_ARM_SHARE = 0.1


def vary_cycles(cycles: Tensor) -> Tensor:
    """`cycles` is (batch, frames, joints, 3), with NaN for a blank joint."""
    count, frames = cycles.shape[:2]

    def normal(sd: float, *shape: int) -> Tensor:
        return sd * torch.randn(count, 1, *shape or (1,), device=cycles.device)

    def joints(*words: str) -> Tensor:
        return torch.tensor([any(word in name for word in words) for name in JOINTS], device=cycles.device)

    def of_others(values: Tensor) -> Tensor:
        others = values.roll(1, 0)
        return others.where(others.isfinite(), values)

    posture = cycles[..., :2].mean(1, keepdim=True)
    motion = cycles[..., :2] - posture
    stride = (_low_pass(frames).to(cycles.device) @ motion.flatten(2)).view_as(motion)
    jitter = of_others(motion - stride) * (1 + normal(0.4, 1, 1))
    x, y = (stride * (1 + normal(0.05, 1, 1))).unbind(-1)

    # A hand may be in a pocket, or carry something.
    still = (torch.rand_like(normal(1)) < _STILL_ARM_SHARE) & joints("elbow", "wrist")
    x = torch.where(still, x[..., joints("shoulder")].mean(-1, keepdim=True), x)
    # Some pose networks let a hip follow its knee, and they differ in how high an ankle lifts.
    x[..., joints("hip")] += (normal(0.25) - 0.1) * (x[..., joints("knee")] - x[..., joints("knee")].flip(-1)) / 2
    y = y * (1 + normal(0.2))
    # Pose networks fail on loose clothes by sliding the upper body down.
    y = torch.where(joints("knee", "ankle"), y, of_others(y))
    x, y = (torch.stack([x, y], -1) + posture).unbind(-1)
    # The camera's roll, and the parallax between the near and the far side.
    x = x + normal(0.04) * (y - 0.5) + normal(0.015) * (joints("left").float() - 0.5)
    points = torch.stack([x, y], -1) + jitter + normal(_OFFSET_SD, len(JOINTS), 2)
    return torch.cat([points, cycles[..., 2:]], -1).roll(int(torch.randint(-2, 3, ())), 1)


def _low_pass(frames: int) -> Tensor:
    lags = torch.arange(frames)[:, None] - torch.arange(frames)
    return torch.cos(2 * torch.pi * lags[..., None] * torch.arange(1, _HARMONICS + 1) / frames).sum(-1) * 2 / frames
