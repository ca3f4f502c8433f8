import pytest

torch = pytest.importorskip("torch")

from gait_pd.training.networks.movinet import MoViNet  # noqa: E402


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    network = MoViNet({"parkinson": (), "schwab_england": (80.0, 90.0, 100.0), "fall_history": ()}, 16)
    with torch.no_grad():
        for layer in network.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum = 1.0
        network(255 * torch.rand(2, 20, 24, 24))  # without real statistics, deep layers would barely reach the output
    return network.eval().requires_grad_(False)


@pytest.mark.parametrize("pieces", [[1] * 12, [5, 7], [2, 1, 9]])
def test_streaming_equals_the_whole_clip(network, pieces):
    clip, outputs = 255 * torch.rand(2, 12, 24, 24), {"next_state": torch.zeros(2, 1)}
    for frames in clip.split(pieces, 1):
        outputs = network(frames, outputs["next_state"])
    for name, values in network(clip).items():
        torch.testing.assert_close(outputs[name], values, atol=1e-4, rtol=1e-4)
    assert (network(frames)["features"] - outputs["features"]).abs().max() > 0.01


def test_the_order_of_frames_matters_and_a_grade_lies_among_its_classes(network):
    clip = 255 * torch.rand(1, 12, 24, 24)
    assert (network(clip)["features"] - network(clip.flip(1))["features"]).abs().max() > 0.01
    assert 80 < network(clip)["schwab_england"] < 100
