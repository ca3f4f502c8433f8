"""How CMSA-Net is trained: its normalisation, its loss, its schedules and its correction from prior information."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gait_pd.screening.kinds.cmsa_net import JOINTS, PRIORS, Options, views_of
from gait_pd.training.cycle_variation import vary_cycles
from gait_pd.training.dataset import Dataset, even_weights
from gait_pd.training.loop import Schedule, Tensors
from gait_pd.training.networks.cmsa_net import Backbone, discrepancy
from gait_pd.training.tasks import PARKINSON, Task

L1_WEIGHT, L2_WEIGHT = 1e-4, 1e-3


class ZScore(nn.Module):
    """Over the training people, for each channel. What is missing becomes the mean."""

    mean: Tensor
    scale: Tensor

    def __init__(self, values: np.ndarray, subjects: np.ndarray, axes: tuple[int, ...], least_sd: float) -> None:
        super().__init__()
        weights = even_weights(subjects, np.zeros(len(subjects))).reshape(-1, *[1] * (values.ndim - 1))
        weights = weights * np.isfinite(values)
        weights /= weights.sum(axes).clip(1e-12)
        mean = np.nansum(weights * values, axes)
        sd = np.sqrt(np.nansum(weights * (values - mean) ** 2, axes))
        self.register_buffer("mean", torch.tensor(mean).float())
        self.register_buffer("scale", torch.tensor((sd > 1e-6) / np.maximum(sd, least_sd)).float())

    def forward(self, values: Tensor) -> Tensor:
        return ((values.where(~values.isnan(), self.mean) - self.mean) * self.scale).clamp(-8, 8)


class Motion(nn.Module):
    """Each joint's movement about its mean place on the trunk, which neither build nor posture can alter."""

    trunk: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer(
            "trunk", torch.tensor([n for n, name in enumerate(JOINTS) if name.endswith(("shoulder", "hip"))])
        )

    def forward(self, cycles: Tensor) -> Tensor:
        x, y, confidence = cycles.unbind(-1)
        x = x - x.index_select(2, self.trunk).mean(2, keepdim=True)
        return torch.stack([x - x.mean(1, keepdim=True), y - y.mean(1, keepdim=True), confidence], -1)


class CmsaNet(nn.Module):
    def __init__(self, options: Options, data: Dataset) -> None:
        super().__init__()
        views, subjects = views_of(options), data.info["subject"]
        self.shown = nn.Identity() if options.posture else Motion()
        shown = {view: self.shown(torch.as_tensor(data.inputs[view])).numpy() for view in views}
        self.z_scores = nn.ModuleDict({view: ZScore(shown[view], subjects, (0, 1), 0.03) for view in views})
        self.backbone = Backbone(len(views), options.parallel, options.cross_attention, options.mamba)
        if options.priors:
            self.prior_z_score = ZScore(data.inputs["priors"], subjects, (0,), 1e-3)
            self.correction = nn.Linear(len(PRIORS), 2, bias=False)
            nn.init.zeros_(self.correction.weight)

    def forward(self, priors: Tensor | None = None, **views: Tensor) -> Tensors:
        scaled = [z_score(self.shown(views[view])).flatten(2) for view, z_score in self.z_scores.items()]
        logits, layers = self.backbone(scaled)
        final = logits if priors is None else logits.softmax(-1) + self.correction(self.prior_z_score(priors))
        joined = torch.cat([views[view][..., :2].flatten(2) for view in self.z_scores], -1)
        joined = joined.where(~joined.isnan(), 0)
        mean = joined.mean(1)
        features = torch.cat([mean, (joined - mean[:, None]).abs().mean(1)], -1)
        return {
            "parkinson": final[:, 1] - final[:, 0],
            "uncorrected": logits[:, 1] - logits[:, 0],
            "features": features,
            "layers": layers,
        }


def tasks(options: Options) -> tuple[Task, ...]:
    return (PARKINSON,)


def build(options: Options, data: Dataset) -> nn.Module:
    return CmsaNet(options, data)


def augment(inputs: Tensors, options: Options) -> Tensors:
    return inputs | {view: vary_cycles(inputs[view], view) for view in views_of(options) if options.augment}


def loss(network: CmsaNet, outputs: Tensors, labels: Tensors, options: Options) -> Tensor:
    """Equation 21, with the cross-entropy averaged over the batch."""
    label, layers = labels["parkinson"], outputs["layers"]
    weights = torch.where(label == 1, options.positive_weight, 2 - options.positive_weight)
    logit = outputs["uncorrected" if network.backbone.training else "parkinson"]
    total = functional.binary_cross_entropy_with_logits(logit, label, weights)
    if layers.shape[1] == 2:
        total = total + options.mmd_weight * torch.stack([discrepancy(*streams) for streams in layers]).mean()
    matrices = torch.cat([one.flatten() for one in network.backbone.parameters() if one.ndim > 1])
    return total + L1_WEIGHT * matrices.abs().sum() + L2_WEIGHT * matrices.square().sum()


def schedule(options: Options) -> Schedule:
    if options.schedule == "paper":
        main = Schedule(1000, 3072, lambda done: _rate(done, 1e-4), 0.01, (0.9, 0.99), balance=False, choose_by="f1")
    else:
        main = Schedule(8, 32, lambda done: _rate(done, 2e-3), 0.01, (0.9, 0.99), least_epoch_size=800, members=3)
    main = replace(main, epochs=options.epochs or main.epochs, members=options.members or main.members, part="backbone")
    correction = replace(main, epochs=max(1, main.epochs // 2), part="correction")
    return replace(main, then=correction if options.priors else None)


def _rate(done: float, peak: float) -> float:
    """Up over the first fifth, level for two fifths, then down to a hundredth."""
    return peak * float(np.interp(done, [0, 0.2, 0.6, 1], [1e-4, 1, 1, 1e-2]))
