"""Train the gait event network: python -m gait_pd.training.events.train DATA OUT"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from gait_pd.steps.model import NETWORK, TEMPLATE
from gait_pd.training.events.landing import fit_template
from gait_pd.training.events.mocap import Motion, read_trials
from gait_pd.training.events.network import EventNetwork, event_loss
from gait_pd.training.events.samples import Film, make_windows, read_films
from gait_pd.training.export import export_onnx
from gait_pd.training.loop import Schedule, Tensors, optimise

FOLDS = 3


def folds_of(*collections: Sequence[Motion | Film]) -> dict[str, int]:
    """Each collection's people are dealt out in the order of their names, which spreads each diagnosis."""
    names = (sorted({one.subject for one in collection}) for collection in collections)
    return {subject: index % FOLDS for subjects in names for index, subject in enumerate(subjects)}


def train(
    trials: Sequence[Motion],
    films: Sequence[Film],
    folder: Path,
    without_fold: int | None = None,
    count: int = 20_000,
    epochs: int = 12,
) -> None:
    """Train on `count` windows and keep the last checkpoint, so that nothing is chosen on held-out people."""
    kept = {subject for subject, fold in folds_of(trials, films).items() if fold != without_fold}
    trials = [trial for trial in trials if trial.subject in kept]
    windows = make_windows(trials, [film for film in films if film.subject in kept], count)
    torch.manual_seed(0)
    network = EventNetwork(windows["legs"].shape[2])

    def draw(rng: np.random.Generator, size: int) -> dict[str, np.ndarray]:
        rows = rng.integers(count, size=size)
        return {name: values[rows] for name, values in windows.items()}

    def loss(network: EventNetwork, batch: Tensors) -> torch.Tensor:
        batch = {name: values.float() for name, values in batch.items()}
        return event_loss(network(batch.pop("legs")), **batch)

    def rate(done: float) -> float:
        return 8e-3 * min(20 * done, 1 - done)

    optimise(network, Schedule(epochs, 48, rate, weight_decay=0.05, epoch_size=count), draw, loss)
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / TEMPLATE, **vars(fit_template(trials)))
    example = {"legs": windows["legs"][:1].astype(np.float32)}
    export_onnx(network, example, ["events"], folder / NETWORK, {"legs": {3: "samples"}})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds mocap/ and koa_pd_nm/")
    parser.add_argument("out", type=Path, help="the folder to write")
    args = parser.parse_args()
    train(read_trials(args.data / "mocap"), read_films(args.data / "koa_pd_nm"), args.out)


if __name__ == "__main__":
    main()
