"""The verdict on a pooled walk, or the reason why there is none."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from math import isfinite

import numpy as np

from gait_pd.items.results import Assessment, Classification, Screening
from gait_pd.screening.findings import from_log_odds, log_odds
from gait_pd.screening.rules import CLEARED, FLAGGED, INCONCLUSIVE, Rule, shipped_rules
from gait_pd.screening.settings import FOOTFALLS, AssessmentSettings

_NO_WALK = {
    "nobody": "nobody was in view",
    "no_walking": "no steady walking was seen",
    "running": "the person ran, and the models know only walking",
    "frontal_view": "the walk was not seen from the side",
}
UNLIKE = "the walk is unlike those that the models were trained on"
MIXED = "the walk is neither clearly parkinsonian nor clearly not"
_ADULT_Y = 18
_FASTEST_STATURES_PS = 1.5  # about 2.5 m/s; people break into a run well before it
_HELD_ARM_DEG = 25.0  # a free arm hangs within 20 degrees of the vertical on average
_DOUBT = 0.6  # the footfalls model gives this much to almost none of gaitpdb's controls
_DRIVERS = 3


def screen(assessment: Assessment, settings: AssessmentSettings, rules: Sequence[Rule] | None = None) -> Screening:
    """The default models speak as one, by `rules`. Any other bundle speaks for itself, by its own calibration."""
    findings = [one for one in assessment.findings if one.task == "parkinson" and isfinite(one.probability)]
    findings = [one for one in findings if not one.simulated] or findings
    simulated = any(one.simulated for one in findings)
    if reason := unfit(assessment, settings) or ("" if findings else "no model could judge the walk"):
        return Screening(reason=reason, simulated=simulated)
    rules = shipped_rules() if rules is None else rules
    defaults = {one.source: one for one in findings if any(one.source in rule.weights for rule in rules)}
    opinions = []
    if rule := next((rule for rule in rules if rule.weights.keys() <= defaults.keys()), None):
        opinions.append(_by_default_models(assessment, rule, [defaults[name] for name in rule.weights]))
        findings = [one for one in findings if one.source not in rule.weights]
    for one in findings:
        alone = Rule({one.source: 1.0}, sensitivity=one.sensitivity, specificity=one.specificity)
        opinions.append(_by_rule(alone, [one]))
    return replace(_agreed(opinions), simulated=simulated)


def unfit(assessment: Assessment, settings: AssessmentSettings) -> str:
    """Why no model may judge the walk, or nothing."""
    usable = [step for step in assessment.steps if not step.excluded]
    if assessment.status != "ok":
        return _NO_WALK.get(assessment.status, assessment.status)
    if assessment.quality.broken:
        return assessment.quality.broken
    if len(usable) < settings.min_steps:
        return f"a verdict needs {settings.min_steps} steady steps, and the walk has {len(usable)}"
    if assessment.measure("step_velocity_statures_ps").value > _FASTEST_STATURES_PS:
        return "the walk is faster than people walk: check the recording's frame rate"
    if (hidden := float(np.mean([step.recovered_share for step in usable]))) > settings.max_recovered_share:
        return f"the legs were too often hidden: {hidden:.0%} of their points are estimates"
    return ""


def _by_default_models(assessment: Assessment, rule: Rule, findings: Sequence[Classification]) -> Screening:
    """Their training data holds only adults, and no known walking aid."""
    person, opinion = assessment.person, _by_rule(rule, findings)
    if person.walking_aid not in ("", "none"):
        reason = f"the models were not trained on walking with a {person.walking_aid}"
    elif 0 < person.age_y < _ADULT_Y:
        reason = "the models were trained only on adults"
    elif not isfinite(assessment.measure("step_length_statures").value):
        reason = "the length of the steps could not be seen"
    elif opinion.label == FLAGGED and assessment.measure("arm_carry_deg").value > _HELD_ARM_DEG:
        reason = "the hands were held in front, as on a frame or when carrying, which changes the walk"
    elif opinion.label == CLEARED and _footfalls_object(assessment, findings):
        reason = "the steps are somewhat short, uneven or variable, as in early Parkinson's but also in old age"
    else:
        return opinion
    return Screening(reason=reason, models=opinion.models)


def _footfalls_object(assessment: Assessment, findings: Sequence[Classification]) -> bool:
    """Only the footfalls model has seen mild disease. On a walk long enough to show variability, its doubt stands."""
    leans = any(one.source == FOOTFALLS and one.probability > _DOUBT for one in findings)
    return leans and isfinite(assessment.measure("step_time_variability_s").value)


def _by_rule(rule: Rule, findings: Sequence[Classification]) -> Screening:
    """Each model has the same say in whether the walk is too novel as in its probability."""
    models = tuple(f"{one.model}@{one.version}" for one in findings)
    if sum(rule.weights[one.source] * (one.novelty - 1) for one in findings if isfinite(one.novelty)) > 0:
        return Screening(reason=UNLIKE, models=models)
    answers = {one.source: _belief(one) for one in findings}
    label = rule.label(answers)
    agreeing = [one for one in findings if label == (FLAGGED if one.probability > 0.5 else CLEARED)]
    return Screening(
        label,
        rule.probability(answers),
        MIXED if label == INCONCLUSIVE else "",
        _strongest([one.drivers for one in agreeing]),
        models,
        rule.sensitivity,
        rule.specificity,
    )


def _belief(finding: Classification) -> float:
    """A share of votes gets one more on each side, so that a few clips cannot give certainty."""
    votes = finding.samples
    return (finding.probability * votes + 1) / (votes + 2) if finding.unit == "clip" else finding.probability


def _agreed(opinions: Sequence[Screening]) -> Screening:
    """A label stands unless another opinion leans the other way. How often such a mixture errs is not known."""
    judged = [opinion for opinion in opinions if isfinite(opinion.probability)]
    if len(judged) < 2:
        return (judged or opinions)[0]
    probability = float(from_log_odds(np.mean([log_odds(opinion.probability) for opinion in judged])))
    models = tuple(chain.from_iterable(opinion.models for opinion in judged))
    leanings = {FLAGGED if opinion.probability > 0.5 else CLEARED for opinion in judged}
    sure = [opinion for opinion in judged if {opinion.label} == leanings]
    if not sure:
        return Screening(INCONCLUSIVE, probability, "the models disagree" if len(leanings) > 1 else MIXED, (), models)
    return Screening(sure[0].label, probability, "", _strongest([opinion.drivers for opinion in sure]), models)


def _strongest(lists: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """Each model's first driver, then each one's second."""
    return tuple(filter(None, dict.fromkeys(chain.from_iterable(zip_longest(*lists)))))[:_DRIVERS]
