import pytest

torch = pytest.importorskip("torch")

from gait_pd.training.networks import recovgait  # noqa: E402


def test_the_lstm_is_torchs_but_for_its_activation(monkeypatch):
    torch.manual_seed(0)
    ours, reference, sequence = recovgait.ReluLstm(3, 4), torch.nn.LSTM(3, 4, batch_first=True), torch.randn(2, 5, 3)
    reference.load_state_dict(
        {
            "weight_ih_l0": ours.from_input.weight,
            "bias_ih_l0": ours.from_input.bias,
            "weight_hh_l0": ours.from_state.weight,
            "bias_hh_l0": torch.zeros(16),
        }
    )
    monkeypatch.setattr(recovgait.functional, "relu", torch.tanh)
    torch.testing.assert_close(ours(sequence), reference(sequence)[0])
