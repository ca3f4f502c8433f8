"""Train the gait event network: python -m gait_pd.training.events.train DATA OUT [--fold K]"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch

from gait_pd.training.events.mocap import Motion, read_trials
from gait_pd.training.events.network import EventNetwork, event_loss
from gait_pd.training.events.samples import Film, make_windows, read_films
from gait_pd.training.export import export_onnx
from gait_pd.training.loop import Schedule, Tensors, optimise

FOLDS = 3
WINDOWS, EPOCHS = 24_000, 16


def folds_of(subjects: Iterable[str]) -> dict[str, int]:
    """People are dealt out in the order of their names, which spreads each diagnosis over the folds."""
    return {subject: index % FOLDS for index, subject in enumerate(sorted(set(subjects)))}


def train(trials: Sequence[Motion], films: Sequence[Film], path: Path, seed: int = 0) -> None:
    """Train for a fixed time and keep the last checkpoint, so that nothing is chosen on held-out people."""
    windows = make_windows(trials, films, WINDOWS, seed)
    torch.manual_seed(seed)
    network = EventNetwork(windows["legs"].shape[2])

    def draw(rng: np.random.Generator, size: int) -> dict[str, np.ndarray]:
        rows = rng.integers(WINDOWS, size=size)
        return {name: values[rows] for name, values in windows.items()}

    def loss(network: EventNetwork, batch: Tensors) -> torch.Tensor:
        batch = {name: values.float() for name, values in batch.items()}
        return event_loss(network(batch.pop("legs")), **batch)

    def rate(done: float) -> float:
        return 8e-3 * min(20 * done, 1 - done)

    optimise(network, Schedule(EPOCHS, 48, rate, weight_decay=0.05, epoch_size=WINDOWS), draw, loss, seed=seed)
    path.parent.mkdir(parents=True, exist_ok=True)
    example = {"legs": windows["legs"][:1].astype(np.float32)}
    export_onnx(network, example, ["events"], path, {"legs": {3: "samples"}})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds mocap/ and koa_pd_nm/")
    parser.add_argument("out", type=Path, help="the ONNX file to write")
    parser.add_argument("--fold", type=int, choices=range(FOLDS), help="leave this fold's people out")
    args = parser.parse_args()
    trials, films = read_trials(args.data / "mocap"), read_films(args.data / "koa_pd_nm")
    fold = folds_of(trial.subject for trial in trials) | folds_of(film.subject for film in films)
    trials = [trial for trial in trials if fold[trial.subject] != args.fold]
    train(trials, [film for film in films if fold[film.subject] != args.fold], args.out)


if __name__ == "__main__":
    main()
