"""An evaluation and a bundle's card, in Markdown that reads well in a terminal too."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from math import isfinite

from gait_pd.items.results import FLAG_AT
from gait_pd.parameters import Settings
from gait_pd.training.dataset import Dataset
from gait_pd.training.evaluation import LEVELS, Figures

_BINARY = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "f1": "F1",
}
_GRADED = {"mae": "MAE", "rmse": "RMSE", "r2": "R2", "correlation": "Correlation"}
SIMULATED = "**Trained on simulated data: it says nothing about real people.**"


def card(kind: str, options: Settings, data: Dataset, about: str, simulated: bool, figures: Figures) -> str:
    """It holds counts and figures, and nothing about any one person."""
    people = len(set(data.info["subject"]))
    recordings = len(set(zip(data.info["subject"], data.text("recording"), strict=True)))
    parts = [
        f"# A {kind} model",
        SIMULATED if simulated else "A screening aid, not a diagnosis. Its probabilities assume even prior odds.",
        "## Data and terms",
        _text(about) or "The source and the terms of the data were not stated.",
        f"{len(data)} samples from {recordings} recordings of {people} people.",
        "## Options",
        ", ".join(f"`{name}={value}`" for name, value in asdict(options).items()) or "None.",
        "## Figures",
        summary(figures) if figures else "It was not evaluated.",
    ]
    return "\n\n".join(parts) + "\n"


def summary(figures: Figures) -> str:
    parts = [f"{figures['protocol']} Brackets hold 95% intervals."]
    if skipped := figures.get("skipped"):
        parts.append(f"{skipped} labelled rows gave no sample, and are in none of these figures.")
    for name, task in figures["tasks"].items():
        parts += [f"### {name}", *_task(task)]
    return "\n\n".join(parts)


def _task(figures: Figures) -> list[str]:
    columns = _BINARY if "auc" in figures["sample"] else _GRADED
    scores = {f"Each {level}": figures[level] for level in LEVELS}
    for group in ("units", "sites", "baselines"):
        for name, levels in figures.get(group, {}).items():
            title = {"units": name, "sites": f"Site {name}", "baselines": f"Baseline: {name} alone"}[group]
            scores |= {f"{title}, each {level}": score for level, score in levels.items()}
    rows = [[name, str(score["count"]), *(_interval(score[key]) for key in columns)] for name, score in scores.items()]
    parts = [_table(["", "Count", *columns.values()], rows)]
    if diagnoses := figures.get("diagnoses"):
        header = ["Diagnosis", "People", "Recordings", "Share flagged", "AUC against patients, each person"]
        parts.append(_table(header, [[name or "", *_cells(values)] for name, values in diagnoses.items()]))
    if value := figures.get("predictive_value"):
        flag = figures["recording"]
        parts.append(
            f"A recording is flagged from a probability of {FLAG_AT}, with a sensitivity of "
            f"{_interval(flag['flag_sensitivity'])} and a specificity of {_interval(flag['flag_specificity'])}.\n"
            f"At a prevalence of {100 * value['prevalence']:g}%, its positive predictive value is "
            f"{_interval(value['positive'])} and its negative predictive value {_interval(value['negative'], 3)}."
        )
    if isfinite(figures["novel_share"]):
        parts.append(f"{figures['novel_share']:.1%} of the recordings were unlike the training data.")
    return parts


def _cells(values: Mapping[str, float]) -> list[str]:
    return [str(value) if isinstance(value, int) else _number(value) for value in values.values()]


def _number(value: float, digits: int = 2) -> str:
    return f"{value:.{digits}f}" if isfinite(value) else "-"


def _interval(values: Sequence[float], digits: int = 2) -> str:
    value, low, high = (_number(number, digits) for number in values)
    return value if "-" in (value, low, high) else f"{value} ({low} to {high})"


def _table(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _text(words: str) -> str:
    """The user's words as one paragraph, in which nothing is markup."""
    return re.sub(r"([\\`*_\[\]<>#|&])", r"\\\1", " ".join(words.split()))
