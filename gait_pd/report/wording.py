"""An assessment in plain words, for the terminal, the report and the operator's page alike."""

import math
from dataclasses import dataclass

from gait_pd.items.results import Assessment, Measure, Screening
from gait_pd.measures.catalogue import CATALOGUE
from gait_pd.report.trends import Change, Visit

PREVALENCE = 0.02
DISCLAIMER = "This is a screening aid, not a diagnosis."
PROTOCOLS = {"walk": "Walk", "timed_up_and_go": "Timed Up and Go"}
_STATUSES = {
    "nobody": "Nobody was in view.",
    "no_walking": "Someone was in view, but no steady walking was seen.",
    "running": "The person was running, and only walking can be assessed.",
    "frontal_view": "The walk was seen from the front or the back, and a side view is needed.",
}
VERDICTS = {
    "parkinsonian": "Signs of a parkinsonian gait",
    "not_parkinsonian": "No signs of a parkinsonian gait",
    "inconclusive": "Inconclusive",
}
_SPEEDS = {
    -1: "slower than most",
    0: "in the usual range for",
    1: "faster than most",
    None: "at the edge of the usual range for",
}
_DECIMALS = {"m/s": 2, "s": 2, "cm": 1, "cm/s": 1, "heights": 2, "heights/s": 2, "% a step": 1}


@dataclass(frozen=True)
class Reading:
    """A measure in the unit that people read it in."""

    label: str
    value: str
    uncertainty: str
    unit: str

    def __str__(self) -> str:
        return f"{self.value}{f' ± {self.uncertainty}' if self.uncertainty else ''} {self.unit}".strip()


def reading(measure: Measure) -> Reading:
    entry = CATALOGUE[measure.name]
    small = measure.name.split("_")[-2] in ("variability", "asymmetry")
    unit, factor = entry.unit, 1
    if unit == "m" or (unit == "m/s" and small):
        unit, factor = f"c{unit}", 100
    elif unit == "s" and entry.control:
        unit, factor = "ms", 1000
    decimals = 1 if unit == "s" else _DECIMALS.get(unit, 0)
    uncertainty = ""
    if measure.uncertainty > 0:  # rounded up, so that it never claims more than was measured
        uncertainty = f"{math.ceil(measure.uncertainty * factor * 10**decimals) / 10**decimals:.{decimals}f}"
    value = round(measure.value * factor, decimals) + 0.0  # no "-0"
    return Reading(entry.label, f"{value:.{decimals}f}", uncertainty, unit)


def amount(name: str, value: float) -> str:
    return str(reading(Measure(name, value)))


def change(change: Change) -> str:
    if not change.changed:
        return "No change beyond measurement error"
    return f"Changed: {'up' if change.difference > 0 else 'down'} {amount(change.name, abs(change.difference))}"


def measured(assessment: Assessment, names: list[str] | None = None) -> list[Measure]:
    """The measures that have a value: all of them, or those named, in that order."""
    measures = assessment.measures if names is None else map(assessment.measure, names)
    return [measure for measure in measures if math.isfinite(measure.value) and measure.name in CATALOGUE]


def headline_readings(assessment: Assessment) -> list[Reading]:
    names = ["timed_up_and_go_s", "step_velocity_mps", "step_length_m", "cadence_spm", "step_time_s", "arm_swing_deg"]
    return [reading(measure) for measure in measured(assessment, names)[:4]]


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "." if text else ""


def conditions(walking_aid: str, medication: str) -> str:
    aids = {"none": "no aid", "stick": "with a stick", "frame": "with a frame"}
    states = {"none": "no medication", "on": "on medication", "off": "off medication"}
    return " · ".join(filter(None, (aids.get(walking_aid), states.get(medication))))


def kind_of_visit(visit: Visit) -> str:
    return " · ".join(filter(None, (PROTOCOLS[visit.protocol], conditions(visit.walking_aid, visit.medication))))


def steps_used(assessment: Assessment) -> int:
    return sum(not step.excluded for step in assessment.steps)


def lead(assessment: Assessment) -> list[str]:
    """What matters most about the walk itself."""
    totals = measured(assessment, ["timed_up_and_go_s"])
    sentences = [f"Timed Up and Go in {reading(total).value} s." for total in totals]
    if assessment.status != "ok":
        return sentences or [_STATUSES[assessment.status]]
    if speeds := measured(assessment, ["step_velocity_mps"]):
        speed = reading(speeds[0])
        comparison = _SPEEDS[against_controls(speeds[0])]
        sentences.append(f"Walks at {speed.value} {speed.unit}, {comparison} healthy older adults.")
    elif cadences := measured(assessment, ["cadence_spm"]):
        sentences.append(f"Walks at {reading(cadences[0]).value} steps a minute.")
    others = [measure for measure in measured(assessment) if measure.name != "step_velocity_mps"]
    unusual = [
        f"{CATALOGUE[measure.name].label.lower()} is {'high' if side == 1 else 'low'}"
        for measure in others
        if (side := against_controls(measure)) in (-1, 1)
    ]
    if unusual:
        more = f", and {len(unusual) - 3} more measures stand out" if len(unusual) > 4 else ""
        sentences.append(sentence(", ".join(unusual[: 3 if more else 4]) + more))
    if (hesitations := assessment.measure("hesitations_count").value) > 0:
        sentences.append(f"Hesitated {'once' if hesitations == 1 else f'{hesitations:.0f} times'}.")
    return sentences


def against_controls(measure: Measure) -> int | None:
    """-1, 0 or 1 for below, within or above the controls' mean ± 2 SD; None if unknown or too close to tell."""
    if not (control := CATALOGUE[measure.name].control):
        return None
    distance = abs(measure.value - control[0]) - 2 * control[1]
    if distance <= 0:
        return 0
    return (1 if measure.value > control[0] else -1) if distance > measure.uncertainty else None


def verdict(screening: Screening) -> str:
    return VERDICTS[screening.label]


def verdict_meaning(screening: Screening) -> list[str]:
    """What to make of the verdict."""
    sentences = [sentence(screening.reason)] if screening.reason else []
    sensitivity, specificity = screening.sensitivity, screening.specificity
    if screening.label == "parkinsonian":
        if screening.drivers:
            sentences.append(f"What weighed most: {', '.join(screening.drivers[:3])}.")
        if 0 < sensitivity <= 1 and 0 <= specificity < 1:
            right = PREVALENCE * sensitivity / (PREVALENCE * sensitivity + (1 - PREVALENCE) * (1 - specificity))
            sentences.append(
                f"Where {100 * PREVALENCE:g} in 100 people have Parkinson's, "
                f"about {100 * right:.0f} in 100 flags like this one are right."
            )
        sentences.append("Ask a doctor to take a look.")
    elif screening.label == "not_parkinsonian":
        sentences.append("This does not rule Parkinson's out: early disease often leaves walking as it was.")
    if screening.simulated:
        sentences.append("A model trained on simulated data took part.")
    return sentences


def withheld(assessment: Assessment) -> dict[str, list[str]]:
    """The labels of the characteristics without a value, by reason."""
    reasons: dict[str, list[str]] = {}
    for measure in assessment.measures:
        if measure.reason and measure.name in CATALOGUE and CATALOGUE[measure.name].control:
            reasons.setdefault(measure.reason, []).append(CATALOGUE[measure.name].label.lower())
    return reasons


def recording_quality(assessment: Assessment) -> list[str]:
    quality, scale, used = assessment.quality, assessment.scale, steps_used(assessment)
    facts = [f"{used} of {len(assessment.steps)} steps used"]
    if math.isfinite(quality.frame_rate_hz):
        facts.append(f"{quality.frame_rate_hz:.0f} frames a second, {quality.frames_dropped} dropped")
    facts.append(f"{quality.recovered_share:.0%} of points recovered")
    sources = {"height": "the person's height", "camera": "the calibrated camera", "pair": "the calibrated camera pair"}
    if scale.source in sources:
        facts.append(f"distances from {sources[scale.source]}")
    if 0 < scale.frontal_share < 0.9:
        facts.append(f"the front view saw {scale.frontal_share:.0%} of the steps")
    return [*facts, *filter(None, (scale.warning, quality.broken))]
