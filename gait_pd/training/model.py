"""A model as training leaves it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gait_pd.screening.bundle import Head, calibrated
from gait_pd.screening.history import Arrays
from gait_pd.training.tasks import Task


@dataclass(frozen=True, eq=False)
class Model:
    run: Callable[[Arrays], Mapping[str, Any]]  # each task's logit or value, and any "features" or "novelty"
    arrays: Arrays = field(default_factory=dict)  # for the bundle's arrays.npz
    calibration: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # slope and intercept, by task
    export: Callable[[Path], None] | None = None  # writes the network into a bundle's folder
    tasks: Sequence[Task] = ()  # those that it learnt; `fitting.fit` fills this in

    @property
    def heads(self) -> list[Head]:
        return [Head(task.name, task.graded, *self.calibration.get(task.name, ())) for task in self.tasks]

    def predict(self, inputs: Arrays) -> dict[str, Any]:
        """What its bundle will predict."""
        return calibrated(self.run(inputs), self.heads, self.arrays)
