"""The files that --out writes for one recording."""

import json
from collections.abc import Sequence
from pathlib import Path

from gait_pd.cli.job import Result
from gait_pd.items.keypoints import Keypoints
from gait_pd.report.printable import report_html
from gait_pd.report.steps_plot import plot_steps
from gait_pd.report.tables import STEP_COLUMNS, Table, step_rows

NAMES = JSON, STEPS, PLOT, REPORT, OVERLAY = "assessment.json", "steps.csv", "steps.png", "report.html", "overlay.mp4"


def write_files(folder: Path, result: Result, frames: Sequence[Keypoints], overlay_on: Path | None) -> None:
    assessment = result.assessment
    (folder / JSON).write_text(json.dumps(result.document(), indent=1))
    with (folder / STEPS).open("w", encoding="utf-8", newline="") as file:
        Table(file, STEP_COLUMNS).write(step_rows(assessment))
    (folder / REPORT).write_text(report_html(assessment, notes=result.notes), encoding="utf-8")
    plot_steps(folder / PLOT, assessment, frames)
    if overlay_on:
        from gait_pd.report.overlay import write_overlay

        write_overlay(overlay_on, folder / OVERLAY, frames, assessment.steps)
