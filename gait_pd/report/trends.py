"""Change over time, comparing like with like."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from gait_pd.items.results import Assessment

# The smallest real change between two visits of a person with Parkinson's, where one is published:
# Steffen and Seney 2008 (PMID 18356292) for speed, and Huang et al. 2011 (PMID 20947672) for the Timed Up and Go.
DETECTABLE_CHANGE = {"timed_up_and_go_s": 3.5, "step_velocity_mps": 0.18, "step_length_m": 0.0, "cadence_spm": 0.0}
_OF_A_STEP = {"step_velocity_mps": "speed_mps", "step_length_m": "step_length_m", "cadence_spm": "cadence_spm"}
_ON_OFF_DAYS = 31  # further apart, the disease's own course would pass for the medication's effect


@dataclass(frozen=True)
class Visit:
    id: int
    recorded_at: datetime
    protocol: str
    walking_aid: str
    medication: str
    label: str
    values: dict[str, list[float]]  # by measure: its value, its 95% error, and the height that it rests on or 0


@dataclass(frozen=True)
class Change:
    name: str
    before: Visit
    after: Visit
    difference: float
    error: float  # a smaller difference may be measurement error

    @property
    def changed(self) -> bool:
        return abs(self.difference) > self.error


@dataclass(frozen=True)
class Series:
    """One measure over the visits that share a protocol, an aid and a medication state."""

    name: str
    visits: list[Visit]
    changes: list[Change]  # the latest against the one before it, then against the first


def trend_values(assessment: Assessment) -> dict[str, list[float]]:
    """Each followed measure with its error: the camera's, and that of having seen only some steps."""
    values = {}
    used = [step for step in assessment.steps if not step.excluded]
    for name in DETECTABLE_CHANGE if assessment.status != "running" and not assessment.quality.broken else ():
        measure, sampling = assessment.measure(name), 0.0
        if name in _OF_A_STEP:
            each = [value for step in used if math.isfinite(value := getattr(step, _OF_A_STEP[name]))]
            if len(each) < 4:
                continue
            student_t = 1.96 + 3.7 / (len(each) - 1)  # never below the true 97.5% point, from four steps up
            sampling = student_t * float(np.std(each, ddof=1)) / math.sqrt(len(each))
        if math.isfinite(measure.value + measure.uncertainty):
            from_height = assessment.scale.source == "height" and name.endswith(("_m", "_mps"))
            height_m = assessment.person.height_m if from_height else 0.0
            values[name] = [float(measure.value), math.hypot(measure.uncertainty, sampling), height_m]
    return values


def trends(visits: Sequence[Visit]) -> list[list[Series]]:
    """The series of each set of like visits, the most recently visited set first."""
    alike: dict[tuple[str, str, str], list[Visit]] = {}
    for visit in reversed(visits):
        if visit.values:
            alike.setdefault((visit.protocol, visit.walking_aid, visit.medication), []).insert(0, visit)
    return [[series for name in DETECTABLE_CHANGE if (series := _series(name, group))] for group in alike.values()]


def on_against_off(visits: Sequence[Visit]) -> list[Change]:
    """From off to on medication, in the latest such pair of visits within a month that are otherwise alike."""
    latest: dict[tuple[str, str, str], Visit] = {}
    pair = None
    for visit in visits:
        if visit.values and visit.medication in ("on", "off"):
            latest[visit.protocol, visit.walking_aid, visit.medication] = visit
            off, on = (latest.get((visit.protocol, visit.walking_aid, state)) for state in ("off", "on"))
            if off and on and abs(on.recorded_at - off.recorded_at).days <= _ON_OFF_DAYS:
                pair = off, on
    if not pair:
        return []
    return [_change(name, *pair) for name in DETECTABLE_CHANGE if all(name in visit.values for visit in pair)]


def _series(name: str, visits: list[Visit]) -> Series | None:
    having = [visit for visit in visits if name in visit.values]
    earlier = having[-2:-1] + having[:-2][:1]
    return Series(name, having, [_change(name, visit, having[-1]) for visit in earlier]) if having else None


def _change(name: str, before: Visit, after: Visit) -> Change:
    """Distances that rest on different heights are compared at the later one, so that a typing slip is no change."""
    (old, old_error, old_height_m), (new, new_error, new_height_m) = before.values[name], after.values[name]
    if old_height_m and new_height_m:
        old *= new_height_m / old_height_m
    return Change(name, before, after, new - old, max(math.hypot(old_error, new_error), DETECTABLE_CHANGE[name]))
