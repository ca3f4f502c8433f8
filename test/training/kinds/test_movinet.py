import numpy as np
import pytest

torch = pytest.importorskip("torch")

from gait_pd.screening.kinds.movinet import Options  # noqa: E402
from gait_pd.training.dataset import Dataset  # noqa: E402
from gait_pd.training.kinds import movinet  # noqa: E402


def test_each_head_learns_from_the_clips_that_have_its_label():
    torch.manual_seed(0)
    frames = torch.zeros(4, 4, 16, 16)
    for number in range(4):
        frames[number, :, 4 * number : 4 * number + 4] = 255
    labels = {
        "parkinson": np.array([0, 1, 0, 1], np.float32),
        "schwab_england": np.array([100, 80, np.nan, 90], np.float32),
        "fall_history": np.array([np.nan, 1, 1, 0], np.float32),
    }
    options = Options(head_units=64)
    network = movinet.build(options, Dataset({}, labels, {}))
    optimiser, truth = torch.optim.Adam(network.parameters(), 3e-3), {k: torch.as_tensor(v) for k, v in labels.items()}
    for _ in range(15):
        optimiser.zero_grad()
        movinet.loss(network, outputs := network(frames), truth, options).backward()
        optimiser.step()
    assert (outputs["parkinson"] > 0).tolist() == [False, True, False, True]
    assert (outputs["fall_history"][1:] > 0).tolist() == [True, True, False]
    assert outputs["schwab_england"][[0, 1, 3]].tolist() == pytest.approx([100, 80, 90], abs=3)


def test_a_task_without_labels_gets_no_head():
    labels = {"parkinson": np.array([0.0, 1.0]), "fall_history": np.full(2, np.nan)}
    assert list(movinet.build(Options(head_units=8), Dataset({}, labels, {})).classes) == ["parkinson"]
