"""Varying standardised gait cycles in the ways that should not decide a diagnosis.

With a dozen patients, a network would sooner learn their build, or the pose network's faults on their clothes, than
their gait. These are therefore exchanged between the cycles of a batch, whatever their labels. Lengths are in heights
from shoulder to ankle.
"""

import torch
from torch import Tensor

from gait_pd.items.keypoints import LATERAL
from gait_pd.screening.kinds.cmsa_net import JOINTS

_HARMONICS = 3  # of the stride; what is quicker counts as the pose network's jitter


def vary_cycles(cycles: Tensor, view: str = LATERAL) -> Tensor:
    """`cycles` is (batch, frames, joints, 3), with NaN for a blank joint.

    From the front, only the pose network's jitter and placement vary: a lean or a sway there is the sign itself.
    """
    posture = cycles[..., :2].mean(1, keepdim=True)
    motion = cycles[..., :2] - posture
    stride = (_low_pass(cycles.shape[1]).to(cycles.device) @ motion.flatten(2)).view_as(motion)
    jitter = _of_others(motion - stride) * (1 + _normal(0.4, posture[:, :, :1, :1]))
    if view != LATERAL:
        return torch.cat([posture + _normal(0.005, posture) + stride + jitter, cycles[..., 2:]], -1)
    x, y = (_vary_posture(posture) + _vary_stride(stride)).unbind(-1)
    # The camera's roll, and the parallax between the near and the far side.
    x = x + _each(0.04, x) * (y - 0.5) + _each(0.015, x) * (_joints(x, "left").float() - 0.5)
    points = torch.stack([x, y], -1) + jitter
    return torch.cat([points, cycles[..., 2:]], -1).roll(int(torch.randint(-2, 3, ())), 1)


def _vary_posture(posture: Tensor) -> Tensor:
    x, y = posture.unbind(-1)
    lean = (x[..., _joints(x, "shoulder")] - x[..., _joints(x, "hip")]).mean(-1, keepdim=True)
    # A stoop and bent elbows are added to everyone: a small cohort may show them only in those who are not patients.
    stoop, bend = 0.03 + _each(0.05, x), _each(0.02, x) + _each(0.1, x).abs() * _sometimes(0.3, x)
    x = x + (_of_others(lean) - lean + stoop) * ~_joints(x, "hip", "knee", "ankle") + bend * _joints(x, "wrist")
    return torch.stack([x, _of_others(y)], -1) + _normal(0.015, posture)  # each pose network places a joint its own way


def _vary_stride(stride: Tensor) -> Tensor:
    x, y = (stride * (1 + _normal(0.05, stride[:, :1, :1, :1]))).unbind(-1)
    # A hand may be in a pocket, or carry something.
    still = _sometimes(0.1, x) & _joints(x, "elbow", "wrist")
    x = torch.where(still, x[..., _joints(x, "shoulder")].mean(-1, keepdim=True), x)
    # Some pose networks let a hip follow its knee, and they differ in how high an ankle lifts.
    knees = x[..., _joints(x, "knee")]
    x[..., _joints(x, "hip")] += (_each(0.25, x) - 0.1) * (knees - knees.flip(-1)) / 2
    y = y * (1 + _each(0.2, y))
    # They fail on loose clothes by sliding the upper body down.
    return torch.stack([x, torch.where(_joints(y, "knee", "ankle"), y, _of_others(y))], -1)


def _of_others(values: Tensor) -> Tensor:
    others = values.roll(1, 0)
    return others.where(others.isfinite(), values)


def _normal(sd: float, like: Tensor) -> Tensor:
    return sd * torch.randn_like(like)


def _each(sd: float, like: Tensor) -> Tensor:
    """One normal number for each cycle."""
    return _normal(sd, like[:, :1, :1])


def _sometimes(share: float, like: Tensor) -> Tensor:
    return torch.rand_like(like[:, :1, :1]) < share


def _joints(like: Tensor, *words: str) -> Tensor:
    return torch.tensor([any(word in name for word in words) for name in JOINTS], device=like.device)


def _low_pass(frames: int) -> Tensor:
    lags = torch.arange(frames)[:, None] - torch.arange(frames)
    return torch.cos(2 * torch.pi * lags[..., None] * torch.arange(1, _HARMONICS + 1) / frames).sum(-1) * 2 / frames
