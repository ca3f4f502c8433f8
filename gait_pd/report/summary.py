"""An assessment for the terminal."""

import math
from collections.abc import Sequence
from textwrap import fill

from gait_pd.items.results import Assessment
from gait_pd.report import wording

_WIDTH = 100


def summary(assessment: Assessment, notes: Sequence[str] = ()) -> str:
    screening = assessment.screening
    lines = [fill(" ".join(wording.lead(assessment)), _WIDTH)]
    if readings := [wording.reading(measure) for measure in wording.measured(assessment)]:
        width = max(len(reading.label) for reading in readings)
        lines += ["", *(f"  {reading.label:{width}}  {reading}" for reading in readings)]
    lines.append("")
    if assessment.episodes:
        episodes = (
            f"{e.kind.replace('_', ' ')} at {e.start_s:.1f} s ({e.end_s - e.start_s:.1f} s)"
            for e in assessment.episodes[:12]
        )
        more = f", and {len(assessment.episodes) - 12} more" if len(assessment.episodes) > 12 else ""
        lines.append(_entry("Episodes", ", ".join(episodes) + more))
    if assessment.steps:
        for reason, labels in wording.withheld(assessment).items():
            lines.append(_entry("Withheld", f"{', '.join(labels)}: {reason}"))
        lines.append(_entry("Recording", "; ".join(wording.recording_quality(assessment))))
    lines += [_entry("Note", note) for note in notes]
    meaning = " ".join([*wording.verdict_meaning(screening), wording.DISCLAIMER])
    return "\n".join(
        [*lines, _entry("Screening", screening.label + _probability(screening.probability)), _entry("", meaning)]
    )


def _probability(probability: float) -> str:
    if math.isnan(probability):
        return ""
    text = "under 0.01" if probability < 0.01 else "over 0.99" if probability > 0.99 else f"{probability:.2f}"
    return f" (probability {text}, at even prior odds)"


def _entry(title: str, text: str) -> str:
    return fill(text, _WIDTH, initial_indent=f"{title:11}", subsequent_indent=" " * 11)
