"""Small simulated cohorts, and a kind of model that trains in a moment."""

import sys
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np

from gait_pd.items.person import Person
from gait_pd.parameters import Settings, parameter
from gait_pd.pipeline import Config, segments
from gait_pd.screening import kinds
from gait_pd.screening.history import History, Sample
from gait_pd.simulator import HEALTHY, PARKINSONIAN, simulate
from gait_pd.sources.keypoint_file import write_keypoint_file


def write_cohort(folder, people=12):
    """Odd-numbered people are patients."""
    lines = ["Subject,Diagnosis,Lateral,Height (cm),Age"]
    for number in range(people):
        walker = (HEALTHY, PARKINSONIAN)[number % 2]
        walker = replace(walker, step_length_m=walker.step_length_m + 0.003 * number)
        write_keypoint_file(folder / f"{number}.npz", simulate(walker, 1, 4.0, seed=number).keypoints())
        lines.append(f"P{number},{('Healthy', 'PD')[number % 2]},{number}.npz,170,{60 + number // 2}")
    (folder / "cohort.csv").write_text("\n".join(lines) + "\n")
    return folder / "cohort.csv"


def samples_of(kind, options, items, person=None):
    history, found = History(person or Person()), []
    for segment in segments(items, Config(), history.person):
        history.add(segment)
        found += kind.samples(history, options)
    return found


@dataclass(frozen=True)
class StrideOptions(Settings):
    gain: float = parameter(20.0, "Log odds for each body height by which a step is short.")


def add_stride_kind(monkeypatch):
    """Add the kind "stride", which needs no torch: short steps are parkinsonian."""

    def samples(history, options):
        steps = [step for step in history.segment.steps if not step.excluded]
        return [
            Sample("cycle", s.start_s, s.heel_strike_s, {"length": np.array(s.step_length_statures)}) for s in steps
        ]

    def outputs(arrays, options, inputs):
        return {"parkinson": options.gain * (arrays["middle"] - inputs["length"])}

    def fit(data, options, seed):
        from gait_pd.training.model import Model

        means = [data.inputs["length"][data.labels["parkinson"] == label].mean() for label in (0, 1)]
        arrays = {"middle": np.array(np.mean(means))}
        return Model(lambda inputs: outputs(arrays, options, inputs), arrays)

    def tasks(options):
        from gait_pd.training.tasks import PARKINSON

        return (PARKINSON,)

    names = [*kinds.kind_names(), "stride"]
    monkeypatch.setattr(kinds, "kind_names", lambda: names)
    live = SimpleNamespace(Options=StrideOptions, samples=samples, predict=lambda b, x: outputs(b.arrays, b.options, x))
    monkeypatch.setitem(sys.modules, "gait_pd.screening.kinds.stride", live)
    monkeypatch.setitem(sys.modules, "gait_pd.training.kinds.stride", SimpleNamespace(tasks=tasks, fit=fit))
