from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from gait_pd.screening.kinds.cmsa_net import Options  # noqa: E402
from gait_pd.training.cycle_variation import vary_cycles  # noqa: E402
from gait_pd.training.dataset import Dataset  # noqa: E402
from gait_pd.training.fitting import fit  # noqa: E402
from gait_pd.training.kinds import cmsa_net  # noqa: E402
from gait_pd.training.loop import tensors  # noqa: E402
from gait_pd.training.metrics import auc  # noqa: E402
from gait_pd.training.networks.cmsa_net import discrepancy  # noqa: E402


def cohort(seed, sway=0.0, age_gap_y=0.0, count=60):
    """Noise, but for the patients' frontal sway and their age."""
    rng, labels = np.random.default_rng(seed), np.arange(count, dtype=np.float32) % 2
    lateral, frontal = rng.normal(0, 0.02, (2, count, 50, 13, 3)).astype(np.float32)
    frontal[:, :, 1:7, 0] += sway * labels[:, None, None] * np.sin(np.linspace(0, 2 * np.pi, 50))[:, None]
    priors = np.full((count, 7), np.nan, np.float32)
    priors[:, 1] = rng.normal(60 + age_gap_y * labels, 2)
    inputs = {"lateral": lateral, "frontal": frontal, "priors": priors}
    return Dataset(inputs, {"parkinson": labels}, {"subject": np.arange(count)})


def held_out_auc(options, **signs):
    test = cohort(1, **signs)
    return auc(test.labels["parkinson"], fit("cmsa_net", options, cohort(0, **signs)).predict(test.inputs)["parkinson"])


@pytest.fixture
def brief(monkeypatch):
    full = cmsa_net.schedule

    def shortened(options):
        main = replace(full(options), epochs=2, epoch_size=160, batch_size=16, members=1)
        return replace(main, then=main.then and replace(main.then, epochs=1, epoch_size=64, rate=lambda done: 0.1))

    monkeypatch.setattr(cmsa_net, "schedule", shortened)


def test_fusion_learns_a_sign_that_only_the_frontal_view_shows(brief):
    assert held_out_auc(Options(views="dual", priors=True, augment=False), sway=0.15) > 0.95


def test_the_correction_learns_from_prior_information(brief):
    assert held_out_auc(Options(priors=True), age_gap_y=15) > 0.95


@pytest.mark.parametrize("change", [{}, {"mamba": False}, {"cross_attention": False}, {"parallel": False}])
def test_every_weight_of_each_ablation_is_trained(change):
    data, options = cohort(0, count=8), Options(views="dual", priors=True, **change)
    network = cmsa_net.build(options, data)
    outputs = network(**tensors(data.inputs, "cpu"))
    outputs["parkinson"].sum().backward()
    assert all(weights.grad is not None for weights in network.parameters())
    names = " ".join(network.state_dict())
    assert ("A_log" in names, "crossings" in names) == (options.mamba, options.cross_attention and options.parallel)


def test_the_discrepancy_is_that_of_equation_15():
    x, y = np.random.default_rng(0).normal([[[0]], [[1]]], 1, (2, 7, 3))
    both = np.r_[x, y]
    distances = np.linalg.norm(both[:, None] - both, axis=-1)
    kernel = np.exp(-((distances / np.median(distances[np.triu_indices(14, 1)])) ** 2))
    squared = (kernel[:7, :7].sum() - 7) / 42 + (kernel[7:, 7:].sum() - 7) / 42 - 2 * kernel[:7, 7:].mean()
    assert discrepancy(torch.tensor(x), torch.tensor(y)).item() == pytest.approx(np.sqrt(squared))


def test_the_paper_s_schedule():
    schedule = cmsa_net.schedule(Options(schedule="paper", priors=True))
    assert (schedule.epochs, schedule.batch_size, schedule.betas, schedule.choose_by) == (1000, 3072, (0.9, 0.99), "f1")
    assert [schedule.rate(done) for done in (0, 0.2, 0.6, 1)] == pytest.approx([1e-8, 1e-4, 1e-4, 1e-6])
    assert (schedule.part, schedule.then.part, schedule.then.epochs) == ("backbone", "correction", 500)


def test_variation_keeps_the_stride_and_the_blanks():
    torch.manual_seed(0)
    cycles, sizes = torch.zeros(64, 50, 13, 3), torch.linspace(0.05, 0.25, 64)[torch.randperm(64)]
    cycles[:, :, -1, 0] = sizes[:, None] * torch.sin(torch.arange(50) * torch.pi / 25)
    cycles[:, :, 0] = torch.nan
    varied = vary_cycles(cycles)
    assert torch.equal(varied.isnan(), cycles.isnan())
    torch.testing.assert_close(varied[:, :, -1, 0].std(1) * 2**0.5, sizes, rtol=0.2, atol=0)
