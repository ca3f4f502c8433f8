"""A model of a whole walk's gait characteristics, after Rehman et al. 2019.

Departures from the paper:
- The classifier is logistic regression, not a random forest. It does as well on the public cohorts
  (`gait_pd.training.comparison`), and a linear model can do without a measure and name its drivers.
- By default the characteristics are made free of time, so that slowness alone is no evidence.
- It has a centre and weights for each measuring device, since insoles, mats and cameras place events differently.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from math import nan
from typing import TYPE_CHECKING, Any

import numpy as np

from gait_pd.errors import InputError
from gait_pd.items.results import Measure
from gait_pd.measures.pool import measure_walk
from gait_pd.parameters import Settings, parameter
from gait_pd.screening.features import FEATURES, MEASURES, derive, feature_names
from gait_pd.screening.history import Arrays, History, Sample
from gait_pd.screening.linear import Linear

if TYPE_CHECKING:
    from gait_pd.screening.bundle import Bundle

CAMERA = "camera"
_DRIVERS = 3
_LEAST_PART = 0.1  # of the log odds, to be named as a driver


@dataclass(frozen=True)
class Options(Settings):
    features: str = parameter(
        "footfalls,signs", "Measures, features or the groups footfalls, signs and paper, separated by commas."
    )
    task: str = parameter("parkinson", "What to predict.", choices=("parkinson", "fall_history"))

    def __post_init__(self) -> None:
        super().__post_init__()
        feature_names(self.features)


def samples(history: History, options: Options) -> list[Sample]:
    usable = [step for step in history.steps if not step.excluded] if history.segment.last else []
    if not usable or history.segment.quality.status != "ok":
        return []
    measures = measure_walk(history.steps, history.episodes, history.segment.scale)
    return [Sample("walk", usable[0].start_s, usable[-1].heel_strike_s, inputs_of(measures))]


def inputs_of(measures: Iterable[Measure], device: str = CAMERA) -> Arrays:
    known = {measure.name: (measure.value, measure.uncertainty) for measure in measures}
    values, uncertainties = np.transpose([known.get(name, (nan, nan)) for name in MEASURES])
    return {"values": values, "uncertainties": uncertainties, "device": np.array(device)}


def predict(bundle: "Bundle", inputs: Arrays) -> dict[str, Any]:
    try:
        return run(bundle.arrays, bundle.tasks[0].name, inputs)
    except (KeyError, IndexError, ValueError) as error:
        raise InputError(f"the model {bundle.folder} has damaged arrays: {error}") from None


def run(arrays: Arrays, task: str, inputs: Arrays) -> dict[str, Any]:
    """`arrays` holds the features' `names`, and a `Linear` for each of `devices` and a last for any other."""
    names, devices = arrays["names"].tolist(), arrays["devices"].tolist()
    features, errors = derive(inputs["values"], inputs["uncertainties"], names)
    logits, novelties, drivers = [], [], []
    for walk, error, device in zip(features, errors, inputs["device"], strict=True):
        row = devices.index(device) if device in devices else -1
        model = Linear(*(arrays[field.name][row] for field in fields(Linear)))
        logit, parts, novelty = model.judge(walk, error)
        support = np.nan_to_num(parts * np.sign(logit))
        strongest = [column for column in np.argsort(-support)[:_DRIVERS] if support[column] > _LEAST_PART]
        logits.append(logit)
        novelties.append(novelty)
        drivers.append(tuple(_words(names[column], walk[column] > model.centre[column]) for column in strongest))
    return {task: np.array(logits), "novelty": np.array(novelties), "drivers": drivers}


def _words(name: str, high: bool) -> str:
    return FEATURES[name].high if high else FEATURES[name].low
