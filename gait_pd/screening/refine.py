"""Prior information, added to an assessment afterwards."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan

from gait_pd.errors import InputError
from gait_pd.items.person import Person
from gait_pd.items.results import Assessment, Classification, Measure
from gait_pd.items.walk import Scale, Step
from gait_pd.measures.pool import measure_walk
from gait_pd.screening.bundle import Bundle, load_bundle
from gait_pd.screening.history import Sample, stack
from gait_pd.screening.kinds.characteristics import inputs_of
from gait_pd.screening.settings import AssessmentSettings
from gait_pd.screening.verdict import screen
from gait_pd.steps.floor.survey import NO_SCALE


def refine(assessment: Assessment, person: Person) -> Assessment:
    """The assessment with `person` as its prior information.

    Lengths that rest on the height, or lacked only that, follow the new one; those from a camera file stay. Models
    of the whole walk run again. Those of cycles, clips and episodes cannot, since no frames are kept.
    """
    refined = replace(assessment, person=person)
    scale = assessment.scale
    if person.height_m != assessment.person.height_m and (scale.source == "height" or scale.no_length == NO_SCALE):
        steps = tuple(_rescaled(step, assessment.person.height_m, person.height_m) for step in assessment.steps)
        scale = _scale(scale, bool(person.height_m))
        refined = replace(refined, steps=steps, scale=scale, measures=measure_walk(steps, assessment.episodes, scale))
        refined = replace(refined, findings=tuple(_judged_again(one, refined.measures) for one in assessment.findings))
    if not assessment.screening.models:  # it was unfit for any model, which no prior information mends
        return refined
    return replace(refined, screening=screen(refined, AssessmentSettings()))


def _scale(scale: Scale, has_height: bool) -> Scale:
    return replace(scale, source="height" if has_height else "", no_length="" if has_height else NO_SCALE)


def _rescaled(step: Step, old_m: float, new_m: float) -> Step:
    """Prints are placed only in metres, so a walk that had no height has none to move."""
    stature_m = new_m or nan
    factor = stature_m / (old_m or nan)
    return replace(
        step,
        step_length_m=step.step_length_statures * stature_m,
        step_length_sd_m=step.step_length_sd_statures * stature_m,
        x_m=step.x_m * factor,
        y_m=step.y_m * factor,
    )


def _judged_again(finding: Classification, measures: Sequence[Measure]) -> Classification:
    """The finding of a model that is no longer at hand rests on the old lengths, so it loses its answer."""
    if finding.unit != "walk":
        return finding
    try:
        bundle = load_bundle(finding.source)
        return judged(finding, bundle, measures) if bundle.kind == "characteristics" else finding
    except (InputError, KeyError):
        return replace(finding, probability=nan, drivers=())


def judged(finding: Classification, bundle: Bundle, measures: Sequence[Measure]) -> Classification:
    """`finding`, with the answer that a characteristics model gives for `measures`."""
    outputs = bundle.predict(stack([Sample("walk", finding.start_s, finding.end_s, inputs_of(measures))]))
    return replace(
        finding,
        version=bundle.version,
        simulated=bundle.simulated,
        probability=float(outputs[finding.task][0]),
        novelty=float(outputs["novelty"][0]),
        drivers=outputs["drivers"][0],
    )
