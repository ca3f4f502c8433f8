"""The recurrent networks of RecovGait."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class ReluLstm(nn.Module):
    """An LSTM with ReLU in place of tanh, as the paper's tables have it; torch's own has no such option."""

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.from_input, self.from_state = nn.Linear(inputs, 4 * units), nn.Linear(units, 4 * units, bias=False)

    def forward(self, sequence: Tensor) -> Tensor:
        """From (batch, steps, inputs) to (batch, steps, units). Gates are in torch's order."""
        outputs: list[Tensor] = []
        cell: Tensor | float = 0.0
        for drive in self.from_input(sequence).unbind(1):
            admit, keep, new, show = (drive + self.from_state(outputs[-1]) if outputs else drive).chunk(4, -1)
            cell = keep.sigmoid() * cell + admit.sigmoid() * functional.relu(new)
            outputs.append(show.sigmoid() * functional.relu(cell))
        return torch.stack(outputs, 1)


class LstmClassifier(nn.Module):
    """Table 2. Its output shapes show that the 50 frames enter together, as a single step."""

    def __init__(self, mean: Tensor, spread: Tensor) -> None:
        super().__init__()
        self.mean, self.spread = nn.Buffer(mean), nn.Buffer(spread)
        self.layers = nn.Sequential(
            ReluLstm(mean.numel(), 128), nn.Dropout(0.2), ReluLstm(128, 64), nn.Flatten(), nn.Linear(64, 32), nn.ReLU()
        )
        self.decide = nn.Sequential(nn.Dropout(0.2), nn.Linear(32, 1))

    def forward(self, pose: Tensor) -> dict[str, Tensor]:
        features = self.layers(((pose - self.mean) / self.spread).flatten(1)[:, None])
        return {"parkinson": self.decide(features)[:, 0], "features": features}
