"""The files that training and evaluation write."""

import json
import math
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gait_pd.parameters import Settings
from gait_pd.report.tables import Table
from gait_pd.screening.bundle import ARRAYS, CARD, FORMAT_VERSION, MANIFEST, NETWORK, load_bundle
from gait_pd.screening.history import Arrays
from gait_pd.training.card import card, summary
from gait_pd.training.dataset import Dataset, take
from gait_pd.training.evaluation import Figures
from gait_pd.training.model import Model
from gait_pd.training.plots import plot_task
from gait_pd.training.tasks import Task

REPORT_FILES = FIGURES, SUMMARY, PREDICTIONS = "figures.json", "figures.md", "predictions.csv"
_COLUMNS = "recording", "subject", "site", "diagnosis", "unit", "start_s", "end_s"


def write_bundle(
    folder: Path,
    kind: str,
    options: Settings,
    model: Model,
    data: Dataset,
    figures: Figures,
    about: str = "",
    simulated: bool = False,
) -> None:
    """`folder` is touched only once the new bundle has loaded and predicted what `model` does."""
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "options": asdict(options),
        "tasks": [asdict(head) | _flag_rates(figures, head.name) for head in model.heads],
        "simulated": simulated,
        "figures": _plain(figures),
        "trained_on": sorted(set(filter(None, data.text("digest").tolist()))),
    }
    with TemporaryDirectory() as name:
        draft = Path(name)
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in manifest.items())
        (draft / MANIFEST).write_text("{\n" + ",\n".join(lines) + "\n}\n")
        (draft / CARD).write_text(card(kind, options, data, about, simulated, figures), encoding="utf-8")
        np.savez_compressed(draft / ARRAYS, **model.arrays)  # type: ignore[arg-type]
        if model.export:
            model.export(draft)
        inputs = take(data.inputs, slice(1))
        found, wanted = load_bundle(draft).predict(inputs), model.predict(inputs)
        for head in model.heads:
            np.testing.assert_allclose(found[head.name], wanted[head.name], 0.01, 0.01, err_msg="the export differs")
        (folder / NETWORK).unlink(missing_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        for path in draft.iterdir():
            shutil.copyfile(path, folder / path.name)


def write_report(folder: Path, data: Dataset, predictions: Arrays, tasks: Sequence[Task], figures: Figures) -> None:
    """The figures, a plot for each task, and a table of each sample's predictions, which names its subject."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FIGURES).write_text(figures_json(figures))
    (folder / SUMMARY).write_text(summary(figures) + "\n", encoding="utf-8")
    columns = {name: data.info[name] for name in _COLUMNS if name in data.info} | predictions
    for task in tasks:
        if task.name in figures["tasks"]:
            columns[f"{task.name}_label"] = data.labels[task.name]
            plot_task(data, predictions, task, folder / f"{task.name}.png")
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    with (folder / PREDICTIONS).open("w", encoding="utf-8", newline="") as file:
        Table(file, list(columns)).write(dict(zip(columns, row, strict=True)) for row in rows)


def figures_json(figures: Figures) -> str:
    return json.dumps(_plain(figures), indent=1)


def _flag_rates(figures: Figures, task: str) -> dict[str, float | None]:
    """Only figures from people that the model did not see may be shown beside a flag."""
    found = figures["tasks"].get(task, {}).get("recording", {}) if figures and figures.get("split") != "random" else {}
    return {name: _plain(found.get(f"flag_{name}", [None])[0]) for name in ("sensitivity", "specificity")}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float | np.floating):
        return round(float(value), 4) if math.isfinite(value) else None
    return value
