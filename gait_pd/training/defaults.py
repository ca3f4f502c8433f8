"""Refit the default verdict: `python -m gait_pd.training.defaults DATA PREDICTIONS`.

It trains the `characteristics` and `signs` bundles, fits the rules that combine them with `cmsa_net`, writes all
of that into the package, and prints the figures of docs/screening.md.
"""

import json
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from math import nan
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gait_pd.errors import InputError
from gait_pd.items.results import Assessment, Classification
from gait_pd.pipeline import Config, assessments
from gait_pd.screening.bundle import SHIPPED, load_bundle
from gait_pd.screening.findings import pool_findings
from gait_pd.screening.rules import CLEARED, FLAGGED, RULES, Rule
from gait_pd.screening.settings import DEFAULT_MODELS, FOOTFALLS, NETWORK, SIGNS, AssessmentSettings, ClassifierSettings
from gait_pd.screening.verdict import screen, unfit
from gait_pd.sources.cohort import read_cohort, word
from gait_pd.sources.recording import read_inputs
from gait_pd.sources.table import read_table
from gait_pd.training.dataset import Dataset
from gait_pd.training.metrics import auc
from gait_pd.training.rules import fit_rule, rules_out_of_fold, with_rates
from gait_pd.training.shipped_linear import FOLDS, HeldOut, ship_footfalls, ship_signs

REPEATS = 5  # of the cross-validation, each with other folds: with so few patients one split is mostly luck


def main() -> None:
    parser = ArgumentParser(description="Refit the default verdict and its two linear models.")
    parser.add_argument("data", type=Path, help="the folder of public data sets that docs/data.md describes")
    parser.add_argument("predictions", type=Path, help="the predictions.csv of the shipped cmsa_net's training report")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="where the bundles and the rules go")
    args = parser.parse_args()
    try:
        refit(args.data, args.predictions, args.out)
    except InputError as error:
        parser.exit(2, f"{error}\n")


def refit(data: Path, predictions: Path, out: Path) -> None:
    network_answers = _network_answers(predictions)
    cohort = data / "koa_pd_nm" / "cohort.csv"
    with TemporaryDirectory() as scratch:
        tables, table_answers = ship_footfalls(data, out / FOOTFALLS, Path(scratch), REPEATS)
    filmed, signs_answers = ship_signs(cohort, out / SIGNS, REPEATS)
    footfalls = load_bundle(out / FOOTFALLS).predict(filmed.inputs)
    shared = {NETWORK: network_answers, FOOTFALLS: HeldOut.of(filmed, footfalls)}
    answers = [{SIGNS: repeat, **shared} for repeat in signs_answers]
    walks, info = _assessed(cohort)
    committees = DEFAULT_MODELS, (SIGNS, FOOTFALLS), (SIGNS,), (NETWORK,)
    rules = [_camera_rule(walks, info, answers, models) for models in committees]
    rules.append(_table_rule(tables, table_answers))
    versions = {name: load_bundle(name if name == NETWORK else out / name).version for name in DEFAULT_MODELS}
    document = {"fitted_to": versions, "rules": [asdict(rule) for rule in rules]}
    (out / RULES.name).write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")


def _network_answers(predictions: Path) -> HeldOut:
    rows = read_table(predictions, ["recording", "parkinson", "novelty"])
    samples = (_finding(row.text("recording"), row.number("parkinson"), row.number("novelty")) for row in rows)
    return HeldOut({one.model: (one.probability, one.novelty) for one in pool_findings(samples)})


def _assessed(cohort: Path) -> tuple[list[Assessment], Dataset]:
    """Each recording's longest walk, without findings, and who it is of."""
    entries, config = read_cohort(cohort), Config(classifier=ClassifierSettings("none"))
    found = (assessments(read_inputs(entry.inputs), config, entry.person) for entry in entries if entry.inputs)
    walks = [max(each, key=lambda walk: sum(not step.excluded for step in walk.steps)) for each in found]
    columns = np.transpose([(entry.name, entry.subject, word(entry.row, "diagnosis")) for entry in entries])
    info = dict(zip(("recording", "subject", "diagnosis"), columns, strict=True))
    return walks, Dataset({}, {"parkinson": 1.0 * (info["diagnosis"] == "parkinson")}, info)


def _camera_rule(
    walks: Sequence[Assessment], info: Dataset, repeats: Sequence[dict[str, HeldOut]], models: Sequence[str]
) -> Rule:
    """Every walk goes through `screen`, with answers and a rule that did not see its person, so abstentions count."""
    settings, names = AssessmentSettings(), info.info["recording"]
    fit = np.array([not unfit(walk, settings) for walk in walks])
    labels, probabilities, tables = [], [], []
    for seed, answers in enumerate(repeats):
        known = {model: np.array([answers[model].get(name, (nan, nan)) for name in names]) for model in models}
        tables.append(replace(info, inputs={m: np.where(fit, known[m][:, 0], nan) for m in models}))
        verdicts = []
        for row, rule in enumerate(rules_out_of_fold(tables[-1], models, FOLDS, seed)):
            findings = tuple(_finding(model, *known[model][row]) for model in models)
            verdicts.append(screen(replace(walks[row], findings=findings), settings, [rule]))
        labels.append([verdict.label for verdict in verdicts])
        probabilities.append([verdict.probability for verdict in verdicts])
    print(f"\n{' + '.join(models)}, on koa_pd_nm")
    return _reported(tables, models, np.array(labels), np.array(probabilities))


def _table_rule(data: Dataset, repeats: Sequence[HeldOut]) -> Rule:
    info = data.info | {"cohort": data.inputs["device"]}
    labels, probabilities, tables = [], [], []
    for seed, answers in enumerate(repeats):
        known = np.array([answers[name][0] for name in info["recording"]])
        tables.append(Dataset({FOOTFALLS: known}, data.labels, info))
        rules = list(zip(rules_out_of_fold(tables[-1], [FOOTFALLS], FOLDS, seed), known, strict=True))
        labels.append([rule.label({FOOTFALLS: answer}) for rule, answer in rules])
        probabilities.append([rule.probability({FOOTFALLS: answer}) for rule, answer in rules])
    print(f"\n{FOOTFALLS} alone, on gaitpdb (insole) and weargait (walkway)")
    return _reported(tables, [FOOTFALLS], np.array(labels), np.array(probabilities))


def _finding(model: str, probability: float, novelty: float) -> Classification:
    return Classification(0, 0, model, "", "parkinson", "walk", 0, 0, probability, novelty=novelty, source=model)


def _reported(tables: Sequence[Dataset], models: Sequence[str], labels: np.ndarray, probabilities: np.ndarray) -> Rule:
    """Print the (repeats, walks) out-of-fold verdicts' figures, and give the rule fitted to all of the walks."""
    info, truth = tables[0], tables[0].labels["parkinson"]
    groups = np.char.add(np.char.add(info.text("cohort"), " "), info.text("diagnosis"))
    for group, count in sorted(Counter(groups.tolist()).items()):
        flagged, cleared = ((labels[:, groups == group] == label).mean(axis=1) for label in (FLAGGED, CLEARED))
        spans = [f"{one.mean():.1%} ({one.min():.0%} to {one.max():.0%})" for one in (flagged, cleared)]
        print(f"  {group.strip()}, {count} walks: flagged {spans[0]}, cleared {spans[1]}")
    judged = np.isfinite(probabilities).all(axis=0)
    subjects, person = np.unique(info.info["subject"][judged], return_inverse=True)
    sizes, y = np.bincount(person), truth[judged]
    area = np.mean([auc(np.bincount(person, y) > 0, np.bincount(person, p[judged]) / sizes) for p in probabilities])
    errors = (probabilities[:, judged] - y) ** 2
    brier = (errors[:, y == 0].mean() + errors[:, y == 1].mean()) / 2
    print(f"  {judged.sum()} walks of {len(subjects)} people judged: AUC {area:.3f}, balanced Brier score {brier:.3f}")
    inputs = {name: np.concatenate([table.inputs[name] for table in tables]) for name in models}
    rule = fit_rule(replace(info[np.tile(np.arange(len(info)), len(tables))], inputs=inputs), models)
    rule = with_rates(rule, truth[judged], (labels[:, judged] == FLAGGED).mean(axis=0))
    print(f"  {rule}")
    return rule


if __name__ == "__main__":
    main()
