"""Tidy CSV tables of walks and steps."""

import csv
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, TextIO

from gait_pd.items.person import Person
from gait_pd.items.results import Assessment
from gait_pd.items.walk import Step
from gait_pd.measures.catalogue import CATALOGUE
from gait_pd.report.wording import steps_used

STEP_COLUMNS = [f.name for f in fields(Step) if f.name not in ("stamp_ns", "track_id")]
WALK_COLUMNS = [
    *("status", "label", "probability", "reason", "steps_used"),
    *Person.declarations(),
    *(f"{name}{suffix}" for name in CATALOGUE for suffix in ("", "_uncertainty")),
    *("recovered_share", "frames_dropped", "models"),
]


def step_rows(assessment: Assessment) -> list[dict[str, Any]]:
    return [{name: getattr(step, name) for name in STEP_COLUMNS} for step in assessment.steps]


def walk_row(assessment: Assessment) -> dict[str, Any]:
    screening, quality = assessment.screening, assessment.quality
    row = {name: value or "" for name, value in vars(assessment.person).items()}
    row |= {"status": assessment.status, "steps_used": steps_used(assessment), "models": " ".join(screening.models)}
    row |= {"label": screening.label, "probability": screening.probability, "reason": screening.reason}
    row |= {"recovered_share": quality.recovered_share, "frames_dropped": quality.frames_dropped}
    for measure in assessment.measures:
        row |= {measure.name: measure.value, f"{measure.name}_uncertainty": measure.uncertainty}
    return row


class Table:
    """Writes rows as CSV. An unknown number is an empty cell, and text can never become a formula."""

    def __init__(self, file: TextIO, columns: Sequence[str]) -> None:
        self._columns, self._writer = columns, csv.writer(file)
        self._writer.writerow(columns)

    def write(self, rows: Iterable[Mapping[str, Any]]) -> None:
        self._writer.writerows([_cell(row.get(column)) for column in self._columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) or value[:1] in ("\t", "\r") else value
    if value is None or isinstance(value, int):
        return value
    return round(float(value), 6) if math.isfinite(value) else ""
