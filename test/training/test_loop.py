import numpy as np
import pytest

torch = pytest.importorskip("torch")

from gait_pd.errors import InputError  # noqa: E402
from gait_pd.training.loop import Schedule, optimise, task_loss  # noqa: E402
from gait_pd.training.tasks import PARKINSON  # noqa: E402


def trained(error=None, seed=0, target=3.0):
    network = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.zeros_(network.weight)

    def draw(rng, size):
        return {"x": rng.normal(size=(size, 1)).astype(np.float32)}

    def loss(network, batch):
        return (network(batch["x"]) - target * batch["x"]).square().mean()

    optimise(network, Schedule(100, 8, lambda done: 0.1 * (1 - done), epoch_size=16), draw, loss, error, seed)
    return network.weight.item()


def test_training_converges_and_is_seeded():
    assert trained() == pytest.approx(3, abs=0.02)
    assert trained() == trained() != trained(seed=1)


def test_the_checkpoint_with_the_lowest_held_out_error_is_kept():
    assert trained(lambda network: abs(network.weight.item() - 1)) == pytest.approx(1, abs=0.12)


def test_a_diverged_network_is_never_returned():
    with pytest.raises(InputError, match="diverged"):
        trained(target=np.nan)


def test_a_sample_without_a_label_teaches_nothing():
    logits = torch.zeros(2, requires_grad=True)
    task_loss({"parkinson": logits}, {"parkinson": torch.tensor([1, np.nan])}, [PARKINSON]).backward()
    assert logits.grad.tolist() == [-0.5, 0]
