"""Training and testing the two shipped bundles of the characteristics kind."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from gait_pd.items.results import FLAG_AT
from gait_pd.screening.features import MEASURES
from gait_pd.screening.history import Arrays
from gait_pd.screening.kinds.characteristics import Options
from gait_pd.training.cohort import load_dataset
from gait_pd.training.dataset import Dataset
from gait_pd.training.evaluation import evaluate
from gait_pd.training.files import write_bundle
from gait_pd.training.fitting import cross_validate, fit
from gait_pd.training.folds import split
from gait_pd.training.metrics import auc, with_intervals
from gait_pd.training.model import Model
from gait_pd.training.public_tables import gaitndd, gaitpdb, weargait, write_walks
from gait_pd.training.tasks import PARKINSON

KIND = "characteristics"
FOLDS = 10
_TABLES = (
    "PhysioNet Gait in Parkinson's Disease 1.0.0 (Hausdorff; ODC-By 1.0), and the preferred-pace walks of "
    "WearGait-PD (doi 10.7303/syn52540892; CC BY 4.0)."
)
_FILMED = (
    "KOA-PD-NM (Kour, Gupta and Arora 2020, doi 10.17632/44pfnysy89.1), as OpenPose keypoints from "
    "clauciorank/pose-estimation-KOA-classification. It is listed as CC BY 4.0, but its README reportedly asks "
    "for non-commercial use."
)


class HeldOut(dict[str, tuple[float, float]]):
    """By recording, the probability and the novelty from a model that did not see its person."""

    @classmethod
    def of(cls, data: Dataset, predictions: Arrays) -> "HeldOut":
        answers = zip(predictions["parkinson"], predictions["novelty"], strict=True)
        return cls(zip(data.info["recording"].tolist(), answers, strict=True))


def ship_signs(cohort: Path, out: Path, repeats: int) -> tuple[Dataset, list[HeldOut]]:
    options = Options("signs")
    data = load_dataset(cohort, KIND, options)
    predictions = [cross_validate(KIND, options, data, FOLDS, seed=seed) for seed in range(repeats)]
    _write(out, options, data, predictions[0], f"Out of fold: {FOLDS} folds split by person, seed 0.", _FILMED)
    return data, [HeldOut.of(data, each) for each in predictions]


def ship_footfalls(folder: Path, out: Path, scratch: Path, repeats: int) -> tuple[Dataset, list[HeldOut]]:
    """The answers are from folds by person. The bundle's card has the harder test of gaitpdb, a site left out."""
    options = Options("footfalls")
    walks = [*gaitpdb(folder / "gaitpdb"), *weargait(folder / "weargait")]
    data = load_dataset(write_walks(scratch / "tables.csv", walks), KIND, options)
    labels, insole = data.labels["parkinson"], data.inputs["device"] == "insole"
    predictions = [cross_validate(KIND, options, data, FOLDS, seed=seed) for seed in range(repeats)]
    by_site = {name: values.copy() for name, values in predictions[0].items()}
    for number, (train, test) in enumerate(split(data, "site")):
        if insole[test].all():
            found = fit(KIND, options, data[train]).predict(data[test].inputs) | {"fold": FOLDS + number}
            for name, values in by_site.items():
                values[test] = found[name]
    protocol = f"Out of fold: each of gaitpdb's sites left out in turn, and weargait in {FOLDS} folds by person."
    model = _write(out, options, data, by_site, protocol, _TABLES)

    print(f"gaitpdb, a site left out: AUC {_auc(data, by_site['parkinson'], insole)}")
    for name, rows in (("gaitpdb", insole), ("weargait", ~insole)):
        areas = [auc(labels[rows], each["parkinson"][rows]) for each in predictions]
        print(
            f"{name}, by person: AUC {np.mean(areas):.3f}; first split {_auc(data, predictions[0]['parkinson'], rows)}"
        )
    _test_without_measures(data, options)
    _test_gaitndd(model, load_dataset(write_walks(scratch / "gaitndd.csv", gaitndd(folder / "gaitndd")), KIND, options))
    return data, [HeldOut.of(data, each) for each in predictions]


def _write(out: Path, options: Options, data: Dataset, predictions: Arrays, protocol: str, about: str) -> Model:
    figures = {"protocol": protocol, "split": "person", "options": asdict(options)}
    model = fit(KIND, options, data)
    write_bundle(out, KIND, options, model, data, figures | {"tasks": evaluate(data, predictions, [PARKINSON])}, about)
    return model


def _test_without_measures(data: Dataset, options: Options) -> None:
    """Each set-up hides from the test folds the measures whose names hold one of its words."""
    setups = {"no width": ["width"], "no variability": ["variability"], "no lengths": ["length", "velocity", "width"]}
    setups |= {"a device that it was not trained on": []}
    found = {name: np.zeros(len(data)) for name in setups}
    for train, test in split(data, count=FOLDS):
        model, inputs = fit(KIND, options, data[train]), data[test].inputs
        for name, words in setups.items():
            hidden = [any(word in measure for word in words) for measure in MEASURES]
            device = inputs["device"] if words else np.full(len(test), "unknown")
            changed = inputs | {"values": np.where(hidden, np.nan, inputs["values"]), "device": device}
            found[name][test] = model.predict(changed)["parkinson"]
    labels, devices = data.labels["parkinson"], data.inputs["device"]
    for name, values in found.items():
        areas = [f"{one} {auc(labels[devices == one], values[devices == one]):.3f}" for one in np.unique(devices)]
        print(f"by person, with {name}: AUC {', '.join(areas)}")


def _test_gaitndd(model: Model, data: Dataset) -> None:
    probabilities, diagnoses = model.predict(data.inputs)["parkinson"], data.info["diagnosis"]
    for name in np.unique(diagnoses):
        own = diagnoses == name
        against = _auc(data, probabilities, own | (diagnoses == "parkinson")) if name != "parkinson" else "-"
        flagged = np.sum(probabilities[own] >= FLAG_AT)
        print(f"gaitndd {name}: {flagged} of {own.sum()} at {FLAG_AT} or more; AUC against the patients {against}")


def _auc(data: Dataset, probabilities: np.ndarray, rows: np.ndarray) -> str:
    columns = data.labels["parkinson"][rows], probabilities[rows], data.info["subject"][rows]
    return "{:.3f} ({:.2f} to {:.2f})".format(*with_intervals(lambda y, p: {"auc": auc(y, p)}, *columns)["auc"])
