import pytest

torch = pytest.importorskip("torch")

from gait_pd.training.networks.ms_tatnet import MsTatNet  # noqa: E402


@pytest.fixture(scope="module")
def network():
    applies = torch.tensor([[True, True], [True, False]])
    return MsTatNet(torch.zeros(24), torch.ones(24), 64, ["off", "severity"], applies).eval().requires_grad_(False)


def test_it_has_the_papers_twelve_convolutions(network):
    layers = [layer for layer in network.modules() if isinstance(layer, torch.nn.Conv1d)]
    found = [(layer.kernel_size[0], layer.out_channels, layer.dilation[0]) for layer in layers]
    assert found == [(*branch, dilation) for branch in ((3, 64), (5, 96), (5, 128)) for dilation in (1, 2, 4, 8)]


def test_padding_after_an_episode_does_not_reach_the_answer(network):
    points = torch.randn(1, 64, 24)
    points[:, 24:] = torch.nan
    before = network(points, torch.zeros(1))["off"]
    network.places[3:] += torch.randn(5, 128)
    assert before.isfinite().all()
    torch.testing.assert_close(network(points, torch.zeros(1))["off"], before)


def test_a_task_is_not_answered_for_episodes_that_had_no_label(network):
    assert network(torch.randn(2, 64, 24), torch.tensor([0.0, 1.0]))["severity"].isnan().tolist() == [False, True]
